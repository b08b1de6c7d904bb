"""The secant closing on the tangent of x³ as the nudge shrinks, and rounding taking over."""

from functools import lru_cache

import numpy as np

from forward_lab.tutor.views import Axis, Line, Slider, lines, shaped
from forward_lab.tutor.words import say

CONTROLS = {
    "exponent": Slider("h", -17, 0, value=-0.1, step=0.1, reading=lambda power: f"{10**power:.2g}")
}
POINT, SLOPE = 1.0, 3.0
NUDGES = 10 ** (np.arange(171) / -10)
TRUSTED = NUDGES >= 1e-6  # below this, right answers differ from each other by their rounding
XS = np.linspace(-0.1, 2.1, 45)


@lru_cache(maxsize=2)
def slopes(code):
    found = (
        code.numerical_gradient(lambda x: np.sum(x**3), np.array([POINT]), h)
        for h in NUDGES.tolist()
    )
    return np.ravel([shaped(each, (1,)) for each in found])


def errors(found):
    return np.maximum(abs(found - SLOPE), 1e-13)


def draw(reference, yours, exponent):
    at, wanted, found = round(-10 * exponent), slopes(reference), slopes(yours or reference)
    h, right = NUDGES[at], (abs(found - wanted)[TRUSTED] < 1e-6).all()
    ends, role = np.array([POINT - h, POINT + h]), "yours" if right else "wrong"
    secant = lines(
        Line(XS, XS**3, role="reference"),
        Line(XS, POINT**3 + SLOPE * (XS - POINT), role="guide"),
        Line(XS, np.mean(ends**3) + found[at] * (XS - POINT), role=role),
        Line(ends, ends**3, role="dot"),
        title=say("x³, nudged at x = 1"),
        x=Axis(low=-0.1, high=2.1, ticks=[0, 1, 2]),
        y=Axis(low=-2, high=9, ticks=[0, 4, 8]),
    )
    error = lines(
        *[Line(NUDGES, errors(wanted), role="reference")] * bool(yours),
        Line(NUDGES, errors(found), role=role),
        Line([h], [errors(found)[at]], role="dot"),
        title="The error, by h",
        x=Axis(low=1e-17, high=1, log=True),
        y=Axis(low=1e-13, high=10, log=True),
        right=right if yours else None,
    )
    if not right:
        remark = say("Central differences give {slope:.9g}.", slope=wanted[at])
    elif h < 1e-7:
        remark = say("The two values now share nearly all their digits, so rounding takes over.")
    elif h > 1e-3:
        remark = say("Shrink h, and the secant closes on the dashed tangent.")
    else:
        remark = say("This is about as close as nudging gets.")
    gives = (
        "Your code gives a slope of `{slope:.9g}`."
        if yours
        else "The secant's slope is `{slope:.9g}`."
    )
    miss = say("The true slope is 3, so the error is {error:.2g}.", error=abs(found[at] - SLOPE))
    return [[secant, error], f"{say(gives, slope=found[at])} {miss} {remark}"]
