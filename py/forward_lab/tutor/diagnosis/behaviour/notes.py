"""Remarks on an answer that passes."""

import re
import sys
from collections.abc import Callable
from functools import lru_cache, partial
from types import FrameType
from typing import Any

import numpy as np

from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.redrawing import arrays_in
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.running.learner import Learner, error_line
from forward_lab.tutor.running.limits import FILENAME
from forward_lab.tutor.tracing.probes import is_ordinary, obscurity, scaled, squared
from forward_lab.tutor.values import copy_of
from forward_lab.tutor.words import say

UNVECTORISED = (
    "Your code loops over the data in Python. That is right, but slow on large batches: one "
    "NumPy operation on whole arrays (vectorised code) does the same work many times faster."
)
UNSTABLE = (
    "Line {line} overflows when the sums are large: `np.exp` gives infinity above about "
    "709. That is fine here, but real code keeps the exponent at or below 0 to be numerically "
    "stable."
)


def _lines_run(call: Callable[[], Any], filename: str) -> int:
    count = 0

    def on_line(frame: FrameType, _event: str, _value: Any) -> Any:
        nonlocal count
        count += frame.f_code.co_filename == filename
        return on_line if frame.f_code.co_filename == filename else None

    tracer = sys.gettrace()
    sys.settrace(on_line)
    try:
        call()
    finally:
        sys.settrace(tracer)
    return count


@lru_cache(maxsize=32)
def _two_sizes(task: Task, case: Case) -> list[Case]:
    """Calls that differ in size alone, for which the solution does the same work in Python."""
    other = squared(task, case)
    if not other or all(array.ndim < 2 for array in arrays_in(case.args)):
        return []
    lines = {_lines_run(partial(task.solve, each), "<solution.py>") for each in (case, other)}
    return [case, other] if len(lines) == 1 else []


def _loops_over_data(task: Task, learner: Learner, case: Case) -> bool:
    def lines(each: Case) -> int:
        return _lines_run(lambda: task.call(learner.module, each, copy_of(each.args)), FILENAME)

    counts = (
        learner.attempt(lambda: set(map(lines, pair))).value
        if (pair := _two_sizes(task, case))
        else None
    )
    return len(counts or ()) > 1


def _overflow_line(task: Task, learner: Learner, case: Case) -> int | None:
    def overflow(module: Any, large: Case) -> None:
        with np.errstate(over="raise"):
            task.call(module, large, copy_of(large.args))

    for large in filter(None, (scaled(task, case, factor) for factor in (1e4, -1e4))):
        error = learner.attempt(partial(overflow, learner.module, large)).error
        if isinstance(error, FloatingPointError) and "exp" in str(error):
            try:
                overflow(task.solution, large)
            except FloatingPointError:
                return None
            return error_line(error)
    return None


def notes_for(task: Task, source: str, learner: Learner) -> list[str]:
    loops = re.search(r"\b(for|while)\b", source)
    exponentiates = "exp" in source and not task.config.get("stability")
    if not task.solution_source or not (loops or exponentiates):
        return []
    cases = [case for case in task.cases if not case.check and is_ordinary(task, case)]
    firsts = {
        case.function: case for case in sorted(cases, key=partial(obscurity, task), reverse=True)
    }
    notes = []
    for case in firsts.values():
        if loops and _loops_over_data(task, learner, case):
            notes.append(say(UNVECTORISED))
        if exponentiates and (line := _overflow_line(task, learner, case)):
            notes.append(say(UNSTABLE, line=line))
    return list(dict.fromkeys(notes))
