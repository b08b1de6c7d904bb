"""The evidence about one failed run. Each piece is gathered once, and only when it is asked for."""

import ast
from functools import cached_property, partial
from types import ModuleType

from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.compare import unchanged
from forward_lab.tutor.grading.grade import Attempt, Grade, attempt
from forward_lab.tutor.grading.redrawing import arrays_in, redrawn
from forward_lab.tutor.tracing.alignment import IMPORT, Alignment, solution_trace
from forward_lab.tutor.tracing.probes import (
    further_cases,
    is_demanding,
    is_ordinary,
    obscurity,
    settings,
)
from forward_lab.tutor.tracing.trace import Trace
from forward_lab.tutor.values import count_numbers

MAX_FRESH = 5


class Evidence:
    def __init__(self, grade: Grade, source: str) -> None:
        self.grade, self.task, self.source = grade, grade.task, source
        self.tree = ast.parse(source)
        self.new_trace = partial(Trace, self.task, source)
        self._traces: dict[Case, Trace] = {}
        self._alignments: dict[Trace, Alignment | None] = {}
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
        self.shown = self.failures[0]  # the test that the learner is shown
        self.first = min(self.failures, key=self._effort)  # and the one that is looked into

    def _effort(self, failed: Attempt) -> tuple[float, ...]:
        """Every change is tried on one case first, so that should be quick, and not an odd one."""
        case = failed.case
        repeats = sum(value for value in case.args.values() if type(value) is int)
        size = count_numbers(failed.value if case.check else case.args)
        *odd, _, hidden = obscurity(self.task, case)
        blank = sum(each.ndim > 1 and not each.any() for each in arrays_in(case.args))
        return *odd, failed.problem == "dtype", size / 50 + repeats / 2 + 4 * (hidden + blank)

    def first_altered_by(self, fix: str) -> Attempt:
        """A failing test in which that change makes a difference, though it may not mend it."""
        learner = self.task.loaded(fix)
        for before in self.failures:
            after = attempt(self.task, learner, before.case)
            if repr(after.error) != repr(before.error) or not unchanged(after.value, before.value):
                return before
        return self.shown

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

    @property
    def patches_a_module(self) -> bool:
        """Whether the code replaces or removes something that a module has."""
        names = vars(self.suspect.learner.module)
        return any(
            isinstance(owner := names.get(getattr(node.value, "id", "")), ModuleType)
            and hasattr(owner, node.attr)
            for node in ast.walk(self.tree)
            if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)
        )

    @cached_property
    def suspect(self) -> Trace:
        """A failing call, without the coincidences in its numbers if the code fails on that too."""
        case = self.first.case
        usable = is_ordinary(self.task, case) and not case.check and self.task.solution_source
        probe = redrawn(self.task, case) if usable else None
        return self.trace(probe if probe and self.trace(probe).attempt.problem else case)

    @cached_property
    def fresh(self) -> list[Attempt]:
        """What the code gives for other sizes and numbers than the tests have."""
        learner = self.task.loaded(self.source)
        cases = [each.case for each in (self.first, *self.attempts)]
        alike = [each for each in cases if settings(each) == settings(self.first.case)]
        bases = [each for each in dict.fromkeys(alike) if is_ordinary(self.task, each)][:2]
        further = [case for base in bases for case in further_cases(self.task, base)]
        return [attempt(self.task, learner, case) for case in further[:MAX_FRESH]]
