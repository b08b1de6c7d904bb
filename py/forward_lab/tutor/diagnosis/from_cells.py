"""Makes cases for the tutor out of what a teacher's test cells do."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, wraps
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.cell_marks import CellTask
from forward_lab.tutor.grading.compare import unchanged
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.running.asserts import Tester
from forward_lab.tutor.running.cells import Cell, Sitting
from forward_lab.tutor.running.learner import error_line
from forward_lab.tutor.running.limits import FILENAME
from forward_lab.tutor.running.nose import nose_modules
from forward_lab.tutor.values import copy_of, count_numbers, is_number_list, leaves_of
from forward_lab.tutor.words import say, translated

MAX_CALLS, MAX_NUMBERS, MAX_REPLAYED = 12, 20_000, 5
PLAIN = (np.ndarray, np.generic, int, float, str, list, type(None))


def _is_plain(value: Any) -> bool:
    leaves = leaves_of(value)
    return (
        all(isinstance(each, PLAIN) for each in leaves)
        and sum(count_numbers(each) for each in leaves if not isinstance(each, list)) <= MAX_NUMBERS
    )


class _Recording(Sitting):
    """Keeps the calls that the tests themselves make of the answer's functions."""

    cases: list[Case]
    solution: ModuleType

    def _recorded(self, function: FunctionType) -> Callable[..., Any]:
        signature, name = inspect.signature(function), function.__name__

        @wraps(function)
        def recorded(*args: Any, **options: Any) -> Any:
            by_a_test = inspect.currentframe().f_back.f_code.co_filename != FILENAME  # type: ignore[union-attr]
            if not by_a_test or sum(case.function == name for case in self.cases) >= MAX_CALLS:
                return function(*args, **options)
            given = dict(signature.bind(*args, **options).arguments)
            before, result = copy_of(given), function(*args, **options)
            if result is not None and _is_plain([before, result]):
                test = translated(self.cells[len(self.tried)].name) or name
                case = Case(
                    say("Call {number}, in “{test}”", number=len(self.cases) + 1, test=test),
                    before,
                    name,
                    lists=any(map(is_number_list, leaves_of(before))),
                    tolerance=1e-7,
                    in_place=[key for key in given if not unchanged(given[key], before[key])],
                )
                self.cases.append(case)
            return result

        return recorded

    def test(self) -> None:
        self.cases, self.solution = [], ModuleType("solution")
        vars(self.solution).update(self.names)
        for name, value in list(self.names.items()):
            is_own = isinstance(value, FunctionType) and value.__code__.co_filename == FILENAME
            takes_any = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
            if is_own and value.__name__ == name and not value.__code__.co_flags & takes_any:
                self.names[name] = self._recorded(value)
        super().test()


@lru_cache(maxsize=8)
def _recording(task: CellTask) -> _Recording:
    recording = _Recording(task.imports.solutions_only(), task.before, task.cells, task.reference)
    recording.cases = []
    recording.run(task.time_limit, task.private_files)
    return recording


class _TutorsTask(Task):
    def __init__(self, task: CellTask, sitting: Sitting, cases: list[Case]) -> None:
        super().__init__(task.config | {"parts": []}, "", "", task.imports)
        self.given, self.cases = sitting.given, cases
        self.stand_ins = nose_modules()

    def signature(self, name: str) -> inspect.Signature:
        return inspect.signature(getattr(self.solution, name))


def _replay(cells: Sequence[Cell]) -> Case:
    """With no solution to compare with, a change has only to get the last of these to pass."""

    def passes(module: ModuleType) -> float:
        tester = Tester(vars(module))
        for cell in cells[:-1]:
            with suppress(Exception):
                tester.run(cell.source)
        try:
            tester.run(cells[-1].source)
        except Exception as error:
            if error_line(error):  # it is the learner's own
                raise
            return 0.0
        return 1.0

    return Case(translated(cells[-1].name), {}, passes)


class _Replaying(_TutorsTask):
    def solve(self, case: Case) -> Any:
        return 1.0


def tutors_tasks(task: CellTask, sitting: Sitting, failed: int | None) -> Iterator[Task]:
    """The most telling first. `failed` is the place of the first test that fails."""
    if task.reference and failed is not None and (recording := _recording(task)).cases:
        compared = _TutorsTask(task, sitting, recording.cases)
        compared.solution, compared.solution_source = recording.solution, task.reference
        yield compared
    places = [at for at, cell in enumerate(task.cells) if cell.name and at != failed]
    replayed = [] if failed is None else [failed, *places[:MAX_REPLAYED]]
    cases = [_replay(task.cells[: at + 1]) for at in replayed] or [_replay([Cell("", "")])]
    yield _Replaying(task, sitting, cases)
