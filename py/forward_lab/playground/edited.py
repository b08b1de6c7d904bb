"""The learner's `forward.py` and `backward.py`. They have their own namespaces, so grading never
sees them. The second is numbered on from the first, so one line number tells the file as well."""

import builtins
import re
from collections.abc import Callable
from functools import lru_cache
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

import forward
from forward_lab.playground.descent import Layers, keep_sums, optimisers_in, turner
from forward_lab.playground.state import STOCK, Code, Json
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import Network
from forward_lab.tutor.running.learner import Learner, compile_source, report_error, source_lines
from forward_lab.tutor.running.output import Output
from forward_lab.tutor.words import say

T = TypeVar("T")
MAX_VALUES = 2_000_000  # of one layer at a time, so that a wide network takes few rows at once


class BrokenEditError(Exception):
    """Its `__cause__` is what the edited file raised."""


def place(code: Code, line: int) -> Json:
    above = len(source_lines(code.forward))
    file = "forward" if line <= above else "backward"
    return {"file": file, "line": line if line <= above else line - above}


def located(error: BaseException, code: Code) -> Json:
    """The error, with the file and line of each frame."""
    report = report_error(error, f"{code.forward}\n{code.backward}")
    places = [place(code, line) for line in report["lines"]]
    message = report["message"]
    if isinstance(error, SyntaxError):
        message = re.sub(r"(?<=line )\d+", lambda n: str(place(code, int(n[0]))["line"]), message)
    return {"message": ": ".join(filter(None, [report["type"], message])), "places": places}


class EditedCode:
    def __init__(self, code: Code) -> None:
        self.text = code
        self.output = Output()
        self._learner = Learner()
        self.forward: Any = self._learner.module
        self.backward: Any = ModuleType(self.forward.__name__)
        above = "\n" * len(source_lines(code.forward))
        compiled = compile_source(code.forward), compile_source(above + code.backward)
        self.call(lambda: self._load(*compiled))
        self.printed = self.output.text()

    def _load(self, first: Any, second: Any) -> None:
        exec(first, vars(self.forward))
        self.originals = dict(self.forward.ACTIVATIONS)
        self.activations = list(map(str, self.originals))
        if self.text.forward != STOCK.forward:
            keep_sums(self.forward.ACTIVATIONS)

        def importing(name: str, *rest: Any, **named: Any) -> Any:
            return self.forward if name == "forward" else builtins.__import__(name, *rest, **named)

        self.backward.__builtins__ = vars(builtins) | {"__import__": importing}
        exec(second, vars(self.backward))
        self.optimisers = optimisers_in(vars(self.backward))

    def call(self, action: Callable[[], T]) -> T:
        """Anything that runs the learner's code goes through here."""
        value, error = self._learner.attempt(action, self.output)
        if error:
            raise BrokenEditError from error
        return value

    def steps(self, network: Network, X: Array) -> list[forward.Step]:
        """The pass in rows. It is computed in the network's own convention."""
        turn = turner(network.convention)

        def run() -> list[forward.Step]:
            steps = self.forward.forward_pass(turn(X.copy()), laid_out(network), network.convention)
            arrays = [[turn(np.asarray(array, dtype=float)) for array in step] for step in steps]
            wanted = [[(len(X), units)] * 2 for units in sizes_of(network)[1:]]
            if [[array.shape for array in step] for step in arrays] != wanted:
                raise ValueError(
                    say("forward_pass must give each layer's Z and A, one value for each unit")
                )
            return [forward.Step(*step) for step in arrays]

        return self.call(run)

    def first_units(self, network: Network, X: Array, hidden: int) -> list[forward.Step]:
        """The pass over any number of rows, with only the first units of each hidden layer."""
        rows = max(MAX_VALUES // sum(sizes_of(network)), 1)
        parts = []
        for start in range(0, len(X), rows):
            *earlier, last = self.steps(network, X[start : start + rows])
            parts.append([*([array[:, :hidden].copy() for array in s] for s in earlier), last])
        return [
            forward.Step(*map(np.concatenate, zip(*layer, strict=True)))
            for layer in zip(*parts, strict=True)
        ]

    def outputs(self, network: Network, X: Array) -> Array:
        return self.first_units(network, X, 0)[-1].A

    def weights(self, inputs: int, units: int, method: str, random: np.random.Generator) -> Array:
        def draw() -> Array:
            drawn = np.array(self.forward.init_weights(inputs, units, method, random), dtype=float)
            if not np.isfinite(drawn).all():
                raise ValueError(say("init_weights must give finite numbers"))
            return drawn.reshape(units, inputs).T

        return self.call(draw)


def sizes_of(network: Network) -> list[int]:
    shapes = [layer.W.shape for layer in network.layers if layer.W is not None]
    return [shapes[0][0], *(units for _, units in shapes)]


def raw_width(network: Network, features: list[str] | None) -> int:
    """How many values a row of raw inputs has. Features are all made from two."""
    return 2 if features else sizes_of(network)[0]


def laid_out(network: Network) -> Layers:
    """The layers as `forward_pass` takes them. They are views that cannot be written to."""
    layers = []
    for W, b, activation, *_ in network.layers:
        assert W is not None and b is not None
        W, b = (W.T, b[:, None]) if network.convention == "columns" else (W.view(), b.view())
        W.flags.writeable = b.flags.writeable = False
        layers.append((W, b, activation))
    return layers


edited_code = lru_cache(maxsize=3)(EditedCode)
