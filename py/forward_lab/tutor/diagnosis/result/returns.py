"""Functions that hand back nothing."""

import ast

from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.tracing.instrument import Site
from forward_lab.tutor.tracing.recorder import Event
from forward_lab.tutor.tracing.trace import Trace
from forward_lab.tutor.words import shorten

GIVES_NONE = "A function that does not reach a `return` with a value gives its caller `None`."


def last_site(trace: Trace) -> Site | None:
    """The `return` that ended the call, or else the last thing it did."""
    event = trace.return_event() or next((e for e in reversed(trace.events) if not e.path), None)
    return event.site if event else None


def _ends_with(last: Event) -> Finding:
    """`last` is all that a function did before it gave `None`."""
    site, blanks = last.site, {"name": getattr(last.site.function, "name", "lambda")}
    returns = site.function and any(isinstance(n, ast.Return) for n in ast.walk(site.function))
    if returns and isinstance(site.node, ast.Compare):
        what = "Line {line} is the last case that `{name}` tries, and it then returns nothing"
        return Finding("missing-case", what, GIVES_NONE, site, blanks)
    if site.printed or site.callee == "print":
        what = "Line {line} prints, and `{name}` then ends without returning a result"
        why = "Printing only shows a value. `return` hands it back."
        return Finding("no-return", what, why, site, blanks)
    what = "After line {line}, `{name}` ends without returning a result"
    return Finding("no-return", what, GIVES_NONE, site, blanks)


def helper_without_return(trace: Trace) -> Finding | None:
    """For a None that was put to use: the call that gave it."""
    calls = [e for e in trace.events if e.raw is None and isinstance(e.site.node, ast.Call)]
    calls = [
        e for e in calls if not (e.site.discarded or e.site.printed or e.site.callee == "print")
    ]
    if not calls:
        return None
    call, inner = calls[0], trace.events[calls[0].index - 1]
    if len(inner.path) > len(call.path):
        return _ends_with(inner)
    what = "Line {line} uses the result of `{call}`, which is `None`"
    why = "That call returns nothing. A method that changes its object goes on a line of its own."
    return Finding("result-is-none", what, why, call.site, {"call": shorten(call.site.text)})


def nothing_returned(trace: Trace) -> Finding | None:
    result = trace.result
    if trace.attempt.error or not trace.attempt.problem or not trace.events:
        return None
    if result is None and not trace.return_event() and not callable(trace.case.function):
        return _ends_with(next(e for e in reversed(trace.events) if not e.path))
    has_none = result is None or (isinstance(result, tuple) and any(p is None for p in result))
    return helper_without_return(trace) if has_none else None
