"""Which values a learner's code and the solution share, and where each goes its own way."""

import ast
import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

from forward_lab.tutor.grading.case import Array, Case
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.tracing.instrument import Site
from forward_lab.tutor.tracing.recorder import Event
from forward_lab.tutor.tracing.trace import Match, Trace

IMPORT = re.compile(r"^\s*(?:from|import) (\w+)", re.MULTILINE)
MAX_COMPARED = 300  # of the solution's values


def solution_trace(task: Task, case: Case, opened: tuple[str, ...] = ()) -> Trace | None:
    """None where the solution is withheld. The exercises in `opened` are traced with it."""
    return _solution_trace(task, case, opened)


@lru_cache(maxsize=128)
def _solution_trace(task: Task, case: Case, opened: tuple[str, ...]) -> Trace | None:
    source = task.solution_source
    for name in opened:
        inner = task.imports.shipped_solution(name)
        line = re.search(rf"^from {name} import [\w, ]+$", source, re.MULTILINE)
        if inner and line and " as " not in line[0]:
            source = source.replace(line[0], inner)
    return Trace(task, source, case) if source else None


def is_telling(value: Array) -> bool:
    """Whether two codes are unlikely to make this value by chance."""
    if value.size == 1:
        return bool(value.item() * 4 % 1)
    return bool(value.size and (value != value.flat[0]).any())


@lru_cache(maxsize=64)
def computed(trace: Trace) -> list[Event]:
    """The first making of each telling value."""
    found, seen = [], set()
    for event in trace.events:
        if event.value is not None and id(event.value) not in seen and not event.site.printed:
            seen.add(id(event.value))
            passive = event.site.is_read or isinstance(event.site.node, ast.Constant | ast.Tuple)
            if not passive and is_telling(event.value):
                found.append(event)
    return found


def has_fractions(event: Event) -> bool:
    return event.value is not None and bool((event.value % 1).any())


def ancestors(events: Iterable[Event], until: Callable[[Event], bool] | None = None) -> set[Event]:
    """`events`, and all that went into them."""
    found: set[Event] = set()
    pending = list(events)
    while pending:
        if (event := pending.pop()) not in found and not (until and until(event)):
            found.add(event)
            pending += event.operands
            pending += [event.earlier] if event.earlier else []
    return found


class Side:
    """One trace, split into what leads to a shared value and what does not."""

    def __init__(
        self, trace: Trace, other: Trace, shared: list[Event], whole_sites: set[Site]
    ) -> None:
        self.trace, self._other = trace, other
        # A mask or a count can be right although the numbers behind it are not.
        exact = [event for event in shared if has_fractions(event)]
        self.sound = ancestors(exact) | ancestors(shared, until=has_fractions)
        sites = {event.site for event in ancestors(e for e in self.sound if e.site in whole_sites)}
        values = {id(event.value) for event in self.sound}
        self.strays = [
            event
            for event in trace.events
            if event not in self.sound and event.site not in sites and not event.site.printed
            if event.value is None or id(event.value) not in values
        ]

    @cached_property
    def stray_results(self) -> list[Event]:
        """What whole lines compute that leads to nothing shared. Sizes and counters aside."""
        return [
            event
            for event in self.strays
            if event.site.whole_line and event.value is not None and not event.site.is_read
            if type(event.raw) not in (int, tuple) and is_telling(event.value)
            if not self._other.find(event.value)
        ]

    @cached_property
    def suspicion(self) -> dict[int, str]:
        """How each line stands to the first stray value. One that is not listed does sound work."""
        strays = [*dict.fromkeys(event.site.line for event in self.stray_results)]
        lines = dict.fromkeys(strays, "later") | dict.fromkeys(strays[1:2], "second")
        lines |= dict.fromkeys(strays[:1], "first")
        pending = self.stray_results[:1]
        for event in pending:  # a step that is left out may belong on a line that feeds the first
            if event is not pending[0] and (event.site.whole_line or event.site.is_statement):
                lines.setdefault(event.site.line, "feeding")
            else:
                pending += (
                    [event.earlier] if event.site.is_read and event.earlier else event.operands
                )
        first = pending[0].index if pending else len(self.trace.events)
        for event in self.strays:
            if not event.site.is_read or event.site.whole_line:
                lines.setdefault(event.site.line, "before" if event.index <= first else "after")
        return lines


class Alignment:
    def __init__(self, theirs: Trace, solution: Trace) -> None:
        self.formed: dict[Event, Match] = {}
        for event in computed(solution)[:MAX_COMPARED]:
            assert event.value is not None
            if match := theirs.find(event.value):
                self.formed[event] = match
        looped = {m.event.site for m in self.formed.values() if m.place.turn is None}
        self.theirs = Side(
            theirs, solution, [match.event for match in self.formed.values()], looped
        )
        self.solution = Side(solution, theirs, list(self.formed), set())
