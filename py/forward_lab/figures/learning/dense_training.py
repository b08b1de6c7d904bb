"""Training of the `backprop` network by a learner's loop, whose first steps can be checked."""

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
from forward_lab.tutor.grading.case import Array, Case
from forward_lab.tutor.values import NoPictureError, shaped
from forward_lab.tutor.words import listed, say

SAME = 1e-4  # two moves differ by less than this share of their size

Parameters = dict[str, Array]


def _flattened(parameters: Parameters) -> Array:
    return np.concatenate([array.ravel() for array in parameters.values()])


def _size(array: Array) -> float:
    return float(np.sqrt((array * array).sum()))


def _alike(theirs: Array, right: Array) -> bool:
    return _size(theirs - right) <= SAME * _size(right)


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
    batch: int  # the examples in one step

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
            raise NoPictureError("Your code does not return a dict of W1, b1, W2 and b2.")
        return {name: shaped(found[name], old.shape) for name, old in before.items()}, result

    def signs(self, run: Run, diverged: bool) -> Signs:
        """A few dead units are usual here, and are not worth a word."""
        hidden = forward.dense(self.X, layers_of(run.arrays)[0]).A
        dead = int((hidden == 0).all(axis=0).sum())
        return replace(
            super().signs(run, diverged),
            guessing=np.log(self.sizes[-1]),
            dead=dead * (2 * dead >= self.sizes[1]),
            first_move=lambda: (
                _size(_flattened(self._move(None, 1))) / _size(_flattened(self.start()))
            ),
            fault=self._wrong_step if self.source else None,
        )

    def _move(self, source: str | None, steps: int) -> Parameters:
        start = self.start()
        moved, _ = self.call(self.first_steps(start, steps), source)
        return {name: moved[name] - start[name] for name in start}

    def _wrong_step(self) -> str | None:
        """How the code's first steps differ from gradient descent's."""
        own, right = (self._move(source, 1) for source in (self.source, None))
        wrong = [name for name in right if not _alike(own[name], right[name])]
        if not wrong:
            later = (_flattened(self._move(source, 3)) for source in (self.source, None))
            sentence = (
                "Your first step is right, but the next ones are not. Each must be taken, "
                "with new gradients, from the weights that the one before left."
            )
            return None if _alike(*later) else say(sentence)
        names = say("the weights") if len(wrong) == len(right) else listed(wrong, "{}")
        moved, wanted = (_flattened({name: move[name] for name in wrong}) for move in (own, right))
        times = float(np.divide(moved @ wanted, wanted @ wanted))
        ratio = max(times, np.divide(1, times))
        if not np.isfinite(moved).all():
            sentence = "Your first step already puts NaN or infinity into {names}."
        elif not moved.any():
            sentence = (
                "Your code returns {names} unchanged: the update never reaches what is returned."
            )
        elif not _alike(moved, times * wanted):
            sentence = (
                "Your first step does not move {names} against the gradient. Check what "
                "goes into that gradient, and that each input still has its own label."
            )
        elif times < 0:
            sentence = (
                "Your code moves {names} with the gradient, which is uphill. Descent subtracts it."
            )
        elif times > 1:
            sentence = (
                "Your first step moves {names} {ratio:.4g} times too far for this learning rate."
            )
        else:
            sentence = (
                "Your first step moves {names} {ratio:.4g} times too little for this learning rate."
            )
        hint = [say("A step has {count} examples.", count=self.batch)] * int(
            abs(ratio - self.batch) < 0.01
        )
        return " ".join([say(sentence, names=names, ratio=ratio), *hint])
