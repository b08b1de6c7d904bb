"""What an exception proves about the line that raised it. The mistake may be on another."""

from collections.abc import Iterator

from forward_lab.tutor.diagnosis.errors import arrays, general, names, shapes
from forward_lab.tutor.diagnosis.errors.failure import Failure
from forward_lab.tutor.diagnosis.errors.limits import limit_reached
from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.running.learner import error_line
from forward_lab.tutor.running.limits import NoKeyboard
from forward_lab.tutor.tracing.trace import Trace

# Errors that need no context: the type, then the id, what and why.
BY_TYPE: list[tuple[type[BaseException], str, str, str]] = [
    (NoKeyboard, "no-input", "Your code waits for keyboard input",
     "Nobody can type during a run. The tests pass everything in as arguments, and the Console "
     "tab has a prompt."),
    (SystemExit, "exit-called", "Your code tries to quit Python",
     "To leave a function, use `return`."),
    (MemoryError, "out-of-memory", "Your code asks for more memory than there is",
     "Look for a list that grows without end, or an array with a huge shape."),
]  # fmt: skip
RULES = (
    general.unfinished,
    general.inside_an_import,
    *names.RULES,
    shapes.clash,
    *arrays.RULES,
    general.plain_facts,
)


def by_type(error: BaseException, source: str) -> Finding | None:
    for kind, id, what, why in BY_TYPE:
        if isinstance(error, kind):
            return Finding(id, what, why, error_line(error))
    return limit_reached(error, source)


def explain(error: BaseException, trace: Trace, task: Task) -> Finding | None:
    failure = Failure(error, trace, task)
    rules = RULES if failure.where else (general.raised_by_the_test,)
    return by_type(error, trace.source) or next(filter(None, (r(failure) for r in rules)), None)


def exceptions(evidence: Evidence, trace: Trace) -> Iterator[Finding | None]:
    if error := trace.attempt.error:
        found, shown = explain(error, trace, evidence.task), evidence.trace(evidence.shown.case)
        # The same fact, with the sizes that the learner can see.
        seen = explain(shown.attempt.error, shown, evidence.task) if shown.attempt.error else None
        yield seen if seen and found and (seen.id, seen.line) == (found.id, found.line) else found
