"""One Run of an exercise that test cells judge."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from forward_lab.tutor.diagnosis import errors
from forward_lab.tutor.diagnosis.explanation import Explanation
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.diagnosis.from_cells import tutors_tasks
from forward_lab.tutor.diagnosis.source.syntax import explain_syntax
from forward_lab.tutor.grading.cell_marks import CellTask, is_finished, marks, placeholder_in
from forward_lab.tutor.grading.grade import Grade
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.run import MAX_CODE, too_long, with_its_fix
from forward_lab.tutor.running import console, namespaces
from forward_lab.tutor.running.cells import Cell, Sitting, among_its_files, importing_from_here
from forward_lab.tutor.running.chance import chance
from forward_lab.tutor.running.learner import compile_source, error_line, report_error
from forward_lab.tutor.running.limits import TimeLimit, time_limit
from forward_lab.tutor.running.output import live
from forward_lab.tutor.running.printed import entries
from forward_lab.tutor.words import say, translated


def _failing(sitting: Sitting) -> list[int]:
    ran = enumerate(zip(sitting.cells, sitting.tried, strict=False))
    return [at for at, (cell, tried) in ran if cell.name and tried.error]


def at_the_prompt(task: CellTask, session: str, source: str, typed: str) -> dict[str, Any]:
    """The set-up's names are there before any Run, as they are for the answer."""
    if not namespaces.is_kept(session):
        sitting = Sitting(task.imports, task.before, [Cell("", f"# {typed!r}")], source)
        namespaces.keep(session, sitting.run(task.time_limit).learner)
    with importing_from_here():
        return console.evaluate(session, source, typed, task.imports)


class CellRun:
    def __init__(self, task: CellTask, source: str) -> None:
        self.task, self.source = task, source.removeprefix("\ufeff")
        with live():
            self.sitting = sitting = task.sit(self.source * (len(self.source) <= MAX_CODE))
        if len(self.source) > MAX_CODE:
            sitting.error, sitting.tried = too_long(), []
        self.learner = sitting.learner
        self.failed = min(_failing(sitting), key=lambda at: task.cells[at].is_private, default=None)
        self.raised = None if self.failed is None else sitting.tried[self.failed].error
        self.case: dict[str, Any] | None = None

    def _plain_fact(self) -> Finding | None:
        error = self.sitting.error
        if isinstance(error, SyntaxError):
            return explain_syntax(error, self.source)
        for each in filter(None, (error, self.raised)):
            if finding := errors.by_type(each, self.source):
                return finding
            name = each.name if isinstance(each, NameError) else None
            if isinstance(reason := self.sitting.missing.get(name or ""), ImportError):
                what = "`{name}` comes from an earlier exercise, which you have yet to pass"
                return Finding("needs-earlier", what, "{why}", None, {"name": name, "why": reason})
        if left := placeholder_in(self.source):
            line, text = left
            stops_there = any(each and error_line(each) == line for each in (error, self.raised))
            if stops_there or text != "raise NotImplementedError" or self.failed is None:
                what = "Line {line} still holds the starter's placeholder"
                return Finding("not-implemented", what, "Put your own code in its place.", line)
        return None

    def _explanation(self, task: Task) -> Explanation:
        grade, learner, error = Grade(task), task.learner(), None
        with suppress(TimeLimit), time_limit(task.time_limit), np.errstate(all="ignore"):
            if not (error := learner.load(compile_source(self.source)).error):
                grade.run(learner)
        explanation = Explanation(grade, self.source, learner)
        if error or grade.failures:
            explanation.explain(error)
        return explanation

    def _confirmed(self, finding: Finding) -> Finding | None:
        """The tutor's cases are not the teacher's tests, so those must bear out what it says."""
        lines = [error_line(each) for each in (self.sitting.error, self.raised) if each]
        if finding.proved and finding.fix:
            mended = self.task.sit(finding.fix)
            left = set(_failing(mended))
            if not mended.error and self.failed not in left and left <= {*_failing(self.sitting)}:
                return replace(finding, more=bool(left))
        is_there = finding.line and finding.line in lines and not finding.proved
        return finding if is_there and finding.id != "unknown" else None

    def _cause(self) -> Finding | None:
        for task in tutors_tasks(self.task, self.sitting, self.failed):
            with chance(repeatable=True), among_its_files():
                explanation = self._explanation(task)
            if finding := explanation.finding and self._confirmed(explanation.finding):
                has_a_call = isinstance(task.cases[0].function, str)
                self.case = explanation.case if has_a_call else None
                return finding if has_a_call else replace(finding, seen="")
        return None

    def _symptom(self) -> Finding:
        error = self.sitting.error or self.raised
        if error and (line := error_line(error)):
            blanks = {"error": type(error).__name__}
            why = "The Console has the details."
            return Finding("exception", "Line {line} raises {error}", why, line, blanks)
        name = self.task.cells[self.failed or 0].name
        why = "Look at the line of the test that failed, and at the values that it compared."
        what = "Your code fails the test “{name}”"
        return Finding(f"fails {name}", what, why, None, {"name": translated(name)})

    def _diagnosis(self) -> dict[str, Any]:
        finding = self._plain_fact() or self._cause() or self._symptom()
        rows = () if self.failed is None else self.sitting.tried[self.failed].rows
        return with_its_fix(finding.report() | {"case": self.case, "rows": rows}, self.task)

    def _notes(self) -> list[str]:
        is_tested = any(cell.name for cell in self.task.cells) and not self.task.config.get(
            "by_hand"
        )
        return [] if is_tested else [say("Whether it is right is judged when you hand it in.")]

    def result(self) -> dict[str, Any]:
        sitting = self.sitting
        marked = marks(self.task, sitting.tried, is_finished(self.source, sitting.error))
        raised = sitting.error or (self.raised if self.raised and error_line(self.raised) else None)
        error = report_error(raised, self.source) if raised else None
        traceback = [{"kind": "error", "text": error["traceback"]}] if error else []
        return {
            "exercise": self.task.id,
            **marked,
            "diagnosis": None if marked["passed"] else self._diagnosis(),
            "notes": self._notes() if marked["passed"] else [],
            "stdout": sitting.output.text(),
            "error": error,
            "imports": sitting.imported,
            "transcript": entries(sitting.output.text()) + traceback,
        }
