"""What a row of the table is, and what it may know about the stage it is tried on."""

from collections.abc import Callable
from dataclasses import dataclass, field

from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import ACTIVATION_NAMES, Network
from forward_lab.tutor.words import translated


class Spot:
    """One stage of one network, in rows."""

    def __init__(self, network: Network, index: int, constants: list[float]) -> None:
        self.network = network
        self.index = index
        self.constants = constants  # the numbers that the learner's code uses
        self.stage = network.stages[index]
        self.right = self.stage.value
        self.before = network.stages[max(index - 1, 0)].value
        self.layer = network.layers[max(self.stage.number - 1, 0)]
        self.is_last = index == len(network.stages) - 1
        self.in_rows = network.convention == "rows"  # whether the exercise has an example in each
        self.blanks: dict[str, object] = {
            "W": self.layer.weights_name,
            "b": self.layer.bias_name,
            "activation": translated(ACTIVATION_NAMES.get(self.layer.activation, "")),
            "name": network.describe(self.stage),
            "before": network.describe(network.stages[max(index - 1, 0)]),
            "layer": network.layer_title(self.stage.number),
        }

    @property
    def W(self) -> Array:
        assert self.layer.W is not None
        return self.layer.W

    @property
    def b(self) -> Array:
        assert self.layer.b is not None
        return self.layer.b

    def activate(self, Z: Array) -> Array:
        return self.network.advance(self.stage._replace(kind="activation"), Z)


Make = Callable[..., Array]  # takes a Spot; a row made in a loop binds its choice as a default
Curve = Callable[..., Array]  # takes one array


@dataclass
class Guess:
    """A wrong operation, with `what` and `why` as a `Finding` takes them."""

    id: str
    what: str
    why: str
    make: Make  # the stage's value under this mistake. It raises where the shapes do not fit
    skips: int = 0  # how many of the following stages that value also stands for
    blanks: dict[str, object] = field(default_factory=dict)
