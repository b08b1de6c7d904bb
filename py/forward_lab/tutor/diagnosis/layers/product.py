"""Ways to get a layer's matrix product wrong."""

from collections.abc import Iterator

import numpy as np

from forward_lab.tutor.diagnosis.layers.guess import Guess, Spot


def guesses(at: Spot) -> Iterator[Guess]:
    yield Guess(
        "matmul-order",
        "Line {line} multiplies `{W}` and the layer's input in the wrong order",
        "A matrix product depends on its order. That order belongs to the other convention, with "
        "one example per column. Here each example is a row."
        if at.in_rows
        else "A matrix product depends on its order. That order belongs to the other convention, "
        "with one example per row. Here each example is a column.",
        lambda s: s.W @ s.before,
    )
    yield Guess(
        "weights-transposed",
        "Line {line} uses `{W}` transposed",
        "`{W}` already has one column for each unit. Turned round, it connects the wrong inputs to "
        "each unit, and a square matrix raises no error to warn you. Courses that use the other "
        "convention store their weights that way."
        if at.in_rows
        else "`{W}` already has one row for each unit. Turned round, it connects the wrong inputs "
        "to each unit, and a square matrix raises no error to warn you. Courses that use the other "
        "convention store their weights that way.",
        lambda s: s.before @ s.W.T,
    )
    for make in (lambda s: s.before * s.W, lambda s: s.before * s.W.T):
        yield Guess(
            "elementwise-product",
            "Line {line} multiplies by `{W}` entry by entry",
            "`*` multiplies matching entries and adds nothing up. A neuron needs the sum of all "
            "its weighted inputs: a dot product, or for a whole layer a matrix product.",
            make,
        )
    yield Guess(
        "product-averaged",
        "Line {line} averages the weighted inputs instead of adding them up",
        "A unit takes the plain sum. Dividing by the number of inputs shrinks it.",
        lambda s: s.right / len(s.W),
    )
    yield Guess(
        "sums-multiplied",
        "Line {line} multiplies the total of the inputs by the total of the weights",
        "Each input is multiplied by its own weight first. Then the products are added up.",
        lambda s: np.outer(s.before.sum(axis=1), s.W.sum(axis=0)),
    )
    if at.layer.b is not None:
        yield Guess(
            "bias-before-product",
            "Line {line} adds `{b}` before the product with `{W}`",
            "The bias belongs to the units, so it is added to the finished product.",
            lambda s: (s.before + s.b) @ s.W,
            skips=1,
        )
        yield Guess(
            "bias-added-to-weights",
            "Line {line} adds `{b}` to the weights `{W}`",
            "The bias is added to the finished product, not to the weights.",
            lambda s: s.before @ (s.W + s.b),
            skips=1,
        )
    yield Guess(
        "reshape-for-transpose",
        "Line {line} reshapes `{W}`, which scrambles it",
        "`reshape` refills the numbers one after another, so weights end up on other connections.",
        lambda s: s.before @ s.W.reshape(s.W.shape[::-1]).T,
    )
    for number, other in enumerate(at.network.layers):
        if other is not at.layer and other.W is not None:
            yield Guess(
                "wrong-weights",
                "Line {line} gives {layer} the weights of another layer",
                "Each layer has its own weights, and they are used in the order of the layers.",
                lambda s, number=number: s.before @ s.network.layers[number].W,
            )
