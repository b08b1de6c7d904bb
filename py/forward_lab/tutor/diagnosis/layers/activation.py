"""Ways to get an activation wrong. Softmax has a module of its own as well."""

from collections.abc import Iterator

import numpy as np

import forward
from forward_lab.tutor.diagnosis.layers.guess import Curve, Guess, Spot
from forward_lab.tutor.words import translated, wording

PURPOSE = {
    "relu": "ReLU keeps each positive sum as it is and turns each negative one into 0.",
    "sigmoid": "The sigmoid squeezes each sum to between 0 and 1, and gives 0.5 for a sum of 0.",
    "tanh": wording("tanh squeezes each sum to between -1 and 1, and gives 0 for a sum of 0."),
    "softmax": "Softmax turns one example's sums into shares that add up to 1.",
}
STACKED = "Without an activation between them, two layers in a row can do no more than one."

# The activations that people reach for by mistake, or add where none belongs.
CURVES: list[tuple[str, Curve]] = [
    ("ReLU", forward.relu),
    (wording("a sigmoid"), forward.sigmoid),
    ("tanh", forward.tanh),
    ("softmax", forward.softmax),
    ("softmax", lambda z: forward.softmax(z, axis=0)),
    (wording("the absolute value"), np.abs),
]
SLOPES: list[tuple[str, Curve]] = [
    (wording("a step from 0 to 1"), lambda z: (z > 0) * 1.0),
    (wording("the sigmoid's derivative"), lambda z: forward.sigmoid(z) * forward.sigmoid(-z)),
]


def _guess(id: str, what: str, why: str, curve: Curve, **blanks: object) -> Guess:
    return Guess(id, what, why, lambda s: curve(s.before), blanks=blanks)


def guesses(at: Spot) -> Iterator[Guess]:
    name, purpose = at.layer.activation, PURPOSE[at.layer.activation]
    what = "Line {line} passes on {before} without {activation}"
    yield _guess(f"missing-{name}", what, purpose if at.is_last else STACKED, lambda z: z)
    if name == "relu":
        yield from _relu(at, purpose)
    if name == "sigmoid":
        yield from _sigmoid()
    for other, curve in CURVES + SLOPES:
        if curve is not forward.ACTIVATIONS[name] and other != name:
            what = "Line {line} applies {other} where {activation} belongs"
            yield _guess("wrong-activation", what, purpose, curve, other=translated(other))


def _relu(at: Spot, purpose: str) -> Iterator[Guess]:
    for axis in (0, 1, None):
        for floor in (-np.inf, 0):
            yield _guess(
                "relu-np-max",
                "Line {line} takes the largest of the sums instead of applying ReLU",
                "A maximum boils many numbers down to one. ReLU compares each sum with 0 "
                "separately, and keeps the shape.",
                lambda z, axis=axis, floor=floor: z.max(axis, initial=floor),
            )
    what = "Line {line} keeps the negative sums and zeroes the positive ones"
    yield _guess("relu-reversed", what, purpose, lambda z: np.minimum(z, 0))
    for c in at.constants:
        what = "Line {line} lets negative sums through, scaled by {c:g}"
        why = "That is a leaky ReLU. Plain ReLU turns each negative sum into 0."
        yield _guess("relu-leaky", what, why, lambda z, c=c: np.where(z > 0, z, c * z), c=c)
        what, why = "Line {line} caps the values at {c:g}", "ReLU has a floor but no ceiling."
        yield _guess("relu-capped", what, why, lambda z, c=c: np.clip(z, 0, c), c=c)


def _sigmoid() -> Iterator[Guess]:
    yield _guess(
        "sigmoid-sign",
        "Line {line} turns the sigmoid back to front",
        "Your curve falls where it should rise: a large sum must give nearly 1.",
        lambda z: forward.sigmoid(-z),
    )
    yield _guess(
        "missing-brackets",
        "Line {line} divides by 1 alone, and then adds the exponential",
        "Division comes before addition, so the whole denominator needs brackets round it.",
        lambda z: 1 + np.exp(-z),
    )
