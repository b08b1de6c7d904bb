"""Training of the `backprop` network by a learner's loop, from its own first weights."""

from abc import abstractmethod
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

import backward
import forward
from forward_lab.figures import theirs
from forward_lab.figures.learning.training import Run, Training
from forward_lab.training.advice import Signs
from forward_lab.training.first_steps import flattened, moved, size
from forward_lab.tutor.grading.case import Array, Case
from forward_lab.tutor.values import NoPictureError, shaped
from forward_lab.tutor.words import say

Parameters = dict[str, Array]


def layers_of(parameters: Parameters) -> list[tuple[Array, Array, str]]:
    W1, b1, W2, b2 = parameters.values()
    return [(W1, b1, "relu"), (W2, b2, "softmax")]


def scores(parameters: Parameters, X: Array, labels: Array) -> tuple[float, float]:
    """The loss and the accuracy."""
    logits = forward.forward_pass(X, layers_of(parameters))[-1].Z
    loss = backward.cross_entropy(logits, backward.one_hot(labels, logits.shape[1]))
    return loss, float(np.mean(logits.argmax(axis=1) == labels))


class DenseTraining(Training):
    sizes: tuple[int, int, int]
    X: Array  # the examples that it is measured on
    batch: int

    @abstractmethod
    def first_steps(self, parameters: Parameters, steps: int) -> dict[str, Any]:
        """The arguments of a call that makes a run's first steps."""

    def parameters_in(self, result: Any) -> Any:
        return result

    def start(self) -> Parameters:
        random, parameters = np.random.default_rng(self.seed), {}
        for layer, (inputs, units) in enumerate(pairwise(self.sizes), start=1):
            parameters[f"W{layer}"] = forward.init_weights(inputs, units, "he", random).T.copy()
            parameters[f"b{layer}"] = np.zeros(units)
        return parameters

    def call(self, args: dict[str, Any], source: str | None) -> tuple[Parameters, Any]:
        """The new parameters, and the whole result."""
        case = Case("training", args, self.task.config["function"])
        result = theirs.call(self.task, source, case) if source else self.task.solve(case)
        found, before = self.parameters_in(result), args["parameters"]
        if not isinstance(found, dict) or before.keys() - found.keys():
            raise NoPictureError(say("Your code does not return a dict of W1, b1, W2 and b2."))
        return {name: shaped(found[name], old.shape) for name, old in before.items()}, result

    def signs(self, run: Run, diverged: bool) -> Signs:
        """A few dead units are usual here, and are not worth a word."""
        hidden = forward.dense(self.X, layers_of(run.arrays)[0]).A
        dead = int((hidden == 0).all(axis=0).sum())
        return replace(
            super().signs(run, diverged),
            guessing=np.log(self.sizes[-1]),
            dead=dead * (2 * dead >= self.sizes[1]),
            first_move=lambda: size(flattened(self.move(False, 1))) / size(flattened(self.start())),
        )

    def move(self, is_theirs: bool, steps: int) -> Parameters:
        start, source = self.start(), self.source if is_theirs else None
        return moved(start, self.call(self.first_steps(start, steps), source)[0])
