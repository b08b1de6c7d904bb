"""Ways to get softmax wrong: a shift, a denominator, or another formula."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from forward_lab.tutor.diagnosis.layers.guess import Curve, Guess, Spot
from forward_lab.tutor.grading.case import Array

Words = str | tuple[str, str]  # a pair is for examples in rows, and for examples in columns

MISALIGNED = (
    "There is one number for each row, but as a flat list they are matched against each column: "
    "an error for most shapes, and silently the wrong numbers for a square one. The reduced axis "
    "has to stay, with length 1.",
    "There is one number for each column, but as a flat list they are matched against each row: "
    "an error for most shapes, and silently the wrong numbers for a square one. The reduced axis "
    "has to stay, with length 1.",
)
OWN_SHARES = (
    "Each row is one example, and its own shares must add up to 1.",
    "Each column is one example, and its own shares must add up to 1.",
)
FORMULA = "Softmax takes `e` to the power of each sum, and divides by the total of those powers."


class Part(NamedTuple):
    """A wrong shift (from the sums), or a wrong denominator (from the powers and the sums)."""

    id: str
    what: Words
    why: Words
    compute: Curve

    def guess(self, at: Spot, shift: Curve, total: Curve) -> Guess:
        what, why = (w if isinstance(w, str) else w[not at.in_rows] for w in (self.what, self.why))
        return Guess(self.id, what, why, partial(_softmax, shift, total))


def _largest(z: Array) -> Array:
    return z.max(1, keepdims=True)


def _total(e: Array, _z: Array | None = None) -> Array:
    return e.sum(1, keepdims=True)


SHIFTS = [
    Part("softmax-wrong-axis",
         ("Line {line} takes the maximum of each column, across different examples",
          "Line {line} takes the maximum of each row, across different examples"),
         ("Softmax works within one example, which is a row here. Along the other axis, an "
          "example's answer depends on which others share its batch.",
          "Softmax works within one example, which is a column here. Along the other axis, an "
          "example's answer depends on which others share its batch."), lambda z: z.max(0)),
    Part("softmax-keepdims", "Line {line} drops an axis when it takes the maximum",
         MISALIGNED, lambda z: z.max(1)),
    Part("softmax-wrong-shift", "Line {line} shifts each sum by an amount of its own",
         "The shift has to be one number for a whole example, its largest sum, or it does not "
         "cancel.", lambda z: np.maximum(z, 0)),
]  # fmt: skip
DENOMINATORS = [
    Part("softmax-whole-matrix", "Line {line} divides by one sum for the whole batch",
         OWN_SHARES, lambda e, z: e.sum()),
    Part("softmax-wrong-axis",
         ("Line {line} normalises each column, across different examples",
          "Line {line} normalises each row, across different examples"),
         OWN_SHARES, lambda e, z: e.sum(0)),
    Part("softmax-keepdims", "Line {line} divides by totals that have lost an axis",
         MISALIGNED, lambda e, z: e.sum(1)),
    *(Part("softmax-denominator",
           "Line {line} divides the exponentials by something other than their own total",
           "The denominator is the total of the same exponentials that are on top, with the same "
           "shift. Only then do an example's shares add up to 1.", total)
      for total in (lambda e, z: _total(np.exp(z)), lambda e, z: _total(np.exp(z - _largest(z))),
                    lambda e, z: _total(z), lambda e, z: _total(z - _largest(z)),
                    lambda e, z: np.exp(_total(z)), lambda e, z: e.mean(1)[:, None])),
    Part("softmax-not-normalised", "Line {line} does not divide the exponentials by their total",
         OWN_SHARES, lambda e, z: np.ones(1)),
]  # fmt: skip


def _softmax(shift: Curve, total: Curve, at: Spot) -> Array:
    powers = np.exp(at.before - shift(at.before))
    return powers / total(powers, at.before)


def guesses(at: Spot, was_made: Callable[[Array], bool]) -> Iterator[Guess]:
    """A wrong shift counts only if the code really made its exponentials."""
    made = []
    for shift in SHIFTS:
        with suppress(ValueError):  # this shift does not fit these shapes
            if was_made(np.exp(at.before - shift.compute(at.before))):
                made.append(shift)
    for part in made:
        yield part.guess(at, part.compute, _total)
    # Where both are wrong, the value appears on the line that divides, so that is what is named.
    harmless: list[Curve] = [_largest, np.zeros_like, np.max]
    for part in DENOMINATORS:
        for compute in (*harmless, *(shift.compute for shift in made)):
            yield part.guess(at, compute, part.compute)
    for top in (lambda z: z, lambda z: z - _largest(z)):
        yield Guess(
            "softmax-formula",
            "Line {line} normalises the sums without exponentiating them",
            FORMULA,
            lambda s, top=top: top(s.before) / _total(top(s.before)),
        )
    yield Guess(
        "log-softmax",
        "Line {line} gives the logarithms of the probabilities",
        "That is log-softmax, which is used for losses. This task wants the probabilities.",
        lambda s: np.log(s.right),
    )
