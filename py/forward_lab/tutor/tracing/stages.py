"""The solution's named values, each beside the value that plays its part in a learner's code."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from forward_lab.tutor.grading.case import Array, Case
from forward_lab.tutor.grading.compare import close
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.tracing.alignment import Alignment, is_telling, solution_trace
from forward_lab.tutor.tracing.instrument import Site
from forward_lab.tutor.tracing.recorder import Event
from forward_lab.tutor.tracing.trace import Match, Trace, same_values
from forward_lab.tutor.values import is_number_list, numeric

MAX_TURNS = 3  # of one line in a loop


class Stage(NamedTuple):
    name: str
    expected: Array
    yours: Array | None = None  # None where their code takes another way
    site: Site | None = None
    is_result: bool = False
    transposed: bool = False  # their code holds `yours` the other way round, and uses it rightly
    last_turn_shown: bool = False  # its loop goes on

    def right(self, case: Case) -> Array | None:
        """Entry by entry. A value of another shape is wrong as a whole."""
        if self.yours is None:
            return None
        fits = self.yours.shape == self.expected.shape
        return close(self.yours, self.expected, case.rules) if fits else np.zeros((), bool)


@lru_cache(maxsize=256)
def expected_for(task: Task, case: Case) -> Any:
    """Kept for probes too."""
    return task.expected(case)


def parts_of(task: Task, case: Case, value: Any) -> dict[str, Any]:
    """A result by the names of its parts. It has one, `result`, unless the solution's has more."""
    expected = expected_for(task, case)
    if isinstance(expected, dict):
        return {str(key): item for key, item in value.items()} if isinstance(value, dict) else {}
    if not isinstance(expected, tuple | list) or is_number_list(expected):
        return {"result": value}
    if not isinstance(value, tuple | list) or len(value) != len(expected):
        return {}
    names = task.returned_names(case) or _returned_names(task, case)
    if len(names) != len(value):
        names = [f"result[{index}]" for index in range(len(value))]
    parts: dict[str, Any] = {}
    for name, item, wanted in zip(names, value, expected, strict=True):
        nested = isinstance(wanted, dict) and isinstance(item, dict)
        parts |= {str(key): each for key, each in item.items()} if nested else {name: item}
    return parts


@lru_cache(maxsize=256)
def _returned_names(task: Task, case: Case) -> list[str]:
    first = next((each for each in task.cases if each.function == case.function), case)
    solution = solution_trace(task, first)
    event = solution.return_event() if solution else None
    texts = [operand.site.text for operand in event.operands] if event else []
    return [text if text.isidentifier() else f"result[{at}]" for at, text in enumerate(texts)]


def _named_values(solution: Trace) -> list[tuple[Stage, Event]]:
    events = [
        event
        for event in solution.events
        if event.site.target and event.value is not None and type(event.raw) not in (int, tuple)
        if is_telling(event.value) and not _is_argument(solution, event)
    ]
    named = []
    for event in events:
        turns = [each for each in events if each.site is event.site]
        if (turn := turns.index(event)) < MAX_TURNS:
            assert event.value is not None
            name = event.site.target + f" ({turn + 1})" * (len(turns) > 1)
            cut = turn + 1 == MAX_TURNS < len(turns)
            named.append((Stage(name, event.value, last_turn_shown=cut), event))
    return named


def _is_argument(solution: Trace, event: Event) -> bool:
    read = (e for e in solution.events[: event.index] if e.site.is_parameter and not e.path)
    return any(np.array_equal(e.value, event.value) for e in read)  # type: ignore[arg-type]


def _counterpart(event: Event, free: list[Event]) -> Event | None:
    """A guess, which serves a picture but never a cause: the same name, or else the same shape."""
    assert event.value is not None
    named = [e for e in free if e.site.target.lower() == event.site.target.lower()]
    alike = [e for e in free if e.value is not None and e.value.shape == event.value.shape]
    found = next(iter([e for e in named if e in alike] + named + alike[:1]), None)
    if found:
        del free[: free.index(found) + 1]
    return found


def _fed_by(trace: Trace, source: Event) -> set[Event]:
    fed = {source}
    for event in trace.events[source.index :]:
        if event.earlier in fed or not fed.isdisjoint(event.operands):
            fed.add(event)
    return fed


def _vouched_for(aligned: Alignment, event: Event, match: Match) -> bool:
    """Whether a value that the solution makes from `event` comes out right from their `match`."""
    ours, theirs = (
        _fed_by(aligned.solution.trace, event),
        _fed_by(aligned.theirs.trace, match.event),
    )
    return any(
        other.event in theirs and not other.place.transposed
        for later in ours & aligned.formed.keys()
        if later.value is not None and not same_values(later.value, event.value)
        for other in aligned.theirs.trace.matches(later.value)
    )


def _matched(stage: Stage, event: Event, theirs: Trace, aligned: Alignment) -> Stage | None:
    """The same numbers in their code may be transposed, or only a step towards another value."""
    matches = sorted(theirs.matches(stage.expected), key=lambda match: match.place.transposed)
    if not matches:
        return None
    match = matches[0]
    site, transposed = match.event.site, match.place.transposed
    same = stage._replace(yours=stage.expected, site=site, transposed=transposed)
    if not theirs.attempt.problem or _vouched_for(aligned, event, match):
        return same
    named = (e for e in theirs.events[match.event.index :] if e.site.target == event.site.target)
    own = next((e for e in named if e.site.line == site.line), None)
    if own and own.value is not None and own.value.shape == stage.expected.shape:
        elsewhere = aligned.solution.trace.matches(own.value)  # they take two steps in one
        if all(each.place.transposed for each in elsewhere):
            return stage._replace(yours=own.value, site=own.site)
    return stage if transposed else same


def _results(task: Task, case: Case, theirs: Trace | None) -> list[Stage]:
    expected = {n: numeric(v) for n, v in parts_of(task, case, expected_for(task, case)).items()}
    returned = parts_of(task, case, theirs.result) if theirs and not theirs.attempt.error else {}
    results = []
    for name, value in expected.items():
        maker = theirs.maker_of(returned[name]) if theirs and name in returned else None
        if value is not None:
            results.append(
                Stage(name, value, numeric(returned.get(name)), maker.site if maker else None, True)
            )
    return results


def _made_at(task: Task, trace: Trace, result: Stage) -> int:
    part = parts_of(task, trace.case, trace.result).get(result.name)
    maker = None if part is None else trace.maker_of(part)
    return maker.index if maker else len(trace.events)


def stages_of(task: Task, case: Case, theirs: Trace | None) -> list[Stage]:
    """In the order of the solution's work, or of the learner's where that is withheld."""
    results = _results(task, case, theirs)
    solution = solution_trace(task, case)
    if not solution:
        return sorted(results, key=lambda each: _made_at(task, theirs, each) if theirs else 0)
    aligned = Alignment(theirs, solution) if theirs else None
    wrong = aligned and theirs and theirs.attempt.problem
    strays = aligned.theirs.strays if aligned and wrong else []
    free = [e for e in strays if e.site.target and e.value is not None and type(e.raw) is not int]
    stages = []
    for stage, event in _named_values(solution):
        returned_as = (s for s in results if np.array_equal(s.expected, stage.expected))
        if result := next(returned_as, None):
            results.remove(result)
            stage = result._replace(name=stage.name) if result.name == "result" else result
        elif theirs and aligned and (matched := _matched(stage, event, theirs, aligned)):
            stage = matched
        elif aligned and event not in aligned.solution.sound and (own := _counterpart(event, free)):
            stage = stage._replace(yours=own.value, site=own.site)
        stages.append((event.index, stage))
    stages += [(_made_at(task, solution, result), result) for result in results]
    return [stage for _, stage in sorted(stages, key=lambda each: each[0])]
