"""A task that has no solution to run, only what the solution gave when the site was built."""

import base64
import hashlib
import pickle
from functools import partial
from typing import Any

import numpy as np

from forward_lab.tutor.grading.case import Case, Mistake
from forward_lab.tutor.grading.task import NotRecordedError, Task
from forward_lab.tutor.running.imports import Imports
from forward_lab.tutor.values import copy_of, map_leaves, numeric

ACTIVATIONS = {
    "linear": {"A": "Z{n}"},
    "relu": {"A": "np.maximum(Z{n}, 0)"},
    "sigmoid": {"A": "1 / (1 + np.exp(-Z{n}))"},
    "tanh": {"A": "np.tanh(Z{n})"},
    "softmax": {"E": "np.exp(Z{n} - Z{n}.max({axis}))", "A": "E{n} / E{n}.sum({axis})"},
}


def digest(args: dict[str, Any]) -> str:
    """In single precision, as the browser's last digit may differ from the author's."""

    def rounded(leaf: Any) -> Any:
        if (array := numeric(leaf)) is None:
            return leaf if isinstance(leaf, str) else type(leaf).__name__
        with np.errstate(all="ignore"):
            return array.shape, (array + 0.0).astype(np.float32).tobytes()

    return hashlib.sha256(repr(map_leaves(args, rounded)).encode()).hexdigest()[:16]


def from_network(config: dict[str, Any], stub: str) -> str:
    """A stand-in for the solution, which says no more than the diagram on the page does."""
    network, rows = config["network"], config.get("convention", "rows") == "rows"
    before, axis = network["input"], f"axis={-1 if rows else 0}, keepdims=True"
    lines = [f"{before} = np.asarray({before}, dtype=float)"]
    for n, layer in enumerate(network["layers"], start=1):
        product = f"{before} @ {layer['weights']}" if rows else f"{layer['weights']} @ {before}"
        lines.append(f"Z{n} = {product}" + (f" + {layer['bias']}" if "bias" in layer else ""))
        steps = ACTIVATIONS[layer["activation"]].items()
        lines += [f"{name}{n} = {step.format(n=n, axis=axis)}" for name, step in steps]
        before = f"A{n}"
    lines.append(f"return {', '.join(network.get('returns', [before]))}")
    return "import numpy as np\n" + stub.removesuffix("pass") + "\n    ".join(lines)


class WithheldTask(Task):
    def __init__(
        self, config: dict[str, Any], recorded: dict[str, Any], cases: str, imports: Imports
    ) -> None:
        stubs = recorded["signatures"]
        stand_in = from_network(config, stubs) if recorded["is_network"] else ""
        super().__init__(config, stand_in or stubs, cases, imports)
        self.solution_source = stand_in
        self._results = pickle.loads(base64.b64decode(recorded["results"]))
        names = (key for key in self._results if isinstance(key, str))  # in the source language
        self._names = dict(zip(self.cases, names, strict=False))
        self.mistakes = [
            Mistake(id, what, why, partial(self._imitate, index))
            for index, (id, what, why) in enumerate(recorded["mistakes"])
        ]

    def _recorded(self, key: str | tuple[int, str] | None) -> Any:
        if key not in self._results:
            raise NotRecordedError("the solution is withheld, so there is no result for this input")
        return copy_of(self._results[key])

    def _imitate(self, index: int, /, **args: Any) -> Any:
        return self._recorded((index, digest(args)))

    def solve(self, case: Case) -> Any:
        if case in self.cases:
            return self._recorded(self._names.get(case))
        return super().solve(case) if self.solution_source else self._recorded(None)
