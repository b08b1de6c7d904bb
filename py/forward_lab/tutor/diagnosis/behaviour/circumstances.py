"""Causes proved by experiment: the same code passes when one circumstance is changed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from forward_lab.tutor.diagnosis.changes.code import EMPTY
from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.compare import mismatch
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.running.learner import error_line
from forward_lab.tutor.tracing.instrument import Site
from forward_lab.tutor.tracing.recorder import Event
from forward_lab.tutor.tracing.trace import Trace
from forward_lab.tutor.values import as_arrays, map_leaves
from forward_lab.tutor.words import listed

Tracer = Callable[..., Trace]  # traces the learner's code on a case
REDRAWS = 12  # two draws of a small mask are often the same


def first_difference(trace: Trace, other: Trace) -> Event | None:
    """The first event of `trace` that `other` does not have."""
    for mine, theirs in zip(trace.events, other.events, strict=False):
        if mine.site is not theirs.site:
            return trace.events[mine.index - 1]
        if mine.site.printed or (mine.value is None and theirs.value is None):
            continue
        if mine.value is None or theirs.value is None:
            return mine
        if not np.array_equal(mine.value, theirs.value, equal_nan=True):
            return mine
    return None


def _parting(trace: Trace, other: Trace) -> Site | int | None:
    """Where two calls first differ, which may be that one of them raises."""
    event, error = first_difference(trace, other), trace.attempt.error
    if event:
        return event.site
    return (trace.failing_site(error) or error_line(error)) if error else None


def _in_arrays(case: Case) -> dict[str, Any] | None:
    """None where rows of different lengths can only be lists."""
    try:
        return dict(as_arrays(case.args))
    except ValueError:
        return None


def needs_arrays(trace: Trace, traced: Tracer) -> Finding | None:
    """The code goes further with arrays than with the same numbers in lists."""
    failing = trace.failing_site(trace.attempt.error) if trace.attempt.error else None
    if not trace.case.lists or (failing and failing.callee == "ndarray"):  # it tried to convert
        return None
    if (args := _in_arrays(trace.case)) is None:
        return None
    with_arrays = traced(replace(trace.case, args=args, lists=False))
    # An array also gets past a division by 0, which is no less a mistake.
    stops = trace.attempt.error and not isinstance(trace.attempt.error, ArithmeticError)
    stops_sooner = stops and len(with_arrays.events) > len(trace.events)
    where = _parting(trace, with_arrays)
    if not where or (with_arrays.attempt.problem and not stops_sooner):
        return None
    return Finding(
        "lists-not-converted",
        "Line {line} treats a plain list as if it were a NumPy array",
        "The arguments may be plain lists. A list has no `@`, `.T` or `.shape`, and `+` joins two "
        "lists end to end, so it has to become an array first.",
        where,
    )


def needs_floats(trace: Trace, traced: Tracer) -> Finding | None:
    def to_float(leaf: Any) -> Any:
        is_numbers = isinstance(leaf, np.ndarray) and leaf.dtype.kind in "biuf"
        return leaf.astype(float) if is_numbers else leaf

    if not trace.attempt.error or "cast" not in str(trace.attempt.error).lower():
        return None
    if (args := _in_arrays(trace.case)) is None:
        return None
    with_floats = traced(replace(trace.case, args=map_leaves(args, to_float), lists=False))
    if with_floats.attempt.problem or not (where := _parting(trace, with_floats)):
        return None
    return Finding(
        "integer-in-place",
        "Line {line} works when the arguments are floats, but not when they are whole numbers",
        "An array made from integers holds integers, and a step in place cannot change its dtype.",
        where,
    )


def randomness(trace: Trace, traced: Tracer) -> Finding | None:
    by_driver = callable(trace.case.function)  # its objects may rightly start from random weights
    if trace.case.check or not any("rand" in site.text for site in trace.sites):
        return None
    for _ in range(REDRAWS):
        again = traced(trace.case)
        raised = trace.attempt.error or again.attempt.error
        if raised or mismatch(trace.result, again.result):
            break
    else:
        return None
    if (by_driver and raised) or not (event := first_difference(trace, again)):
        return None
    draw = event.origin
    lines = {
        e.site.line for e in trace.events if getattr(e.site.function, "name", "") == "__init__"
    }
    if by_driver and {draw.site.line, *(line for line, _ in draw.path)} & lines:
        return None
    return Finding(
        "random-result",
        "Line {line} gives other numbers each time that the same call is made",
        "Here the same arguments must always give the same answer. Work with the values that are "
        "passed in, and take any randomness from them too.",
        draw.path[-1][0] if draw.path else draw.site,  # a helper may be meant to draw
    )


def kept_state(task: Task, fresh: Trace, traced: Tracer) -> Finding | None:
    """The case passes as a first call, but not after others."""
    earlier: list[Case] = task.cases[: task.cases.index(fresh.case)]
    calls = (traced(fresh.case, after=history) for history in (earlier[:1], [fresh.case], earlier))
    if not (later := next((each for each in calls if each.attempt.problem), None)):
        return None
    repeats = not first_difference(fresh, traced(fresh.case))  # random draws always differ
    where = _parting(later, fresh) if repeats else None
    what = "Line {line} depends on what an earlier call left behind"
    made = (e for e in later.setup if e.site.text in EMPTY and len(e.raw))
    if not where and (filled := next(made, None)):
        where = filled.site
        what = "Line {line} makes one list or collection, which all calls then share"
    return Finding(
        "global-state",
        what if where else "Your code depends on what an earlier call left behind",
        "This call is right when it comes first, and wrong after another. A global variable, a "
        "class attribute and a default argument are each made only once.",
        where,
    )


def changed_argument(case: Case, traced: Tracer) -> Finding:
    trace = traced(case, watch=True)
    changed = trace.attempt.changed
    id, why = "mutates-input", (
        "The caller goes on using its arguments, so they must come back as they were. `+=`, "
        "`append` and assigning to an entry all change the original, and giving an array a second "
        "name makes no copy."
    )  # fmt: skip
    what = "Line {line} changes an argument in place, and the call ends with {names} changed"
    if case.restored and set(changed) <= set(case.restored):
        id = "not-restored"
        why = "You may change it while you work, but it has to end as it began."
    if not (changed and trace.mutator):
        what = "Your code leaves the caller's arguments changed"
    return Finding(id, what, why, trace.mutator, {"names": listed(changed)})


def circumstances(evidence: Evidence, trace: Trace) -> Iterator[Finding | None]:
    traced, mutation = evidence.new_trace, evidence.grade.mutation
    if not trace.attempt.problem:  # it failed among the other tests, but passes by itself
        found = None
        if evidence.grade.failures or not mutation:
            found = randomness(trace, traced) or kept_state(evidence.task, trace, traced)
        if not found and mutation:
            evidence.shown, found = mutation, changed_argument(mutation.case, traced)
        yield found
        return
    yield needs_arrays(trace, traced) or needs_floats(trace, traced)
    yield randomness(trace, traced)
    if trace.attempt.changed:
        yield changed_argument(trace.case, traced)
