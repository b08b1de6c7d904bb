"""A case again, with other numbers of the same kind."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from forward_lab.tutor.grading.case import Array, Case, Numbers
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.values import as_arrays, as_lists, leaves_of, map_leaves

DISTURBANCE = 0.15


def arrays_in(value: Any) -> list[Array]:
    """Those that hold numbers."""
    arrays = (leaf for leaf in leaves_of(value) if isinstance(leaf, np.ndarray))
    return [array for array in arrays if array.size and array.dtype.kind in "biufc"]


def is_measured(array: Array) -> bool:
    """Labels, masks and one-hot rows mean something else once they are disturbed."""
    return array.dtype.kind == "f" and not ((array == 0) | (array == 1)).all()


def _disturbed(array: Array, numbers: Numbers) -> Array:
    """Signs and zeros stay, and so do order, symmetry and shares that add up to 1."""
    if not is_measured(array):
        return array
    new = array * (1 - abs(numbers.floats(*array.shape, scale=DISTURBANCE)))
    if array.ndim == 1 and (np.diff(array) >= 0).all():
        new = np.sort(new)
    if array.ndim == 2 and np.array_equal(array, array.T):
        new = (new + new.T) / 2
    for axis in range(array.ndim):
        if array.min() >= 0 and np.allclose(array.sum(axis), 1):
            new = new / new.sum(axis, keepdims=True)
    return new


def _nudged(value: Any, numbers: Numbers) -> Any:
    varies = type(value) is float and value not in (0, 1)
    return float(_disturbed(np.array([value]), numbers)[0]) if varies else value


def with_arrays(case: Case, change: Callable[[Array], Array]) -> Case:
    def leaf(value: Any) -> Any:
        return change(value) if isinstance(value, np.ndarray) and value.ndim else value

    return replace(case, args=map_leaves(case.args, leaf))


def accepted(task: Task, probe: Case) -> Case | None:
    """A solution may be written for the sizes and ranges of its own cases alone."""
    try:
        answers = arrays_in(task.solve(probe))
    except Exception:
        return None
    return None if any(a.dtype.kind == "f" and np.isnan(a).any() for a in answers) else probe


@lru_cache(maxsize=256)
def redrawn(task: Task, case: Case, seed: int = 0) -> Case | None:
    """The author's `probe` hook knows the constraints that the numbers alone do not show."""
    numbers = Numbers(seed)
    args = task.hooks.probe(case, numbers) if hasattr(task.hooks, "probe") else None
    if args is not None:
        return accepted(task, replace(case, args=(as_lists if case.lists else as_arrays)(args)))
    probe = with_arrays(case, lambda array: _disturbed(array, numbers))
    if callable(case.function):  # a driver's plain numbers are its inputs
        probe = replace(probe, args=map_leaves(probe.args, lambda leaf: _nudged(leaf, numbers)))
    return accepted(task, probe)
