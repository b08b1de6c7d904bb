"""Where a number first becomes infinite, or no number at all."""

import ast

import numpy as np

from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.grading.redrawing import arrays_in
from forward_lab.tutor.tracing.recorder import Event
from forward_lab.tutor.tracing.trace import Trace
from forward_lab.tutor.values import numeric
from forward_lab.tutor.words import shorten


def _is_finite(event: Event) -> bool:
    return event.value is None or bool(np.isfinite(event.value).all())


def _breakdown(event: Event) -> tuple[str, str, str] | None:
    given, name = [e.value for e in event.operands if e.value is not None], event.site.callee
    if name == "exp":
        why = (
            "The exponential of anything above about 709 is infinity, so no exponent may be large."
        )
        return "overflow", "Line {line} makes `{function}` overflow, in `{part}`", why
    if name.startswith("log") and given and (given[0] == 0).any():
        why = "The logarithm of 0 is minus infinity. A number that is small enough is stored as 0."
        return "log-of-zero", "Line {line} takes the logarithm of 0 in `{part}`", why
    if name in ("log", "sqrt") and given:
        why = "That gives NaN, which spreads to all that is computed from it."
        return "out-of-range", "Line {line} has a negative number inside `{part}`", why
    if isinstance(getattr(event.site.node, "op", None), ast.Div) and given and not given[-1].all():
        why = "That gives infinity or NaN, which spreads to all that is computed from it."
        return "division-by-zero", "Line {line} divides by zero in `{part}`", why
    return None


def breakdown(trace: Trace) -> Finding | None:
    results = [*arrays_in(trace.result), numeric(trace.result)]
    if all(a is None or a.dtype.kind != "f" or np.isfinite(a).all() for a in results):
        return None
    for event in trace.events:
        is_first = not _is_finite(event) and all(map(_is_finite, event.operands))
        if is_first and not event.site.printed and (words := _breakdown(event)):
            function = getattr(event.site.function, "name", trace.case.function)
            blanks = {"part": shorten(event.site.text), "function": function}
            return Finding(*words, event.site, blanks)
    return None
