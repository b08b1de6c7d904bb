"""The mistakes that an exercise's author names: raised by a check, or listed with an imitation."""

from collections.abc import Callable
from typing import Any

import numpy as np

from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.grading.case import Mistake, sentence_around
from forward_lab.tutor.grading.compare import mismatch
from forward_lab.tutor.grading.grade import Attempt
from forward_lab.tutor.tracing.instrument import Site
from forward_lab.tutor.tracing.trace import Trace
from forward_lab.tutor.values import copy_of
from forward_lab.tutor.words import clause, translated


def _imitates(imitation: Callable[..., Any], attempt: Attempt) -> bool:
    try:
        value = imitation(**copy_of(attempt.case.args))
    except Exception as error:
        return type(attempt.error) is type(error) and not isinstance(error, TypeError)
    differs = mismatch(attempt.value, value, attempt.case.rules)
    is_numbers = getattr(attempt.value, "dtype", None) != np.dtype(object)
    agrees = not differs or (differs == "dtype" and is_numbers)
    return not attempt.error and agrees


def in_authors_words(
    mistake: Mistake, where: Site | int | None, is_blamed: bool = False
) -> Finding:
    what = clause(mistake.what)
    blanks = {"what": what, "why": translated(mistake.why)}
    return Finding(mistake.id, sentence_around(what, is_blamed), "{why}", where, blanks)


def authors_place(mistake: Mistake, trace: Trace) -> Site | None:
    """Where the code makes the number or the value that the author points to."""
    match = None if mistake.number is None else trace.find(np.array(mistake.number))
    maker = None if mistake.value is None else trace.maker_of(mistake.value)
    return match.event.site if match else maker.site if maker else None


def authors_mistake(evidence: Evidence, trace: Trace) -> Mistake | None:
    attempts = [*evidence.failures[:1], *evidence.attempts]
    imitated = (
        mistake
        for mistake in evidence.task.mistakes
        if mistake.imitation and all(_imitates(mistake.imitation, each) for each in attempts)
    )
    return trace.attempt.mistake or next(imitated, None)
