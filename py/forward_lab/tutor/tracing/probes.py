"""Cases with other numbers. Without coincidences, equal values mean equal operations."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from forward_lab.tutor.grading.case import Array, Case, Numbers
from forward_lab.tutor.grading.network import as_grid
from forward_lab.tutor.grading.redrawing import (
    accepted,
    arrays_in,
    is_measured,
    redrawn,
    with_arrays,
)
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.tracing.alignment import solution_trace
from forward_lab.tutor.values import count_numbers, leaves_of

UNUSUAL = 5  # times the usual size; such numbers switch whole layers off, or overflow
LARGE = 400  # numbers in one case
LONG = 200  # entries along an axis, or steps
SQUARE = 3
MAX_DRAWS = 6


@lru_cache(maxsize=1024)
def magnitude(case: Case) -> float:
    """The size of its largest measured number, or 0 when it has none."""
    measured = (abs(array) for array in arrays_in(case.args) if is_measured(array))
    return max((float(array[np.isfinite(array)].max(initial=0)) for array in measured), default=0)


@lru_cache(maxsize=1024)
def is_ordinary(task: Task, case: Case) -> bool:
    """Not one of the cases for lists, whole numbers, or very large or small ones."""
    sizes = sorted(magnitude(each) for each in task.cases if each.function == case.function)
    usual = sizes[len(sizes) // 2]
    in_range = not usual or usual / (2 * UNUSUAL) < magnitude(case) < usual * UNUSUAL
    return in_range and (not case.lists or all(each.lists for each in task.cases))


def _has_plain_types(case: Case) -> bool:
    arrays = arrays_in(case.args)
    return case.lists or (bool(arrays) and all(each.dtype.kind == "i" for each in arrays))


@lru_cache(maxsize=1024)
def is_about_types(task: Task, case: Case) -> bool:
    """One of a few cases with lists, or with nothing but whole numbers."""
    alike = [_has_plain_types(each) for each in task.cases if each.function == case.function]
    return _has_plain_types(case) and 2 * sum(alike) <= len(alike)


def is_demanding(case: Case) -> bool:
    """One of the cases for a long axis, a long run or a transpose."""
    counts = (value for value in case.args.values() if type(value) is int)
    return any(count > LONG for count in counts) or any(
        max(array.shape, default=0) > LONG or array.flags.fnc for array in arrays_in(case.args)
    )


def settings(case: Case) -> list[Any]:
    """What chooses a branch: calls with the same settings take the same path."""
    leaves = [*case.args, *leaves_of(case.args)]
    return [case.function, *(leaf for leaf in leaves if isinstance(leaf, str | bool | None))]


@lru_cache(maxsize=1024)
def obscurity(task: Task, case: Case) -> tuple[float, ...]:
    """Orders cases by how much a trace of them can tell, the most telling first."""
    arrays = arrays_in(case.args)
    lengths = [length for array in arrays for length in array.shape] or [1]
    size = sum(array.size for array in arrays)
    whole = sum(not is_measured(array) or (array % 1 == 0).all() for array in arrays)
    narrow = (lengths.count(1) + lengths.count(2) / 8) / len(lengths)
    narrow += 0.15 / len(set(lengths))  # among equal sizes, a transpose can hide
    hidden = whole / (len(arrays) or 1) + 2 * narrow + size / LARGE
    return case.lists, not is_ordinary(task, case), size > LARGE, hidden


def most_varied(task: Task, cases: list[Case]) -> list[Case]:
    """The most telling first, but none before those with other counts or another largest array."""
    first: dict[Any, Case] = {}
    ordered = sorted(cases, key=lambda case: obscurity(task, case))
    for case in ordered:
        counts = (value for value in case.args.values() if type(value) is int)
        largest = max(((each.size, each.shape) for each in arrays_in(case.args)), default=())
        first.setdefault((*counts, largest), case)
    return list(dict.fromkeys([*first.values(), *ordered]))


def scaled(task: Task, case: Case, factor: float) -> Case | None:
    """Only arrays with both signs are known to have no bounds."""

    def scale(array: Array) -> Array:
        return array * factor if is_measured(array) and array.min() < 0 < array.max() else array

    return None if hasattr(task.hooks, "probe") else accepted(task, with_arrays(case, scale))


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
        if is_measured(array) and array.min() < 0:
            return numbers.floats(*shape, scale=abs(array).max())
        resized = np.resize(array, shape)
        return resized % SQUARE if array.dtype.kind in "iu" and array.min() >= 0 else resized

    probe = None
    for _ in range(MAX_DRAWS):
        drawn = accepted(task, with_arrays(case, square))
        probe = drawn and redrawn(task, drawn)
        if not probe or _is_lively(task, probe):
            break
    return probe


def _cropped(task: Task, case: Case, length: int) -> Case | None:
    def crop(array: Array) -> Array:
        return array[tuple(slice(each - (each == length)) for each in array.shape)]

    return accepted(task, with_arrays(case, crop))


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
        accepted(task, replace(base, args=base.args | {n: base.args[n] + 1})) for n in counts
    ]
    return [each for each in (base, *others) if each and count_numbers(task.solve(each))]
