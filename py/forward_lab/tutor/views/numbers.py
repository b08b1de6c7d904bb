"""Turns whatever was given to a view into numbers and labels that a page can show."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.words import say, translated

View = dict[str, Any]

MAX_LABEL = 140
MAX_LISTED = 1_000_000
LARGEST = 1e300  # beyond this, an axis cannot be measured


def agree(yours: Any, reference: Any) -> Array:
    """Entry by entry, as closely as the tests ask by default."""
    return np.asarray(np.isclose(yours, reference, rtol=1e-9, atol=1e-12, equal_nan=True))


def listed(values: Iterable[Any], most: int = MAX_LISTED) -> list[Any]:
    """Of a dict's values, or a generator, which may never end."""
    found = list(islice(values, most + 1))
    if len(found) > most:
        raise OverflowError(say("There are more than {most:,} values to draw.", most=most))
    return found


def numbers(function: str, values: Any) -> Array:
    """With NaN for whatever has no place on an axis."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biuf":
            array = np.array(listed(values))
    except (TypeError, ValueError):
        array = np.array(None)
    if array.dtype.kind not in "biuf":
        why = "{function} needs real numbers, in an array or in lists of equal length."
        raise TypeError(say(why, function=function))
    if not array.size:
        raise ValueError(say("There is nothing to draw: the array is empty."))
    array = array.astype(float)
    return np.where(np.abs(array) <= LARGEST, array, np.nan)


def label(text: Any) -> str:
    return "" if text is None else str(text)[:MAX_LABEL]


def worded(text: Any) -> Any:
    """An author's text, in the language that is spoken. Never data, or a learner's own label."""
    return translated(text) if isinstance(text, str) else text


def left_out(count: int) -> list[str]:
    return [say("Left out as NaN or infinite: {count:,}.", count=count)] if count else []


def view(kind: str, title: Any, right: Any = None, note: str = "", **fields: Any) -> View:
    """`right` says whether the learner's values in it are the reference's."""
    verdict = None if right is None else bool(right)
    notes = [*fields.pop("notes", ()), *filter(None, [worded(note)])]
    return {"kind": kind, "title": label(worded(title)), "right": verdict, "notes": notes, **fields}
