"""Whether a change mends a learner's code. Nothing is blamed on a line that has not passed here."""

import ast
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from forward_lab.tutor.diagnosis.changes.borrowed import BORROWED
from forward_lab.tutor.diagnosis.changes.code import Code, Edit, Splice, callee
from forward_lab.tutor.diagnosis.changes.rewriting import rewritten
from forward_lab.tutor.diagnosis.changes.trials import Budget, TooManyTurns, Trials
from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.gains import (
    comes_right,
    feeds_a_later_line,
    foreign_lines,
    forestalls,
    gained_by,
    idles,
    is_a_step_of_the_solution,
    loses,
    misnames,
)
from forward_lab.tutor.diagnosis.result.parts import ARGUMENTS, RAISES, WHOLE, faults_in
from forward_lab.tutor.diagnosis.soundness import Soundness
from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.grade import Attempt
from forward_lab.tutor.tracing.alignment import (
    Alignment,
    computed,
    has_fractions,
)
from forward_lab.tutor.tracing.probes import is_about_types, is_ordinary, most_varied, settings
from forward_lab.tutor.tracing.recorder import Event
from forward_lab.tutor.tracing.trace import Trace, learner_for
from forward_lab.tutor.values import leaves_of, numeric

MAX_STORED = 40  # values of one trial that are held against the solution's
CHECKING, TRACING = 4, 25  # units of work for an author's check, and for a traced call
EVALUATIONS_PER_UNIT = 400
OTHER_TESTS = 3  # on which a change that is only a part of the mend has to help as well
BENDS = ("missing-power", "missing-logarithm", "missing-activation", "missing-size", "missing-root")


class Proof(NamedTuple):
    edit: Edit
    fix: str  # the learner's whole code, changed
    whole: bool  # else another mistake is left
    settles: bool  # a function, or one of its results, is then right in every test of values
    suffices: bool  # only tests with lists or whole numbers may still fail
    gained: Sequence[Event] = ()  # the solution's values that the code makes only now
    foreign: int = 0  # how many of its lines then still make values that the solution does not
    witnessed: bool = False  # the value that it changes becomes the solution's


def _mark(value: Any) -> tuple[int, float] | None:
    """Tells two values apart sooner than a comparison, however their axes lie."""
    if isinstance(value, float):
        return 1, value * value
    if type(value) is np.ndarray and value.dtype.kind == "f":
        return value.size, float(np.vdot(value, value))
    return None


def _outcome(value: Any) -> tuple[bytes, ...]:
    numbers = (numeric(leaf) for leaf in leaves_of(value))
    return tuple((each.round(9) + 0).tobytes() for each in numbers if each is not None)


class Prover:
    def __init__(self, evidence: Evidence, code: Code, budget: Budget) -> None:
        self.evidence, self.task, self.code, self.budget = evidence, evidence.task, code, budget
        self.trials = Trials(
            self.task, code.layout, learner_for(self.task, evidence.source), budget
        )
        self.case, self.aligned = code.trace.case, evidence.alignment(code.trace)
        self.lines = Soundness(code, self.aligned)
        self.faults = faults_in(
            self.task, self.case, code.trace.result, code.trace.attempt.error, code.trace.args
        )
        self.helpful: set[Edit] = set()  # proved, or else likely to belong on an earlier line
        self.leads: dict[Edit, object] = {}  # those that help the traced call, and its outcome
        self.one_change_passes = False
        self._missing: dict[int, list[float]] = {}
        for event in computed(self.aligned.solution.trace) if self.aligned else ():
            if self.aligned and event not in self.aligned.formed and has_fractions(event):
                size, mark = _mark(event.value) or (0, 0)
                self._missing.setdefault(size, []).append(mark)

    def _faults(self, edit: Edit, case: Case) -> set[str]:
        self.budget.left -= CHECKING * bool(case.check)
        (value, error), args = self.trials.call(edit.splices, case)
        self._cut_short, self._value = isinstance(error, TooManyTurns), value
        return faults_in(self.task, case, value, error, args)

    def _near_matches(self) -> set[bytes]:
        """The values that the last trial stored, and that may be ones which the code lacks."""
        distinct = {id(value): value for value in islice(self.trials.stored, 5 * MAX_STORED)}
        values = islice(distinct.values(), MAX_STORED if self._missing else 0)
        return {
            np.asarray(value).tobytes()
            for value in values
            if getattr(value, "size", 1) in self._missing and (mark := _mark(value))
            if any(math.isclose(mark[1], each) for each in self._missing[mark[0]])
        }

    @cached_property
    def _old_matches(self) -> set[bytes]:
        """A value with the wrong sign or order is one already, whatever a change does."""
        self.trials.call((), self.case)
        return self._near_matches()

    def prove(self, edit: Edit) -> Proof | None:
        """With this change alone, an output or a stage comes right, and nothing goes wrong."""
        self.budget.left -= self.code.trace.evaluations / EVALUATIONS_PER_UNIT
        old_matches, left = self._old_matches, self._faults(edit, self.case)
        mended = self.faults - left - {RAISES, *[ARGUMENTS] * (RAISES in self.faults)}
        if not left <= self.faults:
            return None
        new = self._near_matches() - old_matches
        if not (mended or new):
            return None
        if self.lines.spoils_a_sound_line(edit):
            return None
        only_starts = edit.slip == "formula" and self.lines.is_interim(edit)
        if self.lines.abandons(edit) or (only_starts and (left or self.lines.is_dull(edit.node))):
            return None
        self.leads[edit] = frozenset(left), _outcome(self._value) or frozenset(new)
        whole = suffices = not left
        settles = bool(mended - {ARGUMENTS})
        for case, before, is_like in self._inputs:
            left = self._faults(edit, case)
            if is_like and mended & left:  # one input can put another result right by chance
                mended -= left
                if not (mended or new):
                    return None
            if not left <= before:
                return None
            whole &= not left
            if not is_about_types(self.task, case):
                suffices &= not left
                settles &= case.function != self.case.function or not left & (mended | {RAISES})
        settles &= bool(mended - {ARGUMENTS})
        self.one_change_passes |= whole
        if (edit.others or edit.slip == "exchanged") and self._has_an_idle_place(edit):
            return None
        if whole and edit.slip in BORROWED and self._undoes_another_line(edit):
            return None
        fix = rewritten(self.evidence.source, self.code.layout, edit.splices)
        if self.aligned:
            return self._step_by_step(Proof(edit, fix, whole, settles, suffices), mended)
        is_sure = whole or (mended - {WHOLE} and self.evidence.task.solution_source == "")
        if not is_sure or (whole and Trace(self.task, fix, self.case).attempt.problem):
            return None  # a trial only stands in for the changed text
        return Proof(edit, fix, whole, whole, whole)

    def is_harmless(self, edit: Edit) -> bool:
        inputs = [(self.case, self.faults, True), *self._inputs]
        return all(self._faults(edit, case) <= before for case, before, _ in inputs)

    def tests_won(self, edit: Edit) -> int:
        """How many failing tests pass with it, if the traced call does."""
        failing = () if self._faults(edit, self.case) else self.evidence.failures
        return sum(not self._faults(edit, each.case) for each in failing)

    def _step_by_step(self, proof: Proof, mended: set[str]) -> Proof | None:
        """Holds the values that the changed code makes on its way against the solution's."""
        assert self.aligned
        edit, fix, whole, settles, *_ = proof
        self.helpful.add(edit)
        after = self._after(fix, self.code.trace)
        if whole and after.theirs.trace.attempt.problem:
            return None
        gained = gained_by(self.aligned, after)
        if loses(self.aligned, after) or self.lines.goes_round(edit, after, whole):
            return None
        may_idle = edit.slip.startswith(("extra", "special", "needless", "argument-unused"))
        may_idle |= whole and not is_ordinary(self.task, self.evidence.first.case)
        if not may_idle and idles(self.aligned, after):
            return None
        if edit.slip.startswith("missing") and forestalls(self.aligned, after):
            return None
        if (
            edit.slip in BENDS
            and self.code.rank(edit.node)
            and not is_a_step_of_the_solution(self.aligned, after)
        ):
            return None
        if self.lines.undoes_its_line(edit) and not self.lines.takes_the_place(edit, gained):
            return None
        # These make no new value, but hand back one that was there.
        is_chosen = edit.slip == "name" and self.code.is_handed_back(edit.node)
        is_kept = edit.slip == "overwritten" and self.lines.is_right(edit.node.value)
        is_sure = settles and (is_chosen or is_kept)
        statement = self.code.layout.written[self.code.around(edit.node)]
        feeds = feeds_a_later_line(after, gained, statement.end_lineno)
        feeds &= isinstance(statement, ast.Assign)  # a helper may only have been called too soon
        if not (whole or is_sure or self._is_part_of_the_mend(edit, fix, mended, gained, feeds)):
            return None
        if edit.slip in ("formula", "unshifted") and not (whole or settles):
            # These can bring a line to the solution's value though it was sound.
            is_first = self.aligned.theirs.suspicion.get(statement.lineno) == "first"
            if edit.slip == "unshifted" or not (feeds and is_first):
                return None
        is_added = edit.slip.endswith("-unused") and edit.sign in ("+", "-")
        if is_added and not (whole or settles) and self.code.around(edit.node, ast.For | ast.While):
            return None  # on the first turn, it stands in for a wrong start
        is_late = not whole or isinstance(self.code.around(edit.node), ast.Return)
        if is_late and misnames(after, gained, self.code.line(self.code.around(edit.node))):
            return None
        witnessed = comes_right(self.aligned, after)
        return proof._replace(gained=gained, foreign=foreign_lines(after), witnessed=witnessed)

    def _has_an_idle_place(self, edit: Edit) -> bool:
        """Whether the code passes with one of its places left as it is, or all but one."""
        fewer = (edit.splices[:at] + edit.splices[at + 1 :] for at in range(len(edit.splices)))
        single = ((each,) for each in edit.splices)
        return any(self._passes(edit, splices) for splices in dict.fromkeys([*fewer, *single]))

    def _is_part_of_the_mend(
        self, edit: Edit, fix: str, mended: set[str], gained: list[Event], feeds: bool
    ) -> bool:
        """While another mistake is left, a change can help by chance, so more is asked of it."""
        helper = self.code.around(edit.node, ast.FunctionDef)
        calls = (node for node in self.code.parent if helper and callee(node) == helper.name)
        if len(list(calls)) > 1 and WHOLE not in mended:
            return False  # it may be right for one caller, and be called by mistake by another
        if edit.others or self.code.line(self.code.around(edit.node)) in self.code.copied:
            return False  # such a place may well be right as it is
        if self.lines.has_a_twin(edit):
            return False
        if edit.slip.startswith("extra") and self.code.trace.attempt.error:
            return False  # taking away what raises always gets further
        if edit.slip == "formula" and (
            self.lines.is_right(edit.node) or self.lines.is_opposite(edit.node)
        ):
            return False
        is_in_place = edit.slip != "missing-line" and self.lines.takes_the_place(edit, gained)
        if edit.slip in BORROWED and not (mended or feeds or is_in_place):
            return False
        if edit.slip in BORROWED and self.code.trace.attempt.problem == "dtype":
            return False  # the formula was right, and only its numbers were whole
        if WHOLE in mended and self.evidence.fresh:
            return True
        return bool(gained) and (bool(mended - {WHOLE}) or self._is_a_stage(edit, fix, gained))

    def confirmed(self, proof: Proof) -> Proof | None:
        """The same, after the checks and the long cases that would use up a search."""
        if not (proof.settles or proof.suffices or self._helps_elsewhere(proof)):
            return None
        if (proof.whole and self._only_switches_off(proof)) or self._drops_a_guard(proof.edit):
            return None
        for each in self.evidence.set_aside:
            left = self._faults(proof.edit, each.case)
            if not (left <= self._before(each) or self._cut_short):
                return None
            proof = proof._replace(whole=proof.whole and (not left or self._cut_short))
        return proof if proof.whole or not proof.edit.others else None

    def _passes(self, edit: Edit, splices: tuple[Splice, ...]) -> bool:
        cases = [self.case, *(case for case, _, _ in self._inputs)]
        return not any(self._faults(replace(edit, splices=splices), case) for case in cases)

    def _drops_a_guard(self, edit: Edit) -> bool:
        """Whether a changed condition lets in a division by 0 that the code had kept out."""
        if not self.code.is_in_a_condition(edit.node):
            return False

        def breaks(splices: tuple[Splice, ...], case: Case) -> bool:
            with np.errstate(divide="raise", invalid="raise"):
                return isinstance(self.trials.call(splices, case)[0].error, FloatingPointError)

        return any(breaks(edit.splices, c) and not breaks((), c) for c, _, _ in self._inputs)

    def _only_switches_off(self, proof: Proof) -> bool:
        """Whether it does as well to have no such step, or a constant for the new value."""
        code, edit = self.code, proof.edit
        line = code.around(edit.node)
        if isinstance(line, ast.If) and line is not edit.node:
            return self._passes(edit, code.put(line.test, "False"))
        if edit.slip != "name" or proof.witnessed:
            return False
        ones = tuple((start, end, f"__np__.ones_like({text})") for start, end, text in edit.splices)
        return self._passes(edit, ones) or self._passes(edit, code.put(line, "pass"))

    def _undoes_another_line(self, edit: Edit) -> bool:
        """Whether a line with a stray value now does nothing. The mistake may be there."""
        code = self.code
        scope = next(s for s in code.scopes if edit.node in s.nodes)
        for line in (n for n in scope.nodes if isinstance(n, ast.Assign | ast.AugAssign)):
            (start, end), name = code.span(line), code.target(line).partition("[")[0]
            is_used = name.isidentifier() and scope.is_read_after(name, line)
            if not is_used or any(start <= at < end for at, _, _ in edit.splices):
                continue
            if not isinstance(code.value(line.value), np.ndarray | float):
                continue
            is_stray = self.lines.ever_strays(line.value) or not self.lines.is_right(line.value)
            if is_stray and self._passes(edit, edit.splices + code.put(line, "pass")):
                return True
        return False

    def _before(self, attempt: Attempt) -> set[str]:
        faults = faults_in(self.task, attempt.case, attempt.value, attempt.error, None)
        faults |= {ARGUMENTS} if attempt.changed else set()
        return faults | self.faults if attempt.problem or attempt.changed else faults

    @cached_property
    def _inputs(self) -> list[tuple[Case, set[str], bool]]:
        """Each other input, what may stay wrong on it, and whether it is like the traced one.

        One that is unlike it, by its settings or its numbers, may be failing for another reason.
        """
        kind = settings(self.case), is_ordinary(self.task, self.evidence.first.case)
        inputs = [
            (
                each.case,
                self._before(each),
                (settings(each.case), is_ordinary(self.task, each.case)) == kind,
            )
            for each in self.evidence.searched
            if each.case is not self.case
        ]
        inputs.sort(key=lambda each: (not each[2], not each[1]))
        fresh = [(each.case, self._before(each), kind[1]) for each in self.evidence.fresh]
        return [*inputs[:2], *fresh, *inputs[2:]]

    def _after(self, fix: str, trace: Trace) -> Alignment:
        before = self.evidence.alignment(trace)
        assert before
        self.budget.left -= TRACING + trace.evaluations / 20
        return Alignment(Trace(self.task, fix, trace.case), before.solution.trace)

    def _is_a_stage(self, edit: Edit, fix: str, gained: list[Event]) -> bool:
        """With a second mistake after it, a line is mended if its value is right, and is used.

        The value must be the one that the line was meant for, on a fresh input too.
        """
        named = self.lines.takes_the_place(edit, gained)
        if self.lines.is_interim(edit) or not (named or len({each.site for each in gained}) > 1):
            return False
        traces = [self.evidence.trace(each.case) for each in self.evidence.fresh[:1]]
        return all(
            gained_by(self.evidence.alignment(each), self._after(fix, each)) for each in traces
        )

    def _helps_elsewhere(self, proof: Proof) -> bool:
        """In other tests too: two counts, or two whole numbers, can agree by chance."""
        own = self.evidence.first.case
        others = (each.case for each in self.evidence.failures if each.case is not own)
        alike = [c for c in others if is_ordinary(self.task, c) and settings(c) == settings(own)]
        for case in most_varied(self.task, alike)[:OTHER_TESTS]:
            trace = self.evidence.trace(case)
            if before := self.evidence.alignment(trace):
                after = self._after(proof.fix, trace)
                values = (e.value for e in computed(after.theirs.trace) if e.value is not None)
                if after.formed.keys() <= before.formed.keys() and not all(map(trace.find, values)):
                    return False
        return True
