"""The learner's loop, training on three spirals of points in a plane."""

from typing import Any

import numpy as np

import forward
from forward_lab.figures import theirs
from forward_lab.figures.learning.training import Parameters, Run, Training, layers_of, scores
from forward_lab.figures.learning.trouble import trouble
from forward_lab.figures.pass_view import significant
from forward_lab.figures.plane import pixel_centres, shades
from forward_lab.tutor.grading.case import Array, Numbers
from forward_lab.tutor.grading.task import Task

CLASSES, ARM = 3, 40
BOX, SIDE = [[-2.4, 2.4], [-2.4, 2.4]], 48
SLICE = 4  # steps


def _spirals() -> tuple[Array, Array]:
    labels = np.repeat(np.arange(CLASSES), ARM)
    radius = np.tile(np.linspace(0.25, 2.1, ARM), CLASSES)
    angle = labels * 2 * np.pi / CLASSES + 1.7 * radius + Numbers(3).floats(len(labels), scale=0.3)
    return (np.column_stack([np.cos(angle), np.sin(angle)]) * radius[:, None]).round(3), labels


class Descent(Training):
    sizes = (2, 16, CLASSES)
    default_rate = 0.3
    length = 600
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
            raise theirs.NoPictureError("Your code does not return the pair (parameters, losses).")
        return result[0]

    def advance(self, run: Run, one_step: bool) -> None:
        steps = min(1 if one_step else SLICE, self.length - run.position)
        run.parameters, (_, losses) = self.call(
            self.first_steps(run.parameters, steps), self.source
        )
        for loss in theirs.shaped(losses, (steps,)):
            run.record(reported=significant(loss, 4))
        self.measure(run, run.position + steps)

    def measure(self, run: Run, position: int) -> None:
        loss, accuracy = scores(run.parameters, self.X, self.labels)
        run.record(at=position, loss=significant(loss, 6), training=round(accuracy, 3))

    def picture(self, parameters: Parameters) -> dict[str, Any]:
        chances = forward.forward_pass(pixel_centres(BOX, SIDE), layers_of(parameters))[-1].A
        return {
            "values": shades(chances.max(axis=1) - 1 / CLASSES, 1 - 1 / CLASSES),
            "classes": shades(chances.argmax(axis=1), 127),
            "box": BOX,
            "points": np.column_stack([self.X, self.labels]),
        }


def draw(task: Task, source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    return Descent(task, source, state).view(trouble)
