"""Cases with other numbers. Without coincidences, equal values mean equal operations."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from forward_lab.tutor.grading.case import Array, Case, Numbers
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.tracing.alignment import solution_trace
from forward_lab.tutor.tracing.network import as_grid
from forward_lab.tutor.values import as_arrays, count_numbers, map_leaves

DISTURBANCE = 0.15
UNUSUAL = 5  # times the usual size; such numbers switch whole layers off, or overflow
LARGE = 400  # numbers in one case
LONG = 200  # entries along an axis, or steps
SQUARE = 3
MAX_DRAWS = 6


def arrays_in(value: Any) -> list[Array]:
    leaves: list[Any] = []
    map_leaves(value, leaves.append)
    return [leaf for leaf in leaves if isinstance(leaf, np.ndarray) and leaf.size]


def _is_measured(array: Array) -> bool:
    """Labels, masks and one-hot rows mean something else once they are disturbed."""
    return array.dtype.kind == "f" and not ((array == 0) | (array == 1)).all()


@lru_cache(maxsize=1024)
def magnitude(case: Case) -> float:
    """The size of its largest measured number, or 0 when it has none."""
    measured = (abs(array) for array in arrays_in(case.args) if _is_measured(array))
    return max((float(array[np.isfinite(array)].max(initial=0)) for array in measured), default=0)


@lru_cache(maxsize=1024)
def is_ordinary(task: Task, case: Case) -> bool:
    """Not one of the cases for lists, whole numbers, or very large or small ones."""
    sizes = sorted(magnitude(each) for each in task.cases if each.function == case.function)
    usual = sizes[len(sizes) // 2]
    in_range = not usual or usual / (2 * UNUSUAL) < magnitude(case) < usual * UNUSUAL
    return in_range and (not case.lists or all(each.lists for each in task.cases))


def is_demanding(case: Case) -> bool:
    """One of the cases for a long axis, a long run or a transpose."""
    counts = (value for value in case.args.values() if type(value) is int)
    return any(count > LONG for count in counts) or any(
        max(array.shape, default=0) > LONG or array.flags.fnc for array in arrays_in(case.args)
    )


def settings(case: Case) -> list[Any]:
    """What chooses a branch: calls with the same settings take the same path."""
    leaves: list[Any] = list(case.args)
    map_leaves(case.args, leaves.append)
    return [case.function, *(leaf for leaf in leaves if isinstance(leaf, str | bool | None))]


@lru_cache(maxsize=1024)
def obscurity(task: Task, case: Case) -> tuple[float, ...]:
    """Orders cases by how much a trace of them can tell, the most telling first."""
    arrays = arrays_in(case.args)
    lengths = [length for array in arrays for length in array.shape] or [1]
    size = sum(array.size for array in arrays)
    whole = sum(not _is_measured(array) or (array % 1 == 0).all() for array in arrays)
    narrow = (lengths.count(1) + lengths.count(2) / 8) / len(lengths)
    narrow += 0.15 / len(set(lengths))  # among equal sizes, a transpose can hide
    hidden = whole / (len(arrays) or 1) + 2 * narrow + size / LARGE
    return case.lists, not is_ordinary(task, case), size > LARGE, hidden


def _disturbed(array: Array, numbers: Numbers) -> Array:
    """Signs and zeros stay, and so do order, symmetry and shares that add up to 1."""
    if not _is_measured(array):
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


def _with_arrays(case: Case, change: Callable[[Array], Array]) -> Case:
    def leaf(value: Any) -> Any:
        return change(value) if isinstance(value, np.ndarray) and value.ndim else value

    return replace(case, args=map_leaves(case.args, leaf))


def _accepted(task: Task, probe: Case) -> Case | None:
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
        return _accepted(task, replace(case, args=as_arrays(args), lists=False))
    return _accepted(task, _with_arrays(case, lambda array: _disturbed(array, numbers)))


def scaled(task: Task, case: Case, factor: float) -> Case | None:
    """Only arrays with both signs are known to have no bounds."""

    def scale(array: Array) -> Array:
        return array * factor if _is_measured(array) and array.min() < 0 < array.max() else array

    return None if hasattr(task.hooks, "probe") else _accepted(task, _with_arrays(case, scale))


def _is_lively(task: Task, probe: Case) -> bool:
    """Whether every row and column of the solution's values holds something, and not all do."""
    solution = solution_trace(task, probe)
    values = [e.value for e in (solution.events if solution else []) if e.site.target]
    grids = [as_grid(value) for value in values if value is not None and value.size > SQUARE]
    full = all(grid.any(axis=0).all() and grid.any(axis=1).all() for grid in grids)
    return full and all(grid.min() <= 0 or grid.max() <= 1 for grid in grids)


@lru_cache(maxsize=64)
def squared(task: Task, case: Case) -> Case | None:
    """With every axis of one length, a wrong shape raises nothing, so the values can tell."""
    numbers = Numbers(0)

    def square(array: Array) -> Array:
        batch = [1] * (array.ndim - 2)
        shape = batch + [1 if length == 1 else SQUARE for length in array.shape[-2:]]
        if _is_measured(array) and array.min() < 0:
            return numbers.floats(*shape, scale=abs(array).max())
        resized = np.resize(array, shape)
        return resized % SQUARE if array.dtype.kind in "iu" and array.min() >= 0 else resized

    probe = None
    for _ in range(MAX_DRAWS):
        drawn = _accepted(task, _with_arrays(case, square))
        probe = drawn and redrawn(task, drawn)
        if not probe or _is_lively(task, probe):
            break
    return probe


def _cropped(task: Task, case: Case, length: int) -> Case | None:
    def crop(array: Array) -> Array:
        return array[tuple(slice(each - (each == length)) for each in array.shape)]

    return _accepted(task, _with_arrays(case, crop))


@lru_cache(maxsize=32)
def further_cases(task: Task, case: Case) -> list[Case]:
    """Other sizes and counts, which show up a change that fits the tests only by chance."""
    base = redrawn(task, case, seed=1) if task.solution_source and not case.check else None
    if not base or hasattr(task.hooks, "probe"):
        return [base] if base else []
    arrays = arrays_in(base.args)
    positions = any(array.dtype.kind in "iu" for array in arrays)  # they may point past a new end
    lengths = [] if positions else sorted({n for array in arrays for n in array.shape if n > 2})
    counts = [name for name, value in base.args.items() if type(value) is int and value > 1]
    others = [scaled(task, base, -1), *(_cropped(task, base, length) for length in lengths[-2:])]
    others += [
        _accepted(task, replace(base, args=base.args | {n: base.args[n] + 1})) for n in counts
    ]
    return [each for each in (base, *others) if each and count_numbers(task.solve(each))]
