"""The learner's epoch, training a network on real digits, which then reads one that they draw."""

import time
from functools import lru_cache
from typing import Any

import numpy as np

from forward import forward_pass
from forward_lab.figures.digits import load, reading, unit_pictures
from forward_lab.figures.drawing import picture_of
from forward_lab.figures.learning.training import Parameters, Run, Training, layers_of, scores
from forward_lab.figures.learning.trouble import trouble
from forward_lab.figures.state import number, one_of
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.task import Task

EPOCHS = {20_000: 3, 100: 40}  # by the number of training digits
STAGES = 3  # of a run. The rate halves after each, so that one bad batch cannot undo the rest
BATCH_SIZES = (32, 8, 128)
MEASURED = 500  # training digits: measuring them all would take longer than training on them
SHOWN_UNITS = 8
# Their code is called on a part of an epoch at a time, so that slow code is not taken for endless.
CALL, SLICE = 256, 2560  # digits
SLICE_SECONDS = 0.35


@lru_cache(maxsize=2)
def _order(seed: int, epoch: int, digits: int) -> Array:
    return np.random.default_rng([seed, epoch]).permutation(digits)


@lru_cache(maxsize=2)
def _examples(task: Task, name: str, count: int | None) -> tuple[Array, Array]:
    digits = load(task, name)
    return digits["images"][:count] / 255, digits["labels"][:count]


class DigitTraining(Training):
    sizes = (784, 64, 10)
    default_rate = 0.3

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

    def first_steps(self, parameters: Parameters, steps: int) -> dict[str, Any]:
        return self._arguments(parameters, 0, steps)

    def advance(self, run: Run, one_step: bool) -> None:
        position, deadline = run.position, time.monotonic() + SLICE_SECONDS
        # The curves are steepest at the start, so the first slices are short.
        end = min(position + min(position, SLICE, self.digits), self.length)
        while True:
            args = self._arguments(run.parameters, position, 1 if one_step else CALL // self.batch)
            run.parameters, _ = self.call(args, self.source)
            position += len(args["order"])
            if one_step or position >= end or time.monotonic() > deadline:
                return self.measure(run, position)

    def measure(self, run: Run, position: int) -> None:
        loss, training = scores(run.parameters, self.X, self.labels)
        _, test = scores(run.parameters, *_examples(self.task, "digits", None))
        run.record(at=position, loss=loss, training=training, test=test)

    def picture(self, parameters: Parameters) -> dict[str, Any]:
        images, labels = _examples(self.task, "digits", None)
        picked = int(number(self.state, "picked", 0, 0, len(labels) - 1))
        drawn = picture_of(self.state.get("strokes"))
        pixels, label = (images[picked], labels[picked]) if drawn is None else (drawn.ravel(), None)
        chances = forward_pass([pixels], layers_of(parameters))[-1].A[0]
        return {
            "current": reading(pixels, label, chances),
            "units": unit_pictures(parameters["W1"].T[:SHOWN_UNITS]),
            "batch": one_of(self.state, "batch", BATCH_SIZES),
        }


def draw(task: Task, source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    return DigitTraining(task, source, state).view(trouble)
