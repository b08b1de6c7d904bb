"""What a change does to the values that some code shares with the solution."""

import ast

from forward_lab.tutor.tracing.alignment import Alignment, computed, has_fractions, is_telling
from forward_lab.tutor.tracing.recorder import Event
from forward_lab.tutor.tracing.trace import same_values


def gained_by(before: Alignment | None, after: Alignment) -> list[Event]:
    new = (each for each in after.formed if before and each not in before.formed)
    return list(filter(has_fractions, new))


def loses(before: Alignment, after: Alignment) -> bool:
    """Whether a named value of the solution's has gone, or has left the variable that held it."""
    held, now = _rightly_held(before), _rightly_held(after)
    still = {event.site.target.lower() for event in after.theirs.trace.events}
    return any(each.site.target for each in gained_by(after, before)) or any(
        own not in now or (own in names and own not in now[own])
        for own, names in held.items()
        if own in still and any(names)
    )


def comes_right(before: Alignment, after: Alignment) -> bool:
    """Whether the first value that the change alters is the solution's.

    A change that only makes up for a mistake elsewhere bends a value away from it instead.
    """
    old, solution = before.theirs.trace, after.solution.trace
    looped = {match.event.site for match in after.formed.values() if match.place.turn is None}
    sites = after.theirs.trace.sites
    lists = (s for s in sites if s.discarded or (s.whole_line and type(s.node) is ast.Tuple))
    items = {item for site in lists for item in site.operands}  # returned together, or appended
    for event in computed(after.theirs.trace):
        assert event.value is not None
        is_result = event.site.whole_line or event.site.is_statement or event.site in items
        if is_result and not old.find(event.value):
            return event.site in looped or bool(solution.find(event.value))
    return False


def feeds_a_later_line(after: Alignment, gained: list[Event], line: int) -> bool:
    """Then the line was meant for the value that it now has."""
    return any(after.formed[each].event.site.line > line for each in gained)


def idles(before: Alignment, after: Alignment) -> bool:
    """Whether a line that worked something out now gives a constant. The solution has none."""

    def values(aligned: Alignment) -> dict[int, bool]:
        events = (e for e in reversed(aligned.theirs.trace.events) if e.site.whole_line)
        return {e.site.line: is_telling(e.value) for e in events if e.value is not None}

    old, new = before.theirs.trace, after.theirs.trace
    if old.source.count("\n") != new.source.count("\n") or new.attempt.error:
        return False
    moved = sorted(old.source.splitlines()) == sorted(new.source.splitlines())
    worked, works = values(before), values(after)
    wanted = (e.value for e in after.solution.trace.events if e.site.whole_line)
    has_constants = not all(is_telling(value) for value in wanted if value is not None)
    return not (moved or has_constants) and any(
        worked[n] and not works.get(n, True) for n in worked
    )


def forestalls(before: Alignment, after: Alignment) -> bool:
    """Whether a call that made stray numbers now hands back what it is given."""

    def is_idle(event: Event) -> bool:
        return any(same_values(event.value, each.value) for each in event.operands)

    strays = (each for each in before.theirs.strays if each.site.callee and has_fractions(each))
    worked = {each.site.text for each in strays if not is_idle(each)}
    calls = [each for each in after.theirs.trace.events if each.site.text in worked]
    return bool({*(e.site.text for e in calls)} - {e.site.text for e in calls if not is_idle(e)})


def _rightly_held(aligned: Alignment) -> dict[str, set[str]]:
    """Each variable that is the first to hold a value of the solution's, with its names there."""
    held: dict[str, set[str]] = {}
    for wanted in filter(has_fractions, aligned.formed):
        assert wanted.value is not None
        sites = (match.event.site for match in aligned.theirs.trace.matches(wanted.value))
        if first := next((s for s in sites if s.whole_line and s.target.isidentifier()), None):
            held.setdefault(first.target.lower(), set()).add(wanted.site.target.lower())
    return held


def is_a_step_of_the_solution(before: Alignment, after: Alignment) -> bool:
    """Else it works by a side effect, such as the copy that it makes or the signs that it keeps."""
    known = {event.site.text for event in before.theirs.trace.events}
    new = (e for e in after.theirs.trace.events if e.site.text not in known and e.value is not None)
    steps = [event for event in new if isinstance(event.site.node, ast.Call | ast.BinOp)]
    # The step itself comes first, or else it is a part of a formula that is.
    meant = [e for e in steps if e is steps[0] or isinstance(e.site.node, ast.BinOp)]
    values = (e.value for e in meant if e.value is not None and is_telling(e.value))
    return any(after.solution.trace.find(v) and not before.theirs.trace.find(v) for v in values)


def misnames(after: Alignment, gained: list[Event], line: int) -> bool:
    """Whether it makes a value whose variable, set on an earlier line, stays wrong."""
    events = after.theirs.trace.events
    for wanted in (each for each in gained if each.site.target):
        named = [e for e in events if e.site.target.lower() == wanted.site.target.lower()]
        made = after.formed[wanted].event
        if named and made.site.line == line and all(e.site.line < line for e in named):
            return True
    return False


def foreign_lines(aligned: Alignment) -> int:
    lines = {e.site: e for e in reversed(computed(aligned.theirs.trace)) if e.site.whole_line}
    values = (event.value for event in lines.values() if has_fractions(event))
    return sum(not aligned.solution.trace.find(value) for value in values if value is not None)
