"""Which parts of a result are right, which is the first wrong one, and how it is wrong."""

import re
from typing import Any

from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.result.relations import Relation, Sample, relation
from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.compare import mismatch
from forward_lab.tutor.grading.grade import Attempt, changed_arguments, judge
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.running.learner import Outcome
from forward_lab.tutor.tracing.stages import expected_for, parts_of, stages_of
from forward_lab.tutor.values import numeric

MAX_SAMPLES = 4
RAISES, WHOLE, ARGUMENTS = " raises", " whole", " arguments"  # faults that are no part's


def faults_in(
    task: Task, case: Case, value: Any, error: BaseException | None, args: dict[str, Any] | None
) -> set[str]:
    """The names of a call's wrong parts, with what else is wrong. `args` are as it left them."""
    if case.check:
        judged = judge(task, case, Outcome(value, error), args or case.args)
        faults = {WHOLE} if judged.problem else set()
        return faults | {RAISES} if judged.error else faults | {ARGUMENTS for _ in judged.changed}
    expected = expected_for(task, case)
    wanted = parts_of(task, case, expected)
    if error:
        return {RAISES, WHOLE, ARGUMENTS, *wanted}
    theirs = parts_of(task, case, value)
    faults = {n for n in wanted if n not in theirs or mismatch(theirs[n], wanted[n], case.rules)}
    if faults or (theirs.get("result") is not value and mismatch(value, expected, case.rules)):
        faults.add(WHOLE)
    return faults | {ARGUMENTS} if args and changed_arguments(case, args) else faults


class Outputs:
    """What the tests show of the result's parts."""

    def __init__(self, evidence: Evidence) -> None:
        self._task, self._shown = task, shown = evidence.task, evidence.shown
        usable = (e for e in (shown, *evidence.attempts) if not e.error and not e.case.check)
        self._faults = [(e, faults_in(task, e.case, e.value, None, None)) for e in usable]
        known = not (shown.error or shown.case.check)
        trace = evidence.trace(shown.case)
        theirs = parts_of(task, shown.case, trace.result) if known else {}
        self._words = {
            *re.findall(r"\w+", evidence.source),
            *(task.returned_names(shown.case) or ()),
        }
        tests = [e for e in evidence.grade.attempts if e.case.function == shown.case.function]
        right = (name for name in theirs if all(self._has_right(each, name) for each in tests))
        self.right = [name for name in right if name in self._words and name != "result"]
        wrong = [name for name in theirs if name in self._faults[0][1]]
        if len(wrong) > 1:  # in the order of the work, as the table and the figures have them
            stages = stages_of(task, shown.case, None if task.solution_source else trace)
            order = {stage.name: at for at, stage in enumerate(stages) if stage.is_result}
            wrong.sort(key=lambda name: order.get(name, len(stages)))
        self.wrong = wrong
        self.first_wrong = next(iter(wrong), None)
        self.maker = trace.maker_of(theirs[wrong[0]]) if wrong else None

    def _has_right(self, attempt: Attempt, name: str) -> bool:
        task, case = self._task, attempt.case
        if attempt.error or case.check:
            return not attempt.problem
        wanted, theirs = (parts_of(task, case, v) for v in (task.expected(case), attempt.value))
        return name in wanted and not mismatch(theirs.get(name), wanted[name], case.rules)

    @property
    def name(self) -> str | None:
        """Of the first wrong part, unless it has none that the learner would know."""
        return self.first_wrong if self.first_wrong in self._words - {"result"} else None

    @property
    def relation(self) -> Relation | None:
        samples: list[Sample] = []
        for each, faults in self._faults[:1] + [f for f in self._faults if f[0] is not self._shown]:
            values = (each.value, self._task.expected(each.case))
            parts = (parts_of(self._task, each.case, value) for value in values)
            own, wanted = (numeric(part.get(self.first_wrong or "")) for part in parts)
            if self.first_wrong in faults and own is not None and wanted is not None:
                samples.append((each.case, own, wanted))
        if not samples or samples[0][0] is not self._shown.case:
            return None
        is_sayable = self.name or self.first_wrong == "result"  # a part is not "the result"
        return relation(samples[:MAX_SAMPLES], self.name) if is_sayable else None
