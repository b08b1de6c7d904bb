"""The learner's loop, training on three spirals of points in a plane."""

from typing import Any

import numpy as np

import forward
from forward_lab.figures.learning.dense_training import DenseTraining, Parameters, layers_of, scores
from forward_lab.figures.learning.training import Run
from forward_lab.figures.pass_view import significant
from forward_lab.figures.plane import pixel_centres, shades
from forward_lab.tutor.grading.case import Array, Numbers
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.values import NoPictureError, shaped
from forward_lab.tutor.words import say

CLASSES, ARM = 3, 40
BOX, SIDE = [[-2.4, 2.4], [-2.4, 2.4]], 48
CALL = 4  # steps, of which a slice has one call, so that there is time to watch


def _spirals() -> tuple[Array, Array]:
    labels = np.repeat(np.arange(CLASSES), ARM)
    radius = np.tile(np.linspace(0.25, 2.1, ARM), CLASSES)
    angle = labels * 2 * np.pi / CLASSES + 1.7 * radius + Numbers(3).floats(len(labels), scale=0.3)
    return (np.column_stack([np.cos(angle), np.sin(angle)]) * radius[:, None]).round(3), labels


class Descent(DenseTraining):
    sizes = (2, 16, CLASSES)
    default_rate = 0.3
    length = 600
    points = 100
    X, labels = _spirals()
    batch = len(X)

    def first_steps(self, parameters: Parameters, steps: int) -> dict[str, Any]:
        return {
            "X": self.X,
            "labels": self.labels,
            "parameters": parameters,
            "learning_rate": self.rate,
            "steps": steps,
        }

    def parameters_in(self, result: Any) -> Any:
        if not isinstance(result, tuple | list) or len(result) != 2:
            raise NoPictureError(say("Your code does not return the pair (parameters, losses)."))
        return result[0]

    def step(self, run: Run) -> None:
        steps = min(1 if self.one_step else CALL, self.length - run.position)
        run.arrays, (_, losses) = self.call(self.first_steps(run.arrays, steps), self.source)
        for loss in shaped(losses, (steps,)):
            run.record(reported=significant(loss, 4))
        run.position += steps

    def measure(self, run: Run) -> dict[str, float]:
        loss, accuracy = scores(run.arrays, self.X, self.labels)
        return {"loss": significant(loss, 6), "training": round(accuracy, 3)}

    def picture(self, run: Run | None) -> dict[str, Any]:
        parameters = run.arrays if run else self.start()
        chances = forward.forward_pass(pixel_centres(BOX, SIDE), layers_of(parameters))[-1].A
        return {
            "values": shades(chances.max(axis=1) - 1 / CLASSES, 1 - 1 / CLASSES),
            "classes": shades(chances.argmax(axis=1), 127),
            "box": BOX,
            "points": np.column_stack([self.X, self.labels]),
        }


def draw(task: Task, source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    return Descent(task, source, state).view()
