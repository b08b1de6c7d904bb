"""The stages of any computation: the solution's named values, and the learner's beside them."""

import math
from typing import Any

import numpy as np

from forward_lab.figures.state import number
from forward_lab.figures.theirs import compiled, why_it_stopped
from forward_lab.tutor.grading.case import Array, Case
from forward_lab.tutor.grading.grade import attempt
from forward_lab.tutor.grading.network import as_grid
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.tracing.stages import Stage, stages_of
from forward_lab.tutor.tracing.trace import Trace

MAX_STAGES = 8
MAX_SIDE = 16


def failing_case(task: Task, source: str, cases: list[Case], state: dict[str, Any]) -> Case | None:
    """The one that the verdict shows, if it is among these, or else the first."""
    shown = [case for at, case in enumerate(task.cases) if at == state.get("failing")]
    cases = sorted(cases, key=lambda case: case not in shown)
    learner = task.learner()
    learner.load(compiled(source))
    return next((case for case in cases if attempt(task, learner, case).problem), None)


def _window(shape: tuple[int, ...], wrong: Array | None) -> tuple[int | slice, ...]:
    """A large array is cut to a corner of one matrix, or to the part where it first differs."""
    if not shape or max(math.prod(shape[:-1]), shape[-1]) <= MAX_SIDE:
        return ()
    first = (
        np.argwhere(wrong)[0].tolist() if wrong is not None and wrong.any() else [0] * len(shape)
    )
    window = first[:-2]
    for at, side in zip(first[-2:], shape[-2:], strict=True):
        start = min(at, side - MAX_SIDE) if at >= MAX_SIDE else 0
        window.append(slice(start, min(start + MAX_SIDE, side)))
    return tuple(window)


def _values(array: Array, wrong: Array | None) -> dict[str, Any]:
    """`part` is the index of what is shown, as NumPy writes it, unless that is everything."""
    window = _window(array.shape, wrong)
    axes = (f"{at.start}:{at.stop}" if isinstance(at, slice) else str(at) for at in window)
    return {
        "shape": array.shape,
        "cells": as_grid(array[window]),
        "wrong": None if wrong is None else as_grid(wrong[window]),
        "part": f"[{', '.join(axes)}]" if window else None,
    }


def _view(stage: Stage, case: Case) -> dict[str, Any]:
    right = stage.right(case)
    fits = stage.yours is not None and stage.yours.shape == stage.expected.shape
    wrong = ~right if fits and right is not None else None
    view = _values(stage.expected, wrong) | {"name": stage.name, "wrong": None}
    view["loopGoesOn"] = stage.last_turn_shown
    if stage.yours is not None and right is not None:
        yours = (
            _values(as_grid(stage.yours).T, None)
            if stage.transposed
            else _values(stage.yours, wrong)
        )
        view["yours"] = yours | {
            "right": bool(right.all()),
            "transposed": stage.transposed,
            "span": stage.site.span if stage.site else None,
        }
    return view


def _those_that_matter(views: list[dict[str, Any]], first: int | None) -> list[dict[str, Any]]:
    """Of too many, the last, and those that lead up to the first difference."""
    end = len(views) - 1 if first is None else max(first + 2, MAX_STAGES - 1)
    return [
        view for at, view in enumerate(views) if end - MAX_STAGES < at < end or view is views[-1]
    ]


def draw(task: Task, source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    usable = [case for case in task.cases if not case.check]
    if not usable:
        return {"stages": [], "cases": []}
    failing = failing_case(task, source, usable, state) if source else None
    chosen = task.cases[int(number(state, "case", 0, 0, len(task.cases) - 1))]
    case = chosen if "case" in state and chosen in usable else failing or usable[0]
    trace = Trace(task, source, case) if source else None
    views = [_view(stage, case) for stage in stages_of(task, case, trace)]
    differing = (
        at for at, view in enumerate(views) if not view.get("yours", {}).get("right", True)
    )
    if (first := next(differing, None)) is not None:
        views[first]["first"] = True
    firsts = {each.function: each for each in reversed(usable)}.values()
    listed = {case, failing, *task.examples, *firsts}
    error = trace.attempt.error if trace else None
    return {
        "case": task.cases.index(case),
        "cases": [{"index": task.cases.index(c), "name": c.name} for c in usable if c in listed],
        "stages": _those_that_matter(views, first),
        "count": len(views),
        "ran": bool(trace),
        "passes": bool(trace and not trace.attempt.problem),
        "problem": why_it_stopped(error) if error else None,
    }
