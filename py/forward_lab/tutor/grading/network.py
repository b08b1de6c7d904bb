"""The network that a case describes, and its pass as a chain of stages.

Everything here is in rows, whatever the exercise's convention, so that the tutor reasons once.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

import forward
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.words import say, translated, wording

ACTIVATION_NAMES = {
    "relu": "ReLU",
    "sigmoid": wording("the sigmoid"),
    "tanh": "tanh",
    "softmax": "softmax",
}


class Layer(NamedTuple):
    W: Array | None  # (inputs, units). None for an activation that stands alone
    b: Array | None  # (units,)
    activation: str
    weights_name: str = "W"
    bias_name: str = "b"


class Stage(NamedTuple):
    kind: Literal["input", "product", "sum", "activation"]
    number: int  # of its layer, from 1; 0 for the input
    value: Array


def as_grid(array: Array) -> Array:
    """Any array as a matrix, with the leading axes merged."""
    return array.reshape(-1, array.shape[-1]) if array.ndim else array.reshape(1, 1)


@dataclass(eq=False)
class Network:
    X: Array
    layers: list[Layer]
    convention: str = "rows"
    input_name: str = "X"

    def orient(self, array: Any) -> Array:
        """From the exercise's convention to rows."""
        grid = as_grid(np.asarray(array, dtype=float))
        return grid.T if self.convention == "columns" else grid

    def advance(self, stage: Stage, before: Array) -> Array:
        """The value of `stage` when the stage before it is `before`."""
        W, b, activation, *_ = self.layers[stage.number - 1]
        if stage.kind == "product":
            assert W is not None
            return forward.dense(before, (W, np.zeros(W.shape[1]), "linear")).Z
        if stage.kind == "sum":
            return np.asarray(before + b)
        return forward.ACTIVATIONS[activation](before)

    @cached_property
    def stages(self) -> list[Stage]:
        stages = [Stage("input", 0, self.X)]
        for number, layer in enumerate(self.layers, start=1):
            present = {
                "product": layer.W is not None,
                "sum": layer.b is not None,
                "activation": layer.activation != "linear",
            }
            for kind in ("product", "sum", "activation"):
                if present[kind]:
                    stage = Stage(kind, number, stages[-1].value)
                    stages.append(stage._replace(value=self.advance(stage, stage.value)))
        return stages

    def index_of(self, symbol: str) -> int:
        """Where Z2 or A2 is in `stages`. A linear layer's A is its Z."""
        kinds = ("product", "sum") if symbol[0] == "Z" else ("product", "sum", "activation")
        number = int(symbol[1:])
        return max(i for i, s in enumerate(self.stages) if s.number == number and s.kind in kinds)

    def layer_title(self, number: int) -> str:
        if len(self.layers) == 1:
            return say("the layer")
        if number == len(self.layers):
            return say("the output layer")
        return say("the hidden layer" if len(self.layers) == 2 else "layer {n}", n=number)

    def describe(self, stage: Stage) -> str:
        """It fills one blank of a sentence."""
        if stage.kind == "input":
            return say("the input `{name}`", name=self.input_name)
        layer, title = self.layers[stage.number - 1], self.layer_title(stage.number)
        if stage.kind == "product":
            return say("the product with `{name}`", name=layer.weights_name)
        single = len(self.layers) == 1 and stage.value.size == 1
        if stage.kind == "sum":
            return say("the sum" if single else "{layer}'s sums", layer=title)
        values = "the values after {name}" if layer.W is None else "{layer}'s values after {name}"
        name = translated(ACTIVATION_NAMES[layer.activation])
        return say("the value after {name}" if single else values, layer=title, name=name)
