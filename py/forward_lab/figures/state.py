"""Reads a figure's settings, which may come from a link."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.words import say_count

T = TypeVar("T")
MAX_ROWS = 10_000


def one_of(state: dict[str, Any], key: str, options: Sequence[T]) -> T:
    """The setting if it is among `options`, and otherwise the first of them."""
    return next((option for option in options if option == state.get(key)), options[0])


def number(state: dict[str, Any], key: str, default: float, low: float, high: float) -> float:
    value = state.get(key)
    return value if isinstance(value, int | float) and low <= value <= high else default


def input_rows(rows: Any, width: int) -> Array:
    wanted = say_count(
        width,
        "The inputs must be a list of rows with {count} finite number each.",
        "The inputs must be a list of rows with {count} finite numbers each.",
    )
    try:
        X = np.array(rows, dtype=float)
    except (ValueError, TypeError, OverflowError) as error:
        raise ValueError(wanted) from error
    if not np.isfinite(X).all():
        raise ValueError(wanted)
    if X.ndim != 2 or X.shape[1] != width:
        raise ValueError(
            say_count(
                width,
                "The inputs must be a list of rows with {count} finite number each, but their "
                "shape is {shape}.",
                "The inputs must be a list of rows with {count} finite numbers each, but their "
                "shape is {shape}.",
                shape=X.shape,
            )
        )
    if len(X) > MAX_ROWS:
        raise ValueError(
            say_count(
                len(X),
                "There is {count:,} input row, and the limit is {most:,}.",
                "There are {count:,} input rows, and the limit is {most:,}.",
                most=MAX_ROWS,
            )
        )
    return X
