"""Proves an exercise that test cells judge: its solution passes them, and its starter does not."""

import re

from forward_lab.authoring.exercise import Exercise
from forward_lab.authoring.files import ExerciseError
from forward_lab.tutor.grading.cell_marks import CellTask, is_finished, marks
from forward_lab.tutor.grading.task import compile_task
from forward_lab.tutor.running.cells import Sitting
from forward_lab.tutor.running.learner import error_line, error_message

HIDDEN_MARKER = re.compile(r"(?im)^\s*#+\s*(begin hidden tests?|hidden( test)?)\s*#*\s*$")


def cell_task(exercise: Exercise, private: bool) -> CellTask:
    task = compile_task(exercise.program(private))
    assert isinstance(task, CellTask)
    return task


def in_words(error: BaseException) -> str:
    return f"{type(error).__name__}: {error_message(error)}".removesuffix(": ")


def fault_of_solution(sitting: Sitting) -> str | None:
    """It continues "The solution …"."""
    if error := sitting.error:
        return f"raises {in_words(error)}, on line {error_line(error) or 1}"
    for cell, tried in zip(sitting.cells, sitting.tried, strict=False):
        if tried.error and cell.name:
            rows = "; ".join(f"{term}: {' '.join(text.split())[:200]}" for term, text in tried.rows)
            return f"fails the test {cell.name!r} ({rows})"
    return None


def passes(task: CellTask, source: str) -> bool:
    sitting = task.sit(source)
    return bool(marks(task, sitting.tried, is_finished(source, sitting.error))["passed"])


def _check_names(exercise: Exercise, task: CellTask) -> None:
    folder, named = exercise.folder, {cell.name: cell for cell in task.cells if cell.name}
    parts = [part["name"] for part in exercise.config.get("parts", ())]
    if marker := HIDDEN_MARKER.search(exercise.tests):
        raise ExerciseError(
            f"{folder / 'tests.py'}: `{marker[0].strip()}` hides nothing, as this file is "
            "published. Move those tests to private.py."
        )
    if not named and not exercise.config.get("by_hand"):
        raise ExerciseError(
            f"{folder / 'tests.py'}: it has no test. Begin each with `# %% its name`, or set "
            "`by_hand = true` in exercise.toml."
        )
    for name in (name for name in named if parts and name not in parts):
        file = folder / ("private.py" if named[name].is_private else "tests.py")
        raise ExerciseError(f"{file}: the test {name!r} is none of the `parts` in exercise.toml.")
    for name in (name for name in parts if name not in named):
        raise ExerciseError(f"{folder / 'exercise.toml'}: the part {name!r} has no `# %% {name}`.")


def check_cells(exercise: Exercise) -> int:
    """Returns the number of tests."""
    folder, task = exercise.folder, cell_task(exercise, private=True)
    _check_names(exercise, task)
    for each in (cell_task(exercise, private=False), task)[: 1 + bool(exercise.private)]:
        sitting = each.sit(exercise.solution)
        for line, error in sitting.faults.items():
            raise ExerciseError(f"{folder / 'before.py'}, line {line}: {in_words(error)}.")
        if fault := fault_of_solution(sitting):
            raise ExerciseError(f"{folder / 'solution.py'}: it {fault}.")
    if not exercise.config.get("by_hand") and passes(task, exercise.starter):
        raise ExerciseError(f"{folder / 'starter.py'}: it already passes every test.")
    return len({cell.name for cell in task.cells} - {""})
