"""Steps that do not belong, applied to a stage that was right. They fit any stage."""

from collections.abc import Iterator

from forward_lab.tutor.diagnosis.layers.activation import CURVES
from forward_lab.tutor.diagnosis.layers.guess import Curve, Guess, Spot
from forward_lab.tutor.words import translated


def _guess(id: str, what: str, why: str, change: Curve, **blanks: object) -> Guess:
    return Guess(id, what, why, lambda s: change(s.right), blanks=blanks)


def guesses(at: Spot) -> Iterator[Guess]:
    yield from _activations(at)
    for refill in (lambda v: v.T.reshape(v.shape), lambda v: v.reshape(v.shape[::-1]).T):
        yield _guess(
            "reshape-for-transpose",
            "Line {line} reshapes where a transpose is needed",
            "`reshape` refills the numbers one after another and does not swap the axes, so "
            "values land on the wrong examples.",
            refill,
        )
    if at.is_last and at.layer.activation != "relu":  # a step after ReLU is a step in its place
        for decide in (lambda v: v.argmax(1), lambda v: (v > 0.5) * 1.0, lambda v: (v > 0) * 1.0):
            what = "Line {line} turns {name} into a decision"
            why = "Picking a class comes later. The task asks for the values themselves."
            yield _guess("returns-prediction", what, why, decide)
    for digits in range(11):
        why = "The examples are rounded for display only. Keep every digit."
        what = "Line {line} rounds {name}"
        yield _guess("precision-loss", what, why, lambda v, digits=digits: v.round(digits))
    for c in at.constants if at.layer.activation == "softmax" and at.stage.kind == "sum" else ():
        for bounds in ((-abs(c), abs(c)), (None, c)):
            yield _guess(
                "clipped",
                "Line {line} clips {name}",
                "Clipping makes different large values equal, which changes the answer. To keep "
                "the exponential from overflowing, shift the sums instead.",
                lambda v, bounds=bounds: v.clip(*bounds),
            )


def _activations(at: Spot) -> Iterator[Guess]:
    output_layer = at.stage.number == len(at.network.layers)
    for other, curve in CURVES:
        id, what = "extra-activation", "Line {line} applies {other} to {name}"
        why = "The task has no such step, and it changes the answer."
        if at.stage.kind == "input":
            id = "activation-on-input"
            why = "An activation acts on a layer's sums. The inputs go in as they are."
        elif other == at.layer.activation == "softmax" and at.stage.kind == "activation":
            id, what = "softmax-twice", "Line {line} applies softmax a second time"
            why = "The shares already add up to 1. A second softmax flattens them."
        elif output_layer and at.stage.kind != "activation":
            id = "relu-on-output" if other == "ReLU" else "extra-output-activation"
            why = (
                "Those sums go to {activation} as they are, negative ones included."
                if at.layer.activation != "linear"
                else "The output layer has no activation here, so it can give any number, "
                "negative ones included."
            )
        yield _guess(id, what, why, curve, other=translated(other))
