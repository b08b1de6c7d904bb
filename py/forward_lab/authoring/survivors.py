"""Proves an exercise's cases: the wrong variants of its solution that none of them catches."""

import time
from collections.abc import Callable, Iterator
from difflib import ndiff
from typing import Any, NamedTuple

import numpy as np

from forward_lab.tutor.diagnosis.changes import edits_of
from forward_lab.tutor.diagnosis.changes.code import Code, Edit, Layout, layout_of
from forward_lab.tutor.diagnosis.changes.rewriting import rewritten
from forward_lab.tutor.diagnosis.changes.trials import Budget, Trials
from forward_lab.tutor.diagnosis.search import slip_rarity
from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.compare import mismatch
from forward_lab.tutor.grading.grade import judge
from forward_lab.tutor.grading.redrawing import arrays_in, redrawn
from forward_lab.tutor.grading.showing import call_text
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.tracing.probes import is_demanding, is_ordinary, scaled, squared
from forward_lab.tutor.tracing.trace import Trace, learner_for
from forward_lab.tutor.values import count_numbers

SECONDS = 20
MAX_INPUTS = 12  # cases of one function from which other inputs are drawn
CLEARLY = 1000  # times the tolerance, so that rounding is never taken for a difference


class Survivor(NamedTuple):
    line: int  # in solution.py
    change: str  # the lines that differ, as a diff
    call: str  # an input that would catch it


class Gaps(NamedTuple):
    survivors: list[Survivor]
    tried: int
    variants: int  # more than were tried, if the time ran out


def variants_of(task: Task, source: str) -> list[tuple[int, Edit]]:
    """The wrong variants of some right code, each with its line. The commonest come first."""
    found: dict[Any, tuple[int, Edit]] = {}
    reached: set[int] = set()
    for case in (each for each in task.cases if not is_demanding(each)):
        if (code := Code(Trace(task, source, case))).reached - reached:
            reached |= code.reached
            for edit in (each for each in edits_of(code) if each.spoils):
                found.setdefault(
                    edit.splices, (code.line(code.around(edit.node, code.PLACED)), edit)
                )
    return sorted(found.values(), key=lambda each: slip_rarity(each[1]) * each[1].mends)


def _inputs(task: Task, cases: list[Case]) -> Iterator[Case]:
    small = [case for case in cases if not (case.check or is_demanding(case))][:MAX_INPUTS]
    for seed, case in enumerate(small):
        if probe := redrawn(task, case, seed):
            factors = (
                (-1, 10, 0.01) if is_ordinary(task, case) else (-1,)
            )  # within the task's range
            others = (scaled(task, probe, factor) for factor in factors)
            yield from filter(None, [probe, *others, squared(task, case)])


def _differs(task: Task, trials: Trials, edit: Edit, case: Case, expected: Any) -> bool:
    (value, error), _ = trials.call(edit.splices, case)
    overflows = any(a.dtype.kind == "f" and not np.isfinite(a).all() for a in arrays_in(value))
    if overflows and not task.config.get("stability"):
        return False
    relative, absolute, extra_keys = case.rules
    rules = type(case.rules)(relative * CLEARLY, absolute * CLEARLY, extra_keys)
    return bool(error or mismatch(value, expected, rules))


def _diff(source: str, layout: Layout, edit: Edit) -> str:
    lines = ndiff(source.splitlines(), rewritten(source, layout, edit.splices).splitlines())
    return "\n".join(f"{line[0]} {line[1:].strip()}" for line in lines if line[0] in "+-")


def survivors(task: Task, progress: Callable[[int, int], None] | None = None) -> Gaps:
    """It stops after `SECONDS`. `progress` is told how many have been tried, of how many."""
    deadline, source = time.monotonic() + SECONDS, task.solution_source
    cases = sorted(task.cases, key=lambda case: (is_demanding(case), count_numbers(case.args)))
    functions = dict.fromkeys(case.function for case in cases)
    drawn = (_inputs(task, [case for case in cases if case.function == f]) for f in functions)
    inputs = ((probe, task.solve(probe)) for probes in drawn for probe in probes)
    known: list[tuple[Case, Any]] = []
    found: dict[int, Survivor] = {}

    def caught(edit: Edit) -> bool:
        for at, case in enumerate(cases):
            judged = judge(task, case, *trials.call(edit.splices, case))
            if judged.problem or judged.changed or time.monotonic() > deadline:
                cases.insert(0, cases.pop(at))  # it is likely to catch the next one too
                return True
        return False

    def other_inputs() -> Iterator[tuple[Case, Any]]:
        yield from list(known)
        while time.monotonic() < deadline and (each := next(inputs, None)):
            known.append(each)
            yield each

    def search() -> int:
        for tried, (line, edit) in enumerate(variants):
            if time.monotonic() > deadline:
                return tried
            if progress:
                progress(tried, len(variants))
            if line not in found and not caught(edit):
                differing = (c for c, e in other_inputs() if _differs(task, trials, edit, c, e))
                if case := next(differing, None):
                    found[line] = Survivor(line, _diff(source, layout, edit), call_text(task, case))
        return len(variants)

    with np.errstate(all="ignore"):
        variants, layout = variants_of(task, source), layout_of(source)
        trials = Trials(task, layout, learner_for(task, source), Budget(0))
        tried = trials.isolated(search)
    return Gaps(sorted(found.values()), tried, len(variants))
