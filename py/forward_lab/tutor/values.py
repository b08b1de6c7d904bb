"""Copying, converting and printing the values that pass through a learner's code."""

import copy
import math
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np

from forward_lab.tutor.words import say

Array = np.ndarray[Any, np.dtype[Any]]

MAX_TEXT = 600


def map_leaves(value: Any, change: Callable[[Any], Any]) -> Any:
    """Rebuild nested dicts, tuples and lists. A grid of numbers counts as one leaf."""
    if type(value) is dict:
        return {key: map_leaves(item, change) for key, item in value.items()}
    if type(value) is tuple or (type(value) is list and not is_number_list(value)):
        return type(value)(map_leaves(item, change) for item in value)
    return change(value)


def leaves_of(value: Any) -> list[Any]:
    leaves: list[Any] = []
    map_leaves(value, leaves.append)
    return leaves


def is_number_list(value: Any) -> bool:
    if type(value) is not list or not value:
        return False
    return all(isinstance(item, int | float) or is_number_list(item) for item in value)


def _is_random_generator(value: Any) -> bool:
    """Told by its module's name, as a start does not load these."""
    return f"{type(value).__module__}.".startswith(("random.", "numpy.random."))


def copy_of(value: Any) -> Any:
    # "K" keeps an array's order in memory, so that a transpose stays one.
    def copy_leaf(leaf: Any) -> Any:
        if isinstance(leaf, np.ndarray):
            return leaf.copy("K")
        if type(leaf) is list:
            return [copy_leaf(item) for item in leaf]
        # Each call draws the same numbers from a generator of its own.
        return copy.deepcopy(leaf) if _is_random_generator(leaf) else leaf

    return map_leaves(value, copy_leaf)


def as_arrays(value: Any) -> Any:
    return map_leaves(value, lambda leaf: np.array(leaf) if type(leaf) is list else leaf)


def transposed(value: Any) -> Any:
    """The same numbers, with each array stored as a transpose is."""
    return map_leaves(value, lambda leaf: leaf.copy("F") if isinstance(leaf, np.ndarray) else leaf)


def as_lists(value: Any) -> Any:
    return map_leaves(value, lambda leaf: leaf.tolist() if isinstance(leaf, np.ndarray) else leaf)


def count_numbers(value: Any) -> int:
    """A list's rows may differ in length, which `np.size` refuses."""
    return sum(
        sum(map(count_numbers, leaf)) if type(leaf) is list else np.size(leaf)
        for leaf in leaves_of(value)
    )


def numeric(value: Any) -> Array | None:
    """A float copy of a number, an array or a regular list of them. None for anything else."""
    if not isinstance(value, np.ndarray | np.generic | int | float | list | tuple):
        return None
    leaf: Any = value
    for _ in range(4):
        if type(leaf) in (list, tuple) and leaf:
            leaf = leaf[0]
    if not isinstance(leaf, np.ndarray | np.generic | int | float):
        return None  # converting other objects could run the learner's methods
    try:
        array = np.asarray(value)
        return array.astype(float) if array.dtype.kind in "biufO" and array.size else None
    except (ValueError, TypeError, OverflowError):
        return None


def plain(value: Any) -> Any:
    """Data that JSON can carry, with NaN and infinity spelt out."""
    if isinstance(value, np.ndarray | np.generic):
        finite = value.dtype.kind != "f" or np.isfinite(value).all()
        return value.tolist() if finite else plain(value.tolist())
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    return value


def show(value: Any, digits: int = 6, decimals: int | None = None) -> str:
    """A value as a learner would type it, cut short when it is long."""
    if decimals is not None:
        value = map_leaves(
            value,
            lambda leaf: np.round(leaf, decimals) if isinstance(leaf, np.ndarray | float) else leaf,
        )
    text = _show(value, digits, depth=0)
    return text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + "…"


def _show(value: Any, digits: int, depth: int) -> str:
    if depth > 6:
        return "…"
    if isinstance(value, np.ndarray):
        if value.size > 48:
            return f"<{say('array of shape {shape}', shape=value.shape)}>"
        return f"np.array({_show(value.tolist(), digits, depth)})"
    if isinstance(value, float | np.floating):
        text = f"{value + 0.0:.{digits}g}"
        return text + ".0" if text.lstrip("-").isdigit() else text
    if isinstance(value, list | tuple):
        items = ", ".join(_show(item, digits, depth + 1) for item in value[:24])
        items += ", …" * (len(value) > 24)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        pairs = list(value.items())[:24]
        return "{" + ", ".join(f"{k!r}: {_show(v, digits, depth + 1)}" for k, v in pairs) + "}"
    if isinstance(value, np.generic):
        return repr(value.item())
    if value is None or type(value) in (str, bool) or (type(value) is int and abs(value) < 10**99):
        return repr(value)
    if isinstance(value, FunctionType):
        return f"<function {value.__name__.strip('<>')}>"
    return f"<{type(value).__name__}>"  # its repr is the learner's code, which may not end


def describe(value: Any) -> str:
    """What kind of thing a value is. It fills one blank of a sentence."""
    if isinstance(value, np.ndarray) and value.ndim:
        return say("an array of shape {shape}", shape=value.shape)
    if isinstance(value, tuple | list | dict):
        return say("a `{kind}` of length {length}", kind=type(value).__name__, length=len(value))
    if isinstance(value, int | float | np.generic | np.ndarray):
        return say("a single number")
    return "`None`" if value is None else say("a `{kind}`", kind=type(value).__name__)


class NoPictureError(Exception):
    """Why the learner's code gives a figure nothing to draw."""


def shaped(value: Any, shape: tuple[int, ...]) -> Array:
    """A learner's result as floats, if it has that shape."""
    array = numeric(value)
    if array is None or array.shape != shape:
        why = "Your code gives {value}, not an array of shape {shape}."
        raise NoPictureError(say(why, value=describe(value), shape=shape).replace("`", ""))
    return np.asarray(array)
