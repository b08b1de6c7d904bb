"""Finds a small change that makes the learner's answers right. It needs only expected results."""

import ast
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from forward_lab.tutor.diagnosis.changes import edits_of
from forward_lab.tutor.diagnosis.changes.code import Code, Edit
from forward_lab.tutor.diagnosis.changes.search import Search, Sieve, also_on
from forward_lab.tutor.diagnosis.changes.trials import TooManyTurns
from forward_lab.tutor.diagnosis.changes.words import worded
from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.finding import Finding, Proof, quote
from forward_lab.tutor.diagnosis.result.parts import wrong_parts
from forward_lab.tutor.grading.compare import mismatch
from forward_lab.tutor.grading.grade import Attempt, judge
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.tracing.alignment import is_telling
from forward_lab.tutor.tracing.probes import (
    arrays_in,
    further_cases,
    is_ordinary,
    obscurity,
    settings,
)
from forward_lab.tutor.tracing.stages import expected_for, parts_of
from forward_lab.tutor.tracing.trace import Trace
from forward_lab.tutor.values import count_numbers, numeric

CHECKING = 4  # units of work for one call of an author's check
MOST_PLAUSIBLE = 1.9  # a change that costs less is a well-known slip, and needs no second look
MAX_PARTIAL = 2.7  # a costlier one is believed only if it mends every part
MAX_REMOVALS = 25
NOT_ALONE = "That is not the only mistake."
MAY_NEUTRALISE = (
    "operator",
    "name",
    "constant",
    "target",
    "too-early",
    "too-late",
    "out-of-order",
    "size",
    "function",
    "missing-factor",
    "missing-division",
    "sides",
    "new-for-old",
)
REMOVALS = (
    "extra-call",
    "extra-factor",
    "extra-division",
    "extra-term",
    "extra-subtraction",
    "extra-assignment",
)


def _effort(task: Task, failed: Attempt) -> tuple[float, ...]:
    """Every change is tried on one case first, so that should be quick, and not an odd one."""
    case = failed.case
    repeats = sum(value for value in case.args.values() if type(value) is int)
    size = count_numbers(failed.value if case.check else case.args)
    *odd, _, hidden = obscurity(task, case)
    return *odd, size / 50 + repeats + 4 * hidden


class Repairs(Search):
    def __init__(
        self, evidence: Evidence, trace: Trace, suspicion: dict[int, float] | None
    ) -> None:
        self.evidence, task = evidence, evidence.task
        code = Code(trace, task.solution_source)
        super().__init__(task, code, edits_of(code, "mends"), suspicion, evidence.budget)
        self.path = settings(trace.case)
        alike = [each for each in evidence.failures if settings(each.case) == self.path]
        self.first = min(alike or evidence.failures, key=partial(_effort, task))
        self.wrong = wrong_parts(task, self.first)
        by_path = sorted(evidence.searched, key=lambda each: settings(each.case) != self.path)
        self.others = list(filter(self._must_satisfy, by_path))

    def _must_satisfy(self, each: Attempt) -> bool:
        """Drivers all use the same classes, so a change has to satisfy every one of them."""
        function = each.case.function
        concerned = function == self.evidence.function or callable(function) or not each.problem
        return concerned and each is not self.first

    def _after(self, edit: Edit, before: Attempt) -> Attempt:
        self.budget.left -= CHECKING * bool(before.case.check)
        after = judge(self.task, before.case, *self.trials.call(edit.splices, before.case))
        if after.changed and not before.changed:  # it trades one fault for another
            after.problem, after.error = "error", ValueError()
        return after

    def score(self, edit: Edit) -> float:
        """1 when every answer is then right. Less when a second mistake is left."""
        case = self.first.case
        if self.wrong:
            (value, error), _ = self.trials.call(edit.splices, case)
            parts = {} if error else parts_of(self.task, case, value)
            if not self._sieve.may_hold(parts[name] for name in self.wrong if name in parts):
                return 0
        after = self._after(edit, self.first)
        if not after.problem:
            share = self._share(edit, lambda each: each.problem in (None, "dtype"))
            return share if not share or self._holds_further(edit) else 0
        if after.error or self.first.error or len(self.wrong) < 2 or edit.cost > MAX_PARTIAL:
            return 0
        if not (left := wrong_parts(self.task, after)) < self.wrong:
            return 0
        mended = self.wrong - left
        share = self._share(edit, lambda e: not (e.error or mended & wrong_parts(self.task, e)))
        return share * len(mended) / (len(self.wrong) + 1)

    def _holds_further(self, edit: Edit) -> bool:
        """An exception there says nothing: the input may be one that the task rules out."""
        if edit.cost < MOST_PLAUSIBLE:
            return True
        alike = (each.case for each in self.others if settings(each.case) == self.path)
        for base in [self.first.case, *list(alike)[:2]]:
            for case in further_cases(self.task, base) if is_ordinary(self.task, base) else ():
                (value, error), _ = self.trials.call(edit.splices, case)
                problem = mismatch(value, expected_for(self.task, case), case.rules)
                if not error and problem in ("value", "shape"):
                    return False
        return True

    def simplest(self, edit: Edit) -> Edit:
        """A change that only makes a step harmless says less than the removal of that step."""
        edit = self.trials.isolated(
            lambda: next((e for e in edit.members if self.score(e) == 1), edit)
        )
        if not edit.mends or edit.mends.key not in MAY_NEUTRALISE:
            return edit
        holders = [edit.beside, edit.node]
        while isinstance(holders[-1], ast.expr | ast.keyword):
            holders.append(self.code.parent[holders[-1]])
        removals = [
            e for _, e in self.pending if e.mends and e.mends.key in REMOVALS and e.cost < 4
        ]
        chosen = {*(e for e in removals if e.node in holders), *removals[:MAX_REMOVALS]}
        self.budget.left = 3 * MAX_REMOVALS
        return self.run(lambda _, other: other in chosen) or self._any_will_do(edit) or edit

    def _any_will_do(self, edit: Edit) -> Edit | None:
        """When ones serve as well as the other array, that array is not what was needed."""
        if not edit.mends or edit.mends.key != "name" or self.code.rank(edit.node) < 1:
            return None
        if edit.mends.right == "1":
            return None
        name = edit.mends.wrong
        ones = self.code.mend(edit.cost, edit.node, f"__np__.ones_like({name})", "no-part", name)
        return ones if self.trials.isolated(lambda: self.score(ones)) == 1 else None

    def _share(self, edit: Edit, is_right: Callable[[Attempt], bool]) -> float:
        """Odd cases and other branches may go on failing, if the mended numbers are no chance."""
        left, in_branch = 0, self.code.is_in_branch(edit.node)
        for before in self.others:
            if not is_right(self._after(edit, before)):
                left += 1
                elsewhere = in_branch and settings(before.case) != self.path
                apart = elsewhere or not is_ordinary(self.task, before.case)
                if not (before.problem and apart and self._exact):
                    return 0
        failing = sum(bool(each.problem) for each in self.others) + 1
        return (1 - left / failing) * (not left or failing - left > 1 or failing < 4)

    @cached_property
    def _sieve(self) -> Sieve:
        case = self.first.case
        expected = parts_of(self.task, case, self.task.expected(case))
        return Sieve((expected[name] for name in self.wrong), case.rules)

    @cached_property
    def _exact(self) -> bool:
        expected = None if self.first.case.check else self.task.expected(self.first.case)
        numbers = [*arrays_in(expected), numeric(expected)]
        return any(n is not None and is_telling(n) and (n * 1.0 % 1).any() for n in numbers)

    def line_that_lacks(self, step: str) -> int | None:
        """Where the traced call comes right with `step`, such as `/ 1.73`, after a line's value."""
        code, case = self.code, self.code.trace.case
        lines = (
            n
            for scope in code.scopes
            for n in scope.nodes
            if isinstance(n, ast.Assign | ast.Return)
        )
        values = [line.value for line in lines if line.value and code.rank(line.value) >= 0]

        def mends(node: ast.expr) -> bool:
            called = self.trials.call(code.put(node, f"({code.text(node)}) {step}"), case)
            return not judge(self.task, case, *called).problem

        found = self.trials.isolated(lambda: next(filter(mends, values), None))
        return code.line(found) if found else None

    def _what_is_left(self, edit: Edit) -> str:
        """Tries the change on the cases that the search set aside."""
        for before in filter(self._must_satisfy, self.evidence.set_aside):
            if (after := self._after(edit, before)).problem:
                return "" if isinstance(after.error, TooManyTurns) else NOT_ALONE
        return "With that mended, the answers are right."

    def finding(self, edit: Edit) -> Finding:
        whole = edit is not self.best or self.best_score == 1
        edit = self.simplest(edit) if whole else edit
        assert edit.mends
        finding, code = worded(edit.mends), self.code
        node = code.around(edit.node, ast.expr | ast.stmt)
        finding.where = code.site(node) or code.line(node)
        alias = code.trace.naming(code.value(node)) if edit.mends.key == "name" else None
        if (
            alias
            and alias.is_read
            and alias.target == edit.mends.wrong
            and code.trace.source.count(alias.target) == 2
        ):
            finding = worded(edit.mends._replace(wrong=alias.text))  # it is only a second name
            finding.where = alias
            return finding.by(Proof.EXPERIMENT)
        returned = isinstance(node, ast.Name) and isinstance(
            code.parent[node], ast.Return | ast.Tuple
        )
        if (
            returned
            and edit.mends.key.startswith("missing")
            and (made := code.trace.naming(code.value(node)))
        ):
            finding.where = made  # the step belongs where the name gets its value
        if (site := code.site(_context(code, node))) and site.text not in finding.what:
            finding.why = f"Look at {quote(site.text)}. {finding.why}"
        proof = self.trials.isolated(lambda: self._what_is_left(edit)) if whole else NOT_ALONE
        others = also_on(finding.line, map(code.line, edit.others))
        finding.why = " ".join(filter(None, [finding.why.strip(), others, proof]))
        return finding.by(Proof.EXPERIMENT)


def _context(code: Code, node: Any) -> Any:
    """A name or a number alone is hard to find on its line."""
    while len(code.text(node)) < 8 and isinstance(code.parent[node], ast.expr):
        node = code.parent[node]
    return node
