"""The known ways to get a layer wrong. They put a name to a mistake, and prove nothing."""

from collections.abc import Callable, Iterator

from forward_lab.tutor.diagnosis.layers import activation, bias, extras, product, routing, softmax
from forward_lab.tutor.diagnosis.layers.guess import Guess, Spot
from forward_lab.tutor.grading.case import Array


def guesses(spot: Spot, extra: bool, was_made: Callable[[Array], bool]) -> Iterator[Guess]:
    """Wrong operations in place of this stage's, or with `extra`, needless steps after it."""
    return extras.guesses(spot) if extra else _operations(spot, was_made)


def _operations(spot: Spot, was_made: Callable[[Array], bool]) -> Iterator[Guess]:
    yield from routing.wrong_arrays(spot)
    if spot.stage.kind == "product":
        yield from product.guesses(spot)
    elif spot.stage.kind == "sum":
        yield from bias.guesses(spot)
    elif spot.stage.kind == "activation":
        if spot.layer.activation == "softmax":
            yield from softmax.guesses(spot, was_made)
        yield from activation.guesses(spot)
    yield from routing.loop_slips(spot)
