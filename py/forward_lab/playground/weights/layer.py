"""A matrix and its bias as a file stores them, before their orientation is known."""

import math
from typing import NamedTuple

from forward_lab.playground.weights.names import Name
from forward_lab.playground.weights.results import Convention, Shape
from forward_lab.playground.weights.screening import is_vector
from forward_lab.weight_files import quoted


class Stored(NamedTuple):
    name: Name
    shape: Shape

    def __str__(self) -> str:
        return quoted(self.name.text)


class Layer(NamedTuple):
    weights: Stored
    bias: Stored | None

    def inputs(self, convention: Convention) -> int:
        return self.weights.shape[0 if convention == "rows" else -1]

    def units(self, convention: Convention) -> int:
        return math.prod(self.weights.shape) // self.inputs(convention)  # a vector is one unit

    def bias_fits(self, convention: Convention) -> bool:
        if self.bias is None:
            return True
        return is_vector(self.bias.shape) and math.prod(self.bias.shape) == self.units(convention)

    def label(self, convention: Convention) -> str:
        return f"{self.weights} ({self.inputs(convention)} → {self.units(convention)})"
