"""One Run, from the learner's text to the result that the page shows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from forward_lab.tutor.diagnosis import errors
from forward_lab.tutor.diagnosis.explanation import Explanation
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.grading.grade import Grade
from forward_lab.tutor.grading.marks import marks
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.running.chance import chance
from forward_lab.tutor.running.learner import compile_source, report_error
from forward_lab.tutor.running.limits import TimeLimit, time_limit
from forward_lab.tutor.running.output import Output, live
from forward_lab.tutor.running.printed import entries
from forward_lab.tutor.values import show
from forward_lab.tutor.words import say

MAX_CODE = 100_000  # characters


def too_long() -> SyntaxError:
    why = "the code is longer than the limit of {most:,} characters"
    return SyntaxError(say(why, most=MAX_CODE))


def with_its_fix(diagnosis: dict[str, Any], task: Task) -> dict[str, Any]:
    """Unless the author has turned that off, or withholds the solution."""
    shows_fix = task.config.get("show_fix", True) and task.config.get("solution") != "withheld"
    return diagnosis if shows_fix else diagnosis | {"fix": None}


def without_blame(result: dict[str, Any], unproven: Sequence[str]) -> dict[str, Any]:
    """A change here may only make up for a mistake in an earlier answer that does not pass."""
    diagnosis = result["diagnosis"]
    if not (
        diagnosis and diagnosis["proved"] and {*unproven} & {e["id"] for e in result["imports"]}
    ):
        return result
    what = "Your code fails a test, and builds on an earlier answer that does not pass"
    finding = Finding(
        "unknown", what, "The mistake may be in either, so mend the earlier one first."
    )
    return result | {"diagnosis": diagnosis | finding.report()}


class Run:
    def __init__(self, task: Task, source: str) -> None:
        self.task = task
        self.source = source.removeprefix("\ufeff")
        self.learner = task.learner()
        self.grade = Grade(task)
        self.output = Output()
        self.error: BaseException | None = None
        self.explanation = Explanation(self.grade, self.source, self.learner)
        with chance(repeatable=any(case.check for case in task.cases)):
            try:
                with time_limit(task.time_limit), np.errstate(all="ignore"), live():
                    self._grade()
            except TimeLimit as error:
                self.error = error
            self.explanation.explain(self.error)

    @property
    def passed(self) -> bool:
        return self.grade.passed and not self.error

    def _grade(self) -> None:
        try:
            if len(self.source) > MAX_CODE:
                raise too_long()
            code = compile_source(self.source)
        except SyntaxError as error:
            self.error = error
            return
        self.error = self.learner.load(code, self.output).error
        defined = all(name in vars(self.learner.module) for name in self.task.required_names())
        # A demo call may be all that failed.
        if not self.error or (defined and not errors.by_type(self.error, self.source)):
            self.grade.run(self.learner)

    def _transcript(self, error: dict[str, Any] | None) -> list[dict[str, Any]]:
        shown = entries(self.output.text())
        for each in self.grade.attempts[: len(self.task.examples)]:
            shown += [
                {"kind": "note", "text": say("Example: {name}", name=each.case.name)},
                *entries(each.printed),
            ]
            shown += [] if each.error else [{"kind": "value", "text": show(each.value)}]
        return shown + ([{"kind": "error", "text": error["traceback"]}] if error else [])

    def _diagnosis(self, raised: BaseException | None) -> dict[str, Any]:
        return with_its_fix(self.explanation.report(raised), self.task)

    def result(self) -> dict[str, Any]:
        failed = (each.error for each in self.grade.failures if each.error)
        raised = self.error or self.explanation.error or next(failed, None)
        error = report_error(raised, self.source) if raised else None
        marked = marks(self.grade, self.error)
        return {
            "exercise": self.task.id,
            **marked,
            "diagnosis": None if marked["passed"] else self._diagnosis(raised),
            "notes": [*marked["notes"], *self.explanation.notes],
            "stdout": self.output.text() + "".join(each.printed for each in self.grade.attempts),
            "error": error,
            "imports": self.learner.imported(),
            "transcript": self._transcript(error),
        }
