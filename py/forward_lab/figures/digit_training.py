"""The learner's epoch, training a network on real digits, which then reads one that they draw."""

from base64 import b64encode
from functools import lru_cache
from typing import Any

import numpy as np

from forward import forward_pass
from forward_lab.figures.digits import load, reading, unit_pictures
from forward_lab.figures.drawing import picture_of
from forward_lab.figures.learning.dense_training import DenseTraining, Parameters, layers_of, scores
from forward_lab.figures.learning.training import Run
from forward_lab.figures.state import number, one_of
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.task import Task

EPOCHS = {20_000: 3, 100: 40}  # by the number of training digits
STAGES = 3  # of a run. The rate halves after each, so that one bad batch cannot undo the rest
BATCH_SIZES = (32, 8, 128)
MEASURED = 500  # training digits: measuring them all would take longer than training on them
SHOWN_UNITS = 8
# Their code is called on a part of an epoch at a time, so that slow code is not taken for endless.
CALL = 256  # digits


@lru_cache(maxsize=2)
def _order(seed: int, epoch: int, digits: int) -> Array:
    return np.random.default_rng([seed, epoch]).permutation(digits)


@lru_cache(maxsize=2)
def _examples(task: Task, name: str, count: int | None) -> tuple[Array, Array]:
    digits = load(task, name)
    return digits["images"][:count] / 255, digits["labels"][:count]


class DigitTraining(DenseTraining):
    sizes = (784, 64, 10)
    default_rate = 0.3
    points = 6

    def __init__(self, task: Task, source: str | None, state: dict[str, Any]) -> None:
        super().__init__(task, source, state)
        self.digits = self.fixed["digits"] = one_of(state, "digits", list(EPOCHS))
        self.batch = min(one_of(state, "batch", BATCH_SIZES), self.digits)
        self.length = self.digits * EPOCHS[self.digits]
        self.X, self.labels = _examples(task, "training", min(self.digits, MEASURED))

    def _arguments(self, parameters: Parameters, position: int, steps: int) -> dict[str, Any]:
        epoch, start = divmod(position, self.digits)
        part = _order(self.seed, epoch, self.digits)[start : start + steps * self.batch]
        rows, training = np.sort(part), load(self.task, "training")
        return {
            "X": training["images"][rows] / 255,
            "labels": training["labels"][rows].astype(int),
            "parameters": parameters,
            "learning_rate": self.rate / 2 ** (STAGES * epoch // EPOCHS[self.digits]),
            "batch_size": self.batch,
            "order": np.searchsorted(rows, part),
        }

    def seconds(self, run: Run) -> float:
        return 0.1 * (self.digits > CALL)  # else an epoch is a slice, to be watched

    def first_steps(self, parameters: Parameters, steps: int) -> dict[str, Any]:
        return self._arguments(parameters, 0, steps)

    def step(self, run: Run) -> None:
        args = self._arguments(run.arrays, run.position, 1 if self.one_step else CALL // self.batch)
        run.arrays, _ = self.call(args, self.source)
        run.position += len(args["order"])

    def measure(self, run: Run) -> dict[str, float]:
        loss, training = scores(run.arrays, self.X, self.labels)
        _, test = scores(run.arrays, *_examples(self.task, "digits", None))
        return {"loss": loss, "training": training, "test": test}

    def picture(self, run: Run | None) -> dict[str, Any]:
        parameters = run.arrays if run else self.start()
        images, labels = _examples(self.task, "digits", None)
        picked = int(number(self.state, "picked", 0, 0, len(labels) - 1))
        drawn = picture_of(self.state.get("strokes"))
        pixels, label = (images[picked], labels[picked]) if drawn is None else (drawn.ravel(), None)
        chances = forward_pass([pixels], layers_of(parameters))[-1].A[0]
        return {
            "current": reading(pixels, label, chances),
            "units": unit_pictures(parameters["W1"].T[:SHOWN_UNITS]),
            "sizes": self.sizes,
            "batch": one_of(self.state, "batch", BATCH_SIZES),
        }


def draw(task: Task, source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    if state.get("handOver") is True:
        digits = load(task, "digits")
        rows = np.column_stack([digits["images"], digits["labels"]]).astype(np.uint8).tobytes()
        return DigitTraining(task, None, {}).view() | {"testDigits": b64encode(rows).decode()}
    return DigitTraining(task, source, state).view()
