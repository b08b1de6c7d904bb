"""The building blocks of an exercise's `cases.py`."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from forward_lab.tutor.values import Array as Array
from forward_lab.tutor.words import wording


class Rules(NamedTuple):
    """How closely a result must match the solution's."""

    relative: float = 1e-9
    absolute: float = 1e-12  # for sums that cancel
    extra_keys: bool = False


# What the tutor and the figures look for in cases.py.
HOOKS = {"EXAMPLES", "TESTS", "MISTAKES", "network", "probe"}
HOOKS |= {"DIAGRAM", "SENTENCE", "VOCABULARY", "caches"}
# A case that leaves one of these unset takes it from exercise.toml.
SHARED_OPTIONS = ("tolerance", "in_place", "restored", "returns", "extra_keys")


@dataclass(frozen=True, eq=False)
class Case:
    """One call of the learner's code. The expected value comes from the solution."""

    name: str
    args: dict[str, Any]
    # A function's name, or a driver that is given the module and the arguments (for classes).
    function: str | Callable[..., Any] | None = None
    # Lists of numbers in `args` are passed as arrays unless this is set.
    lists: bool = False
    # Replaces the comparison with the solution: check(result, **args) raises a Mistake, and may
    # return a Remark.
    check: Callable[..., Any] | None = None
    # One number for both kinds of error, or {"relative": …, "absolute": …}.
    tolerance: float | dict[str, float] | None = None
    # The arguments that may be changed, and those that may if they are put back to within rounding.
    in_place: Sequence[str] | None = None
    restored: Sequence[str] | None = None
    # Names for the parts of the result.
    returns: Sequence[str] | None = None
    # Whether a dict in the result may hold more than the solution's does.
    extra_keys: bool | None = None
    # The name of one of the exercise's [[parts]], where the function called does not settle it.
    part: str | None = None

    @property
    def rules(self) -> Rules:
        given = {} if self.tolerance is None else self.tolerance
        limits = given if isinstance(given, dict) else {"relative": given, "absolute": given}
        return Rules(**limits, extra_keys=bool(self.extra_keys))


@dataclass(eq=False)
class Mistake(Exception):
    """A named wrong answer: raised by a check, or listed in MISTAKES with an imitation."""

    id: str
    what: str  # a whole sentence, or in lower case what continues "Your code …"
    why: str
    imitation: Callable[..., Any] | None = None  # a wrong solution that makes this mistake
    value: Any = None  # the offending array, which locates the line that made it
    number: float | None = None  # or a number that the faulty line computes, which is tried first


def sentence_around(what: str, is_blamed: bool = False) -> str:
    """A `what` in lower case continues a sentence that is begun here."""
    if what.lstrip("\u2066")[:1].islower():
        return wording("Line {line} {what}") if is_blamed else wording("Your code {what}")
    return wording("Line {line}: {what}") if is_blamed else "{what}"


@dataclass(frozen=True)
class Remark:
    """What a check tells a learner who passes it, and the share of the points that they earn."""

    text: str
    share: float = 1

    def __post_init__(self) -> None:
        if not isinstance(self.text, str) or not 0 <= self.share <= 1:
            raise ValueError("a `Remark` takes a text, and a `share` from 0 to 1")


class Numbers:
    """Seeded test data that is the same everywhere and needs no `numpy.random` download."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def floats(self, *shape: int, scale: float = 2) -> Array:
        """Full-precision numbers between -scale and scale."""
        values = [self._random.uniform(-scale, scale) for _ in range(math.prod(shape))]
        return np.array(values).reshape(shape)

    def decimals(self, *shape: int, scale: float = 2) -> Array:
        """Numbers with one decimal place, which a learner can check by hand."""
        return self.floats(*shape, scale=scale).round(1) + 0.0

    def spread(self, *shape: int, low: float = 1e-6, high: float = 1e6) -> Array:
        """Sizes from `low` to `high` in even ratios, with alternating signs, in a random order."""
        count = math.prod(shape)
        values = [(-1) ** n * low * (high / low) ** (n / max(count - 1, 1)) for n in range(count)]
        self._random.shuffle(values)
        return np.array(values).reshape(shape)

    def integers(self, *shape: int, scale: int = 3) -> Array:
        return self.floats(*shape, scale=scale).round().astype(int)
