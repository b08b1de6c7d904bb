"""The grading rules for one value: exact shapes, floats where floats are due, close numbers."""

from typing import Any, Literal

import numpy as np

from forward_lab.tutor.grading.case import Array, Rules
from forward_lab.tutor.values import is_number_list

ROUNDING = Rules()

Mismatch = Literal["type", "length", "shape", "value", "dtype"]


def _allowed_error(expected: Any, rules: Rules) -> Any:
    return rules.absolute + rules.relative * abs(expected)


def close(actual: Array, expected: Array, rules: Rules = ROUNDING) -> Array:
    """Entry by entry, for arrays of one shape. NaN is close to NaN."""
    with np.errstate(all="ignore"):
        near = np.abs(actual - expected) <= _allowed_error(expected, rules)
    if near.all() and not np.isinf(expected).any():
        return np.asarray(near)
    both_nan = np.isnan(actual) & np.isnan(expected)
    return np.asarray(np.where(np.isfinite(expected), near, both_nan | (actual == expected)))


def mismatch(actual: Any, expected: Any, rules: Rules = ROUNDING) -> Mismatch | None:
    """How `actual` falls short of `expected`, or None when it is right."""
    if isinstance(expected, tuple | list):
        if isinstance(actual, np.ndarray) and actual.ndim and _holds_numbers(expected):
            actual = actual.tolist()
        if not isinstance(actual, tuple | list):
            return "type"
        if len(actual) != len(expected):
            return "length"
        if _holds_numbers(expected) and any(isinstance(each, float) for each in actual):
            # A whole number among floats counts as one, as it would in an array.
            actual = [each + 0.0 if _is_whole(each) else each for each in actual]
        parts = (mismatch(a, e, rules) for a, e in zip(actual, expected, strict=True))
        return next(filter(None, parts), None)
    if isinstance(expected, dict):
        if not isinstance(actual, dict):
            return "type"
        if expected.keys() - actual.keys() or (
            len(actual) > len(expected) and not rules.extra_keys
        ):
            return "length"
        return mismatch([actual[key] for key in expected], list(expected.values()), rules)
    if _is_numeric(expected):
        return _numeric_mismatch(actual, np.asarray(expected), rules)
    if isinstance(expected, np.ndarray):
        return None if np.array_equal(actual, expected) else "value"
    return None if type(actual) is type(expected) and actual == expected else "value"


def _holds_numbers(expected: Any) -> bool:
    """A list such as the losses, which an array may stand in for."""
    return type(expected) is list and (not expected or is_number_list(expected))


def _is_whole(value: Any) -> bool:
    return type(value) is int and _is_numeric(value)


def _is_numeric(value: Any) -> bool:
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "biuf"
    return isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**63)


def _numeric_mismatch(actual: Any, expected: Array, rules: Rules) -> Mismatch | None:
    if not _is_numeric(actual):
        return "dtype" if isinstance(actual, np.ndarray) else "type"
    actual = np.asarray(actual)
    if actual.shape != expected.shape:
        return "shape"
    if actual.dtype == expected.dtype and actual.tobytes() == expected.tobytes():
        return None
    # A search compares thousands of wrong results, and one entry gives most of them away.
    own, wanted = (float(each.item(-1)) if each.size else 0 for each in (actual, expected))
    if abs(own - wanted) > _allowed_error(wanted, rules):
        return "value"
    if not close(actual.astype(float), expected.astype(float), rules).all():
        return "value"
    return "dtype" if expected.dtype.kind == "f" and actual.dtype.kind != "f" else None


def same_again(second: Any, first: Any, rules: Rules) -> bool:
    """Whether two of a learner's own results agree. Of objects, only the type is compared."""
    if type(second) is not type(first):
        return False
    if isinstance(first, dict):
        return second.keys() == first.keys() and all(
            same_again(second[key], first[key], rules) for key in first
        )
    if isinstance(first, tuple | list):
        return len(second) == len(first) and all(
            same_again(a, b, rules) for a, b in zip(second, first, strict=True)
        )
    return not (_is_numeric(first) or type(first) is str) or not mismatch(second, first, rules)


def unchanged(after: Any, before: Any) -> bool:
    """Whether an argument is exactly what was passed in."""
    if type(after) is not type(before):
        return False
    if isinstance(before, np.ndarray):
        same_form = after.shape == before.shape and after.dtype == before.dtype
        return same_form and after.tobytes() == before.tobytes()
    if isinstance(before, tuple | list):
        return len(after) == len(before) and all(map(unchanged, after, before))
    if isinstance(before, dict):
        return after.keys() == before.keys() and all(unchanged(after[k], before[k]) for k in before)
    if isinstance(before, int | float | str | set):
        return bool(after == before) or before != before  # NaN
    return True
