"""The right values, in the wrong container, order, shape or dtype."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.grading.compare import mismatch
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.tracing.probes import is_ordinary
from forward_lab.tutor.tracing.trace import Trace, same_values
from forward_lab.tutor.values import describe, numeric
from forward_lab.tutor.words import listed, say


def wrong_packaging(evidence: Evidence, trace: Trace) -> Iterator[Finding]:
    """Right numbers in one test are not enough, unless they are too many to agree by chance."""
    task = evidence.task
    finding = _in_one_call(trace, task) if trace.attempt.problem else None
    if not finding:
        return
    retold = _in_one_call(evidence.trace(evidence.shown.case), task)
    others = [each for each in evidence.failures if not each.error and each.case is not trace.case]
    doubted = [each for each in others if is_ordinary(task, each.case) or trace.case in task.cases]
    alike = [bool(_in_one_call(evidence.trace(each.case), task)) for each in doubted[-3:]]
    if 3 * sum(alike) >= 2 * len(alike):
        yield retold if retold and retold.id == finding.id else finding


def _in_one_call(trace: Trace, task: Task) -> Finding | None:
    if trace.case.check or trace.attempt.error or trace.result is None:
        return None
    result, expected = trace.result, task.expected(trace.case)
    # A test's own code may have built the result, and then no `return` of theirs gave it.
    returns = (e for e in reversed(trace.events) if e.site.returned and not e.path)
    returned = next((e for e in returns if e.raw is result), None)
    if not returned:
        return None
    if isinstance(expected, tuple):
        finding = _wrong_tuple(result, expected, task.returned_names(trace.case))
    elif isinstance(expected, dict) and not isinstance(result, tuple):
        finding = _wrong_keys(result, expected)
    else:
        finding = _wrapped(result, expected) or _wrong_form(result, expected, say("the result"))
    if finding:
        finding.where = returned.site
        seen = {"value": describe(result), "wanted": describe(expected), "case": trace.case.name}
        finding.blanks = {**finding.blanks, **seen}
    return finding


def _wrapped(result: Any, expected: Any) -> Finding | None:
    parts = list(result.values()) if isinstance(result, dict) else result
    if isinstance(parts, tuple | list) and any(not mismatch(part, expected) for part in parts):
        what = "Line {line} returns {value} with the right answer inside it"
        return Finding("wrong-return-value", what, "The task asks for {wanted} alone.")
    if callable(result) and not callable(expected):
        what = "Line {line} returns a function, and the task asks for {wanted}"
        return Finding("function-not-called", what, "A function gives a value only when called.")
    return None


def _wrong_keys(result: Any, expected: dict[Any, Any]) -> Finding | None:
    why = "The task asks for a dict with the keys {keys}."
    blanks: dict[str, object] = {"keys": listed([*expected])}
    if not isinstance(result, dict):
        return Finding("wrong-return-value", "Line {line} returns {value}", why, None, blanks)
    absent = [expected[key] for key in expected if key not in result]
    held = all(any(not mismatch(value, each) for value in result.values()) for each in absent)
    if absent and held and (other := [key for key in result if key not in expected]):
        what = "Line {line} returns values under other keys than the task's, such as `{other}`"
        return Finding("wrong-keys", what, why, None, blanks | {"other": other[0]})
    return None


def _holds(part: Any, expected: Any) -> bool:
    return same_values(numeric(part), numeric(expected)) or not mismatch(part, expected)


def _wrong_tuple(result: Any, expected: tuple[Any, ...], names: Sequence[str]) -> Finding | None:
    names = names if len(names) == len(expected) else []
    why = "The task asks for {wanted}, in the order that it gives."
    why = "The task asks for the tuple `({names})`." if names else why
    blanks: dict[str, object] = {"names": ", ".join(names)}
    parts = list(result.values()) if isinstance(result, dict) else result
    parts = parts if isinstance(parts, tuple | list) else [parts]
    holds = [[_holds(part, e) for e in expected] for part in parts]
    if not isinstance(result, tuple | list) or len(result) != len(expected):
        finding = Finding("wrong-return-value", "Line {line} returns {value}", why, None, blanks)
        return finding if any(map(any, holds)) else None
    misplaced = not all(row[index] for index, row in enumerate(holds))
    if misplaced and all(map(any, [*holds, *zip(*holds, strict=True)])):
        what = "Line {line} returns the right values in the wrong order"
        return Finding("return-order", what, why, None, blanks)
    shapes = [[getattr(part, "shape", ()) for part in each] for each in (result, expected)]
    if shapes[0] != shapes[1] and sorted(shapes[0]) == sorted(shapes[1]):
        what = "Line {line} returns arrays of the right shapes in another order"
        return Finding("return-shapes", what, why, None, blanks)
    for index, (part, right) in enumerate(zip(result, expected, strict=True)):
        if mismatch(part, right):
            name = f"`{names[index]}`" if names else say("value {n} of the result", n=index + 1)
            return _wrong_form(part, right, name)
    return None


def _wrong_form(result: Any, expected: Any, name: str) -> Finding | None:
    actual, right = numeric(result), numeric(expected)
    if actual is None or right is None or actual.size != right.size:
        return None
    blanks: dict[str, object] = {"name": name, "shape": actual.shape, "right": right.shape}
    if not mismatch(actual, right) and mismatch(result, expected) == "type":
        id, what = "wrong-return-type", "Line {line} returns {name} as a Python `{kind}`"
        why = "In the test “{case}” the numbers are right, but the task asks for a NumPy array."
        blanks["kind"] = type(result).__name__
    elif not mismatch(actual, right) and mismatch(result, expected) == "dtype":
        blanks["dtype"] = dtype = np.asarray(result).dtype
        id, what = "wrong-dtype", "Line {line} returns {name} with the dtype `{dtype}`"
        why = "In the test “{case}” the numbers are right, but the task asks for floats."
        if dtype.kind in "iub":
            id = "integer-result"
            why = (
                "In the test “{case}” the numbers are right, but the task asks for floats. "
                "Arithmetic on integers gives integers unless something converts them, and a "
                "plain `0` is an integer too."
            )
    elif actual.shape != right.shape and not mismatch(actual.ravel(), right.ravel()):
        id = "dropped-dimension" if actual.ndim < right.ndim else "wrong-shape"
        what = "Line {line} returns {name} with the shape {shape}, and it should be {right}"
        why = "In the test “{case}” the numbers are right. Even an axis of length 1 counts."
    elif actual.ndim == 2 and not mismatch(actual.T, right):
        id, what = "result-transposed", "Line {line} returns {name} transposed"
        why = "In the test “{case}” the numbers are right, but rows and columns are swapped."
    else:
        return None
    return Finding(id, what, why, None, blanks)
