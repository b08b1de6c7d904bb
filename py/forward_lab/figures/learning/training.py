"""A run of the learner's training code, a slice at a time.

The page holds the run and sends it with each request, so a new sandbox can carry it on.
"""

import base64
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

import backward
import forward
from forward_lab.figures import theirs
from forward_lab.figures.state import number
from forward_lab.tutor.grading.case import Array, Case
from forward_lab.tutor.grading.task import Task

MAX_SEED = 999_999

Parameters = dict[str, Array]
Trouble = Callable[["Training", "Run"], tuple[bool, str | None]]  # whether it diverged, and why


@dataclass
class Run:
    parameters: Parameters
    origin: list[Any]  # the code and the settings that cannot change in the middle of a run
    curves: dict[str, list[float]] = field(default_factory=dict)  # "at" is how far it had come

    @property
    def position(self) -> int:
        return int(self.curves["at"][-1])

    def record(self, **values: float) -> None:
        for name, value in values.items():
            self.curves.setdefault(name, []).append(value)


def flattened(parameters: Parameters) -> Array:
    return np.concatenate([array.ravel() for array in parameters.values()])


def layers_of(parameters: Parameters) -> list[tuple[Array, Array, str]]:
    W1, b1, W2, b2 = parameters.values()
    return [(W1, b1, "relu"), (W2, b2, "softmax")]


def scores(parameters: Parameters, X: Array, labels: Array) -> tuple[float, float]:
    """The loss and the accuracy."""
    logits = forward.forward_pass(X, layers_of(parameters))[-1].Z
    loss = backward.cross_entropy(logits, backward.one_hot(labels, logits.shape[1]))
    return loss, float(np.mean(logits.argmax(axis=1) == labels))


class Training(ABC):
    """One request of a figure that trains the `backprop` network."""

    sizes: tuple[int, int, int]
    default_rate: float
    length: int  # the position at which a run ends
    X: Array  # the examples that it is measured on
    batch: int  # the examples in one step

    def __init__(self, task: Task, source: str | None, state: dict[str, Any]) -> None:
        self.task, self.state, self.has_code = task, state, bool(source)
        self.side = "yours" if state.get("side") == "yours" else "reference"
        self.source = source if self.side == "yours" else None
        self.rate = float(number(state, "rate", self.default_rate, 1e-4, 1e3))
        self.seed = int(number(state, "seed", 1, 0, MAX_SEED))
        self.fixed: dict[str, Any] = {"seed": self.seed}

    @abstractmethod
    def first_steps(self, parameters: Parameters, steps: int) -> dict[str, Any]:
        """The arguments of a call that makes a run's first steps."""

    @abstractmethod
    def advance(self, run: Run, one_step: bool) -> None:
        """Train for one slice, and measure."""

    @abstractmethod
    def measure(self, run: Run, position: int) -> None:
        """Record "at", "loss" and whatever else the figure draws."""

    @abstractmethod
    def picture(self, parameters: Parameters) -> dict[str, Any]: ...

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
            raise theirs.NoPictureError("Your code does not return a dict of W1, b1, W2 and b2.")
        return {name: theirs.shaped(found[name], old.shape) for name, old in before.items()}, result

    def _received(self) -> Run | None:
        """It may have been stored by another version of the exercise."""
        inputs, hidden, classes = self.sizes
        try:
            sent = self.state["run"]
            flat = np.frombuffer(base64.b64decode(sent["parameters"]))
            W1, b1, W2, b2 = np.split(flat, np.cumsum([inputs, 1, classes]) * hidden)
            parameters = {
                "W1": W1.reshape(inputs, hidden),
                "b1": b1,
                "W2": W2.reshape(hidden, classes),
                "b2": b2.reshape(classes),
            }
            curves = {name: list(map(float, each)) for name, each in sent["curves"].items()}
            return Run(parameters, list(sent["origin"]), curves)
        except (KeyError, TypeError, ValueError):
            return None

    @property
    def _code(self) -> int:
        return zlib.crc32(ascii(self.source).encode())

    def _slice(self, run: Run | None, trouble: Trouble) -> tuple[Run, dict[str, Any]]:
        if self.side == "yours" and not self.source:
            raise theirs.NoPictureError("Press Run first, so that it has the code in the editor.")
        origin = [self._code, *self.fixed.values()]
        if not run or run.origin != origin or run.position >= self.length:
            run = Run(self.start(), origin)
            self.measure(run, 0)
        self.advance(run, one_step=self.state["advance"] == "step")
        diverged, why = trouble(self, run)
        return run, {
            "parameters": base64.b64encode(flattened(run.parameters).tobytes()).decode(),
            "origin": origin,
            "curves": run.curves,
            "settings": self.fixed,
            "length": self.length,
            "over": diverged or run.position >= self.length,
            "diverged": diverged,
            "trouble": why,
        }

    def view(self, trouble: Trouble) -> dict[str, Any]:
        view = self.fixed | {"rate": self.rate, "length": self.length, "sizes": self.sizes}
        run = self._received()
        if self.state.get("advance"):
            try:
                run, view["run"] = self._slice(run, trouble)
            except theirs.NoPictureError as problem:
                return {"problem": str(problem)}
        outdated = bool(run and self.source and run.origin[:1] != [self._code])
        view |= {"side": self.side, "hasCode": self.has_code, "outdated": outdated}
        return view | self.picture(run.parameters if run else self.start())
