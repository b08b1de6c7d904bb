"""Each activation's curve, the learner's over the reference."""

import numpy as np

from forward_lab.tutor.views import Axis, Line, NoPictureError, Slider, agree, lines, shaped
from forward_lab.tutor.words import say

CONTROLS = {"z": Slider("z", -5, 5, value=1, step=0.1)}
SUMS = np.linspace(-5, 5, 51)


def values_of(code, name, zs):
    """Softmax needs other sums to compare z with."""
    z = np.column_stack([zs, 0 * zs, 0 * zs + 1]) if name == "softmax" else zs
    return shaped(getattr(code, name)(z), z.shape).reshape(len(zs), -1)[:, 0]


def curve(reference, yours, name, z):
    zs = np.append(SUMS, z)
    wanted = values_of(reference, name, zs)
    drawn, right, note = [Line(SUMS, wanted[:-1], role="reference")], None, ""
    try:
        if yours:
            found = values_of(yours, name, zs)
            right = agree(found, wanted).all()
            drawn.append(Line(SUMS, found[:-1], role="yours" if right else "wrong"))
            if not right:
                note = say("Your curve differs. Here it gives {number:.4g}.", number=found[-1])
    except NoPictureError as problem:
        note = str(problem)
    low, high = np.floor(wanted.min()), np.ceil(wanted.max())
    margin = 0.15 * (high - low)
    call = "softmax([z, 0, 1])[0]" if name == "softmax" else f"{name}(z)"
    return lines(
        *drawn,
        Line([z], wanted[-1:], role="dot"),
        title=f"{call} = {wanted[-1]:.4g}",
        x=Axis(low=-5, high=5, ticks=[-5, 0, 5]),
        y=Axis(low=low - margin, high=high + margin, ticks=sorted({low, 0, high})),
        right=right,
        note=note,
    )


def draw(reference, yours, exercise, z):
    curves = [curve(reference, yours, name, z) for name in exercise.functions]
    if yours:
        return [curves, "Your curves are the thin ones, over the broad grey reference."]
    return [curves, "These are the reference curves. Run your code to draw your own over them."]
