"""Looks for a withheld solution in the code that has to ship: checks, drivers and the starter."""

import ast
import copy
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from forward_lab.authoring.exercise import Exercise
from forward_lab.authoring.files import ExerciseError
from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.values import copy_of, leaves_of, map_leaves, numeric

OPERATIONS = (ast.BinOp, ast.Call, ast.Subscript)
SEEN = "_seen_by_check"


def _form(node: ast.AST) -> str:
    """With its variables numbered in order, so that other names make no difference."""
    node, numbers = copy.deepcopy(node), dict[str, int]()
    for each in ast.walk(node):
        if isinstance(each, ast.Name):
            each.id = str(numbers.setdefault(each.id, len(numbers)))
    return ast.dump(node)


def _size(node: ast.AST) -> int:
    return sum(isinstance(each, OPERATIONS) for each in ast.walk(node))


def _forms(tree: ast.AST) -> dict[str, int]:
    return {_form(n): n.lineno for n in ast.walk(tree) if isinstance(n, OPERATIONS)}


def _copied_line(exercise: Exercise, tree: ast.AST) -> int | None:
    """Where it repeats most of what one of the solution's functions computes."""
    theirs, given = _forms(tree), _forms(ast.parse(exercise.starter))
    for function in ast.walk(ast.parse(exercise.solution)):
        if isinstance(function, ast.FunctionDef):
            statements = (n for n in ast.walk(function) if isinstance(n, ast.stmt))
            values = (getattr(each, "value", None) for each in statements)
            steps = [v for v in values if isinstance(v, OPERATIONS) and _form(v) not in given]
            copied = [step for step in steps if _form(step) in theirs]
            if sum(map(_size, copied)) >= max(2, 0.75 * sum(map(_size, steps))):
                return theirs[_form(max(copied, key=_size))]
    return None


class _Watched(ast.NodeTransformer):
    """Passes the value of each operation through a function."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        if not isinstance(node, ast.BinOp | ast.Call):
            return node
        return ast.Call(ast.Name(SEEN, ast.Load()), [node, ast.Constant(node.lineno)], [])


def _arrays(value: Any) -> list[Any]:
    return [array for leaf in leaves_of(value) if (array := numeric(leaf)) is not None]


def _same(a: Any, b: Any) -> bool:
    return bool(a.shape == b.shape and np.allclose(a, b, rtol=1e-7, atol=0))


def _spoiled(value: Any) -> Any:
    return map_leaves(value, lambda leaf: leaf if (a := numeric(leaf)) is None else a * 1.01)


class _Spoiler:
    """Stands in for the learner's module. Its functions are slightly wrong."""

    def __init__(self, task: Task, answers: list[Any]) -> None:
        self._task, self._answers = task, answers

    def __getattr__(self, name: str) -> Any:
        def slightly_wrong(*args: Any, **options: Any) -> Any:
            answer = getattr(self._task.solution, name)(*args, **options)
            self._answers.append(answer)
            return _spoiled(answer)

        return slightly_wrong


def _computing_lines(task: Task, statements: list[ast.stmt]) -> Iterator[int]:
    """Where a check or a driver arrives at the right answer, though it was given a wrong one."""
    seen: list[tuple[int, Any]] = []

    def note(value: Any, line: int) -> Any:
        seen.append((line, copy_of(value)))
        return value

    tree = _Watched().visit(ast.Module(copy.deepcopy(statements), []))
    module = task.imports.authors_module("cases", "")
    vars(module)[SEEN] = note
    exec(compile(ast.fix_missing_locations(tree), "<cases.py>", "exec"), vars(module))
    cases: list[Case] = task.cases_in(module, "EXAMPLES") + task.cases_in(module, "TESTS")
    for case in (each for each in cases if each.check or callable(each.function)):
        seen.clear()
        answers: list[Any] = []
        with suppress(Exception), np.errstate(all="ignore"):
            result = task.call(_Spoiler(task, answers), case, copy_of(case.args))  # type: ignore[arg-type]
            if case.check:
                case.check(result, **copy_of(case.args))
        given = _arrays(case.args)
        # A round number, or an argument, could be there by chance.
        telling = [
            array
            for array in _arrays(answers)
            if (len(np.unique(array)) > 1 or (array % 0.5).any())
            and not any(_same(array, each) for each in given)
        ]
        for line, value in seen:
            if any(_same(a, b) for a in _arrays(value) for b in telling):
                yield line


def check_for_leaks(exercise: Exercise, task: Task, cases: list[ast.stmt]) -> None:
    line = _copied_line(exercise, ast.Module(cases, []))
    if line := line or next(_computing_lines(task, cases), None):
        raise ExerciseError(
            f"{exercise.folder / 'cases.py'}, line {line}: this works out the answer, and would "
            "give the withheld solution away. Move the cases that use it to private.py."
        )
