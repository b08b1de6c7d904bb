"""What the tutor has to say about a graded answer: the cause of a failure, or notes on a pass."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from forward_lab.tutor.diagnosis import errors
from forward_lab.tutor.diagnosis.behaviour.notes import notes_for
from forward_lab.tutor.diagnosis.diagnose import diagnose
from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.diagnosis.result.table import differences
from forward_lab.tutor.diagnosis.source.syntax import explain_syntax
from forward_lab.tutor.grading.grade import Attempt, Grade, comparison
from forward_lab.tutor.running.learner import Learner, error_line
from forward_lab.tutor.running.limits import TimeLimit, time_limit
from forward_lab.tutor.tracing.trace import Trace


class Explanation:
    """Filled in as diagnosis goes, so that one that is cut short keeps what it found."""

    seconds = 1.5  # only a backstop: searches are bounded by their work
    hides_crashes = True  # the verdict stands, whatever happens while it is being explained

    def __init__(self, grade: Grade, source: str, learner: Learner) -> None:
        self.task, self.grade, self.source, self.learner = grade.task, grade, source, learner
        self.error: BaseException | None = None
        self.finding: Finding | None = None
        self.case: dict[str, Any] | None = None
        self.notes: list[str] = []

    def explain(self, error: BaseException | None) -> None:
        """`error` is what stopped the file from loading, or ended the run."""
        self.error = error
        try:
            with time_limit(self.seconds), np.errstate(all="ignore"):
                self._explain()
        except TimeLimit:
            pass
        except Exception:
            if not self.hides_crashes:
                raise

    def report(self, raised: BaseException | None) -> dict[str, Any]:
        what, why = "Your code does not pass every test", "Open a failing test to see the call."
        if raised:
            what, why = "Your code raises {error}", "The Console has the details."
        blanks = {"error": type(raised).__name__}
        finding = self.finding or Finding(
            "unknown", what, why, error_line(raised) if raised else None, blanks
        )
        return {**finding.report(), "case": self.case}

    def _explain(self) -> None:
        if isinstance(self.error, SyntaxError):
            self.finding = explain_syntax(self.error, self.source)
            return
        if self.grade.passed and not self.error:
            self.notes = notes_for(self.task, self.source, self.learner)
            return
        raised = filter(None, [self.error, *(each.error for each in self.grade.failures)])
        self.finding = next(filter(None, (errors.by_type(e, self.source) for e in raised)), None)
        if self.finding:
            if isinstance(self.error, TimeLimit) and self.grade.failures:
                self._diagnose_what_ran()
            return
        if self.grade.passed or not self.grade.attempts:
            trace = Trace(self.task, self.source, self.task.cases[0])
            if trace.load_error:
                self.finding = errors.explain(trace.load_error, trace, self.task)
            return
        self._diagnose(Evidence(self.grade, self.source))

    def _diagnose_what_ran(self) -> None:
        """A proved mistake in the tests that did end says more than the limit does."""
        *_, finding = diagnose(Evidence(self.grade, self.source))
        if finding.proved and finding.fix:
            self.finding = replace(finding, more=finding.more or not self._passes(finding.fix))

    def _passes(self, source: str) -> bool:
        grade = Grade(self.task)
        with suppress(TimeLimit), time_limit(self.seconds / 3):
            grade.run(self.task.loaded(source))
        return grade.passed

    def _show(self, shown: Attempt) -> None:
        if shown.problem:
            network = self.task.network(shown.case)
            self.case = {"name": shown.case.name, **comparison(self.task, shown), "table": None}
            self.case["drawable"] = bool(network and network.layers[0].W is not None) or (
                hasattr(self.task.hooks, "DIAGRAM") and isinstance(shown.case.function, str)
            )

    def _diagnose(self, evidence: Evidence) -> None:
        shown = evidence.shown
        self.error = self.error or shown.error
        self._show(shown)
        for finding in diagnose(evidence):
            self.finding = finding
        named = [each for each in evidence.failures if each.case.name == finding.blanks.get("case")]
        if named and shown not in named:
            self._show(shown := named[0])
        elif finding.more and finding.fix and not shown.error:  # it may show only the other mistake
            self._show(shown := evidence.first_altered_by(finding.fix))
        if self.case:
            self.case["table"] = differences(self.task, evidence.trace(shown.case), finding.line)
