"""The evidence about one failed run. Each piece is gathered once, and only when it is asked for."""

import ast
from collections import Counter
from functools import cached_property, partial
from typing import Any

from forward_lab.tutor.diagnosis.changes.trials import Budget
from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.grade import Attempt, Grade, attempt
from forward_lab.tutor.running.learner import compile_source
from forward_lab.tutor.tracing.alignment import IMPORT, Alignment, solution_trace
from forward_lab.tutor.tracing.probes import (
    further_cases,
    is_demanding,
    is_ordinary,
    magnitude,
    obscurity,
    redrawn,
    squared,
)
from forward_lab.tutor.tracing.trace import Trace
from forward_lab.tutor.values import count_numbers

WORK = 1900  # for all the searches of one diagnosis
FLOW = ast.For | ast.While | ast.comprehension | ast.If | ast.IfExp | ast.Dict


class Evidence:
    def __init__(self, grade: Grade, source: str) -> None:
        self.grade, self.task, self.source = grade, grade.task, source
        self.tree = ast.parse(source)
        self.has_flow = any(isinstance(node, FLOW) for node in ast.walk(self.tree))
        self.budget = Budget(WORK)
        self.new_trace = partial(Trace, self.task, source)
        self.departures: dict[Trace, list[Any]] = {}
        self._traces: dict[Case, Trace] = {}
        self._alignments: dict[Trace, Alignment | None] = {}
        self._probes: set[Case] = set()
        failures = grade.failures or list(filter(None, [grade.unrepeatable or grade.mutation]))
        # With several functions to write, work on the first that fails.
        self.function = failures[0].case.function
        failures = [each for each in failures if each.case.function == self.function]
        # Demanding cases would use up a search, so they wait while a plainer one shows the fault.
        plain = [each for each in failures if not is_demanding(each.case)]
        self.set_aside = [each for each in grade.attempts if plain and is_demanding(each.case)]
        self.searched = [each for each in grade.attempts if not (plain and is_demanding(each.case))]
        self.attempts = [each for each in self.searched if each.case.function == self.function]
        self.failures = sorted(
            plain or failures,
            key=lambda each: (
                each.case not in self.task.examples,
                not is_ordinary(self.task, each.case),
                count_numbers(each.case.args),
            ),
        )

    def trace(self, case: Case) -> Trace:
        if case not in self._traces:
            self._traces[case] = self.new_trace(case)
        return self._traces[case]

    def solution(self, case: Case) -> Trace | None:
        return solution_trace(self.task, case, self._written_out)

    @cached_property
    def _written_out(self) -> tuple[str, ...]:
        """The earlier exercises that the solution imports, and that this code does for itself."""
        imported = IMPORT.findall(self.task.solution_source)
        return tuple(
            name
            for name in imported
            if name in self.task.imports and name not in IMPORT.findall(self.source)
        )

    def alignment(self, trace: Trace) -> Alignment | None:
        """None where the solution is withheld, or gives other numbers on every call."""
        if trace not in self._alignments:
            solution = None if trace.case.check else self.solution(trace.case)
            self._alignments[trace] = Alignment(trace, solution) if solution else None
        return self._alignments[trace]

    def progress(self, trace: Trace) -> int:
        """How many of the solution's lines the code gets through."""
        aligned = self.alignment(trace)
        return len({event.site for event in aligned.formed}) if aligned else 0

    def is_probe(self, trace: Trace) -> bool:
        return trace.case in self._probes

    def _probed(self, case: Case) -> Trace:
        """The case without the coincidences in its numbers, if the code fails on that too."""
        usable = (
            is_ordinary(self.task, case)
            and magnitude(case)
            and not case.check
            and self.task.solution_source
        )
        probe = redrawn(self.task, case) if usable else None
        if probe and self.trace(probe).attempt.problem:
            self._probes.add(probe)
            return self.trace(probe)
        return self.trace(case)

    @cached_property
    def further_attempts(self) -> list[Attempt]:
        """What the code gives for other sizes and numbers than the tests have."""
        learner = self.task.learner()
        learner.load(compile_source(self.source))
        bases = [each.case for each in self.failures if is_ordinary(self.task, each.case)][:3]
        cases = (case for base in bases for case in further_cases(self.task, base))
        return [a for case in cases if not (a := attempt(self.task, learner, case)).error]

    @cached_property
    def plainest(self) -> Case:
        return min((each.case for each in self.attempts), key=partial(obscurity, self.task))

    @cached_property
    def suspects(self) -> list[Trace]:
        """The most telling failing call, and where that one raises, another that does not."""
        # One case's sizes can fit two of an author's mistakes, so go by the one named most often.
        named = Counter(each.mistake.id for each in self.failures if each.mistake)
        cases = sorted(self.failures, key=lambda each: obscurity(self.task, each.case))
        if cases[0].mistake:
            cases.sort(key=lambda each: -named[each.mistake.id] if each.mistake else 0)
        first = self._probed(cases[0].case)
        if not self.is_probe(first):
            return [first, *(self.trace(each.case) for each in cases[1:3] if not each.case.check)]
        if not first.attempt.error:
            return [first]
        square = squared(self.task, cases[0].case)
        quiet = [
            each.case for each in cases if not each.error and is_ordinary(self.task, each.case)
        ]
        if square and (second := self.trace(square)).attempt.problem and not second.attempt.error:
            self._probes.add(square)
            return (
                [first, second] if self.progress(second) > self.progress(first) else [second, first]
            )
        return [first, *map(self._probed, quiet[:1])]

    @cached_property
    def shown(self) -> Attempt:
        """The smallest failing test that shows the first mistake, rather than a later one."""
        first = self.suspects[0]
        for each in self.failures[:3] if self.is_probe(first) else ():
            if self.progress(self.trace(each.case)) <= self.progress(first):
                return each
        same = (each for each in self.failures if each.case is first.case)
        return self.failures[0] if self.is_probe(first) else next(same)
