"""Makes a course of some notebooks, and says what became of each task."""

import shutil
import tomllib
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import tomli_w

from forward_lab.authoring.exercise import load_course
from forward_lab.authoring.fields import faults_in
from forward_lab.authoring.files import ExerciseError, contents
from forward_lab.authoring.notebooks import nbgrader, otter
from forward_lab.authoring.notebooks.exercises import BY_HAND, CARRIED, LEFT_OUT, Importer, Outcome
from forward_lab.authoring.notebooks.notebook import Block, Task, read_cells
from forward_lab.authoring.output import OutputError
from forward_lab.authoring.publish import exercise_files
from forward_lab.authoring.quotations import is_quoted, secrets_around
from forward_lab.authoring.shipped import temporary_folder

REPORT = "IMPORTED.txt"
SHOWN_ALREADY = "The notebook shows students all of this solution elsewhere, so it is not withheld."


def _tasks_of(notebook: Path) -> tuple[list[Task], list[Block]]:
    cells = read_cells(notebook)
    with faults_in(notebook):
        if not (otter.is_otter(cells) or nbgrader.is_nbgrader(cells)):
            raise ValueError(
                "it has no nbgrader cells and no Otter questions. Give the source notebook"
            )
        tasks, rest = (otter if otter.is_otter(cells) else nbgrader).tasks_in(cells)
        answers = [answer for task in tasks for answer in task.answers]
        if answers and all("raise NotImplementedError()" in each.solution for each in answers):
            raise ValueError(
                "it has no solutions, so it is the students' copy. Give the source notebook"
            )
    return tasks, rest


def _lines(outcome: Outcome) -> list[str]:
    where = "" if outcome.fate == LEFT_OUT else f" as {outcome.id}"
    why = f": {outcome.reason}" if outcome.reason else ""
    points = f"{outcome.points:g} point{'s' * (outcome.points != 1)}"
    first = f"  {outcome.name} ({points}) is {outcome.fate}{where}{why}."
    return [first, *(f"      {note}" for note in dict.fromkeys(outcome.notes))]


def _unwithhold_what_is_shown(folder: Path) -> list[str]:
    """A later cell may give an earlier task's solution, so that students can go on."""
    exercises = load_course(folder)
    shipped = [content for each in exercises for content in exercise_files(each).values()]
    secrets = secrets_around(exercises)
    shown = dict.fromkeys(
        secret.exercise for each in shipped for secret in is_quoted(secrets, each)
    )
    for path in (folder / id / "exercise.toml" for id in shown):
        config = {"solution": "after-pass"} | tomllib.loads(path.read_text("utf-8"))
        path.write_text(tomli_w.dumps(config, multiline_strings=True), "utf-8")
    return [f"  {id}: {SHOWN_ALREADY}" for id in shown]


def import_notebooks(notebooks: list[Path], out: Path, tell: Callable[[str], None]) -> None:
    """The course is put together elsewhere, so `out` is written whole or not at all."""
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise OutputError(f"{out} already exists. Choose another name.")
    read = [(notebook, *_tasks_of(notebook)) for notebook in dict.fromkeys(notebooks)]
    tell("Running the notebooks' code on this computer, to see that each task works.")
    folder, report, outcomes = temporary_folder() / "course", list[str](), list[Outcome]()
    units = []
    folder.mkdir()

    def say(*lines: str) -> None:
        report.extend(lines)
        for line in lines:
            tell(line)

    for notebook, tasks, rest in read:
        say(notebook.name)
        importer, kept = Importer(notebook, folder, len(outcomes)), list[Outcome]()
        for task in tasks:
            outcomes.append(outcome := importer.add(task))
            kept += [outcome] * (outcome.fate != LEFT_OUT)
            if task is tasks[-1] and outcome.fate != LEFT_OUT:
                importer.add_closing_text(rest, outcome)
            say(*_lines(outcome))
        units += [{"title": notebook.stem, "exercises": [each.id for each in kept]}] * bool(kept)
    for path in contents(folder):
        if not contents(path):
            path.rmdir()
    if not units:
        raise ExerciseError("No task could be carried over, so nothing was written.")
    title = notebooks[0].stem if len(read) == 1 else out.resolve().name
    config = {"title": title, "solution": "withheld", "units": units}
    (folder / "course.toml").write_text(tomli_w.dumps(config), "utf-8")
    say(*_unwithhold_what_is_shown(folder))
    counts = Counter(each.fate for each in outcomes)
    say(", ".join(f"{counts[fate]} {fate}" for fate in (CARRIED, BY_HAND, LEFT_OUT)) + ".")
    (folder / REPORT).write_text("\n".join(report) + "\n", "utf-8")
    shutil.copytree(folder, out, dirs_exist_ok=True)
