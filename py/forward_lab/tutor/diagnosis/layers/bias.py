"""Ways to get a layer's bias wrong."""

from collections.abc import Iterator

from forward_lab.tutor.diagnosis.layers.guess import Guess, Spot


def guesses(at: Spot) -> Iterator[Guess]:
    activated = at.layer.activation != "linear"
    if activated:
        yield Guess(
            "bias-after-activation",
            "Line {line} adds the bias `{b}` after {activation}",
            "The bias belongs inside the sum that {activation} looks at. Added afterwards, it lets "
            "a switched-off unit leak its bias into the output."
            if at.layer.activation == "relu"
            else "The bias belongs inside the sum that {activation} looks at. Added afterwards, it "
            "shifts the activated values instead.",
            lambda s: s.activate(s.before) + s.b,
            skips=1,
        )
    for skips in range(2 if activated else 1):  # with the activation missing too
        yield Guess(
            "missing-bias",
            "Line {line} leaves out the bias `{b}`",
            "Each neuron adds its own bias to its weighted inputs. Without it, an input of zeros "
            "could only ever give a sum of zero.",
            lambda s: s.before,
            skips=skips,
        )
    yield Guess(
        "bias-subtracted",
        "Line {line} subtracts the bias `{b}`",
        "The bias is added. Some books subtract a threshold, but here its sign is already in it.",
        lambda s: s.before - s.b,
    )
    yield Guess(
        "bias-broadcast-axis",
        "Line {line} lines the bias `{b}` up with the examples instead of the units",
        "There is one bias per unit, so per column. In this shape NumPy spreads it the other way, "
        "and when the sizes happen to fit it broadcasts without any error."
        if at.in_rows
        else "There is one bias per unit, so per row. In this shape NumPy spreads it the other "
        "way, and when the sizes happen to fit it broadcasts without any error.",
        lambda s: s.before + s.b[:, None],
    )
    yield Guess(
        "bias-per-input",
        "Line {line} adds the bias `{b}` once for every input",
        "Each unit adds its bias once, outside the sum over its inputs.",
        lambda s: s.before + len(s.W) * s.b,
    )
    for one in (lambda b: b[0], lambda b: b[-1], lambda b: b.sum(), lambda b: b.mean()):
        yield Guess(
            "bias-single-number",
            "Line {line} adds the same number to every unit",
            "`{b}` holds a different bias for each unit.",
            lambda s, one=one: s.before + one(s.b),
        )
    for number, other in enumerate(at.network.layers):
        if other is not at.layer and other.b is not None:
            yield Guess(
                "wrong-bias",
                "Line {line} gives {layer} the bias of another layer",
                "Each layer has its own bias, with one number for each of its units.",
                lambda s, number=number: s.before + s.network.layers[number].b,
            )
