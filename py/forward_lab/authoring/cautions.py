"""What works on the page, and would still let a class be marked wrongly or not at all."""

import dis
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

import numpy as np

from forward_lab.authoring.check import AUTHORS_FILES, file_of
from forward_lab.authoring.exercise import Exercise
from forward_lab.authoring.outline import is_built_in
from forward_lab.classroom.judge import prepare
from forward_lab.tutor.grading.marks import groups_of
from forward_lab.tutor.grading.task import Task, task_of
from forward_lab.tutor.values import leaves_of, numeric


def _about_private_tests(exercise: Exercise, task: Task) -> Iterator[str]:
    config, private = exercise.folder / "exercise.toml", exercise.folder / "private.py"
    if not exercise.private:
        if exercise.is_withheld and not is_built_in(exercise.folder):
            yield (
                f"{config}: the solution is withheld, but there are no private tests, so a table "
                "of the public results gets full marks. Add some in private.py."
            )
        return
    if not exercise.is_withheld:
        yield (
            f"{config}: there are private tests, but the solution is in the site's files, and a "
            'copy of it passes them. Set `solution = "withheld"`.'
        )
    for name, cases in groups_of(task).items():
        if name and not any(case in task.unseen for case in cases):
            yield f"{private}: no private test with inputs of its own counts for {name!r}. Add one."


def _raises(driver: Callable[..., Any]) -> bool:
    """Whether it has a `raise` or an `assert`, itself or in the author's helpers that it names."""
    functions = [driver]
    for function in functions:
        if isinstance(function, FunctionType) and function.__code__.co_filename in AUTHORS_FILES:
            code = function.__code__
            if any(each.opname == "RAISE_VARARGS" for each in dis.get_instructions(code)):
                return True
            named = (function.__globals__.get(name) for name in code.co_names)
            functions += [f for f in named if isinstance(f, FunctionType) and f not in functions]
    return False


def _is_a_verdict(result: Any) -> bool:
    """Whether it holds nothing but `True` and errors of about zero."""
    return all(
        (array := numeric(leaf)) is not None
        and (array.all() if np.asarray(leaf).dtype == bool else abs(array).max() < 1e-6)
        for leaf in leaves_of(result)
    )


def _about_drivers(exercise: Exercise, task: Task) -> Iterator[str]:
    for driver in dict.fromkeys(case.function for case in task.cases):
        cases = [case for case in task.cases if case.function is driver]
        verdicts = (not case.check and _is_a_verdict(task.expected(case)) for case in cases)
        if callable(driver) and (_raises(driver) or all(verdicts)):
            yield (
                f"{file_of(exercise, cases[0])}: the driver of the case {cases[0].name!r} judges "
                "for itself, and a student's code can replace it. Have it return what their code "
                "gave, to be compared with the solution's or by a `check`."
            )


def class_warnings(exercise: Exercise) -> list[str]:
    if exercise.is_quiz or exercise.has_cells:
        return []
    with exercise.as_shipped():
        program = exercise.program(private=True)
        task = task_of(program)
        found = [*_about_private_tests(exercise, task), *_about_drivers(exercise, task)]
        try:
            prepare(program)
        except ValueError as error:
            found.append(f"{exercise.folder / 'cases.py'}: {error}")
    return found
