"""Writes one notebook's tasks as exercises, and runs each to see that it works."""

import ast
import math
import re
import shutil
import time
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomli_w

from forward_lab.authoring.check import BESIDE_CELLS, IN_THE_BROWSER
from forward_lab.authoring.check_cells import cell_task, fault_of_solution, in_words, passes
from forward_lab.authoring.config import MAX_TIME_LIMIT
from forward_lab.authoring.exercise import load_exercise
from forward_lab.authoring.notebooks import set_up, side_files
from forward_lab.authoring.notebooks.magics import parsed
from forward_lab.authoring.notebooks.notebook import UNNAMED, Answer, Block, Code, Task, Test, Text
from forward_lab.authoring.notebooks.prose import Prose, fenced, title_in
from forward_lab.authoring.notebooks.set_up import Step, words_in
from forward_lab.authoring.shipped import files_read
from forward_lab.tutor.grading.cell_marks import does_something
from forward_lab.tutor.running.cells import HEADER, Cell, Sitting
from forward_lab.tutor.running.imports import module_name

CARRIED, BY_HAND, LEFT_OUT = "carried over", "to be marked by hand", "left out"
SLOWER = 10  # how many times as long a right answer may take in a browser as the solution does here
LEAST_SECONDS = 5
SLOW_STEP = 0.2  # seconds. Such a step is run only for the tasks that need it
WIDE_INTEGERS = re.compile(r"\bint64\b")


class UnfitError(Exception):
    """Why a task cannot be an exercise."""


@dataclass
class Outcome:
    name: str
    id: str
    fate: str = CARRIED
    reason: str = ""
    points: float = 0
    notes: list[str] = field(default_factory=list)


def slug(text: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())
    return "-".join(words)[:40].strip("-")


def _as_cell(source: str) -> str:
    """A comment of the teacher's must not begin a cell."""
    return HEADER.sub(r"#\1", source)


def _answer_file(blocks: list[Block], side: str) -> str:
    """From the first answer to the last, with the code that is given between them."""
    places = [at for at, each in enumerate(blocks) if isinstance(each, Answer)]
    cells = (
        getattr(each, side) if isinstance(each, Answer) else each.source
        for each in blocks[places[0] : places[-1] + 1]
        if isinstance(each, Answer) or (isinstance(each, Code) and parsed(each.source))
    )
    return "\n\n# %%\n".join(_as_cell(each) for each in cells if each.strip()) + "\n"


class Importer:
    """For one notebook. `steps` grows with each task: it is all that could run before the next."""

    def __init__(self, notebook: Path, course: Path, order: int) -> None:
        self.beside, self.course, self.order = notebook.resolve().parent, course, order
        self.prefix = slug(notebook.stem) or "notebook"
        self.steps: list[Step] = []
        self.available = IN_THE_BROWSER | BESIDE_CELLS
        self.available |= {
            path.stem for path in self.beside.iterdir() if path.suffix == ".py" or path.is_dir()
        }

    def _add_steps(self, source: str, is_optional: bool = False) -> None:
        for step in set_up.steps_in(source, is_optional):
            if lacking := set_up.missing_modules(step.text, self.available):
                step.lacks = f"it needs {', '.join(lacking)}, which the browser does not have"
            self.steps.append(step)

    def _why_undefined(self, wanted: set[str]) -> str | None:
        lacking = (step.lacks for step in set_up.needed(self.steps, wanted) if step.lacks)
        return next(lacking, None)

    def _id(self, task: Task) -> str:
        name = "" if UNNAMED.fullmatch(task.name) else slug(task.name)
        stem = f"{self.prefix}-{name}" if name else self.prefix
        numbered = (f"{stem}-{n}" if n > 1 or not name else stem for n in range(1, 10_000))
        return next(each for each in numbered if not (self.course / each).exists())

    def _lesson(self, blocks: list[Block], prose: Prose) -> str:
        last = max((at for at, each in enumerate(blocks) if isinstance(each, Answer)), default=0)
        first = next((at for at, each in enumerate(blocks) if isinstance(each, Answer)), last)
        texts = (
            prose.markdown(each) if isinstance(each, Text) else fenced(each.source)
            for at, each in enumerate(blocks)
            if isinstance(each, Text) or (isinstance(each, Code) and not first < at < last)
            if isinstance(each, Text) or re.search(r"(?m)^\s*[^#\s]", each.source)
        )
        return "\n\n".join(filter(None, texts)) + "\n"

    def _write_tests(self, task: Task, folder: Path) -> list[dict[str, Any]]:
        """Gives the parts."""
        last = max(at for at, each in enumerate(task.blocks) if isinstance(each, Answer))
        public, private, parts = [], [], dict[str, dict[str, Any]]()
        for each in task.blocks[last + 1 :]:
            if isinstance(each, Code):
                steps = set_up.steps_in(each.source)
                runs = [s.text for s in steps if not set_up.missing_modules(s.text, self.available)]
                public += ["# %%\n" + "\n".join(runs)] if runs else []
            elif isinstance(each, Test):
                if not (parsed(each.public) and parsed(each.private)):
                    raise UnfitError(f"its test {each.name} is not valid Python")
                if any(does_something(Cell("", code)) for code in (each.public, each.private)):
                    public.append(f"# %% {each.name}\n{_as_cell(each.public)}".rstrip())
                    private += [f"# %% {each.name}\n{_as_cell(each.private)}"] * bool(each.private)
                    part = parts.setdefault(each.name, {"name": each.name, "points": 0})
                    part["points"] = round(part["points"] + each.points, 6)
                    part |= {"feedback": each.feedback} if each.feedback and each.public else {}
        (folder / "tests.py").write_text("\n\n".join(public) + "\n" * bool(public), "utf-8")
        if private:
            (folder / "private.py").write_text("\n\n".join(private) + "\n", "utf-8")
        return list(parts.values())

    def _copy_files(self, folder: Path, steps: list[Step]) -> None:
        """What only private tests name stays private."""
        earlier = (self.course / step.exercise for step in steps if step.exercise)
        shown = [folder / name for name in ("lesson.md", "before.py", "starter.py", "tests.py")]
        shown += [each / "solution.py" for each in (folder, *earlier)]
        public = side_files.named_by_all(shown, self.beside)
        private = side_files.named_by_all([folder / "private.py"], self.beside)
        for name, path in (private | public).items():
            copy = folder / ("data" if name in public else "private") / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)

    def _try(self, folder: Path, steps: list[Step]) -> tuple[Sitting, float]:
        """Steps that cannot run are taken out, as a notebook goes on after an error too."""
        while True:
            (folder / "before.py").write_text("".join(f"{s.text}\n" for s in steps), "utf-8")
            self._copy_files(folder, steps)
            exercise = load_exercise(folder)
            with exercise.as_shipped(), files_read():
                start, sitting = time.monotonic(), cell_task(exercise, True).sit(exercise.solution)
            line, by_line = 1, {}
            for step in steps:
                by_line[line + step.text.count("\n@") + step.text.startswith("@")] = step
                line += step.text.count("\n") + 1
            for line, seconds in sitting.seconds.items():
                by_line[line].is_optional |= seconds > SLOW_STEP
            if not sitting.faults:
                return sitting, time.monotonic() - start
            for line, error in sitting.faults.items():
                step = by_line[line]
                step.lacks = self._why_undefined(step.uses - step.sets) or (
                    f"the earlier line `{step.text.splitlines()[0][:60]}` raises {in_words(error)}"
                )
            steps[:] = [step for step in steps if not step.lacks]

    def _code(self, task: Task, folder: Path, config: dict[str, Any], outcome: Outcome) -> None:
        files = {side: _answer_file(task.blocks, side) for side in ("starter", "solution")}
        if not parsed(files["solution"]):
            raise UnfitError("its solution is not valid Python")
        for name, text in files.items():
            (folder / f"{name}.py").write_text(text, "utf-8")
        parts = self._write_tests(task, folder)
        tests = "\n".join(text for each in task.tests for text in (each.public, each.private))
        lacking = set_up.missing_modules(files["solution"], self.available)
        if lacking:
            raise UnfitError(f"it needs {', '.join(lacking)}, which the browser does not have")
        wanted = words_in(
            files["solution"] + files["starter"] + (folder / "tests.py").read_text("utf-8") + tests
        )
        steps = set_up.before(self.steps, wanted)
        _write_config(folder, config | {"time_limit": MAX_TIME_LIMIT})
        sitting, seconds = self._try(folder, steps)
        fault = fault_of_solution(sitting)
        errors = (sitting.error, *(each.error for each in sitting.tried))
        undefined = {each.name or "" for each in errors if isinstance(each, NameError)}
        lacks = self._why_undefined(undefined)
        if sitting.error:
            raise UnfitError(lacks or f"its solution {fault}")
        outcome.points = task.by_hand or sum(each.points for each in task.tests)
        config["time_limit"] = min(max(math.ceil(SLOWER * seconds), LEAST_SECONDS), MAX_TIME_LIMIT)
        exercise = load_exercise(folder)
        with exercise.as_shipped(), files_read():
            fault = fault or fault_of_solution(cell_task(exercise, False).sit(exercise.solution))
            is_idle = parts and not fault and passes(cell_task(exercise, True), exercise.starter)
        if task.remark:
            outcome.reason = task.remark
        elif lacking := set_up.missing_modules(tests, self.available):
            outcome.reason = f"its tests need {', '.join(lacking)}, which the browser does not have"
        elif fault:
            outcome.reason = lacks or f"its solution {fault}"
        elif is_idle:
            outcome.reason = "its starter passes its tests"
        elif not parts:
            outcome.reason = "it has no tests"
        if outcome.reason:
            outcome.fate, config["by_hand"] = BY_HAND, True
            (folder / "tests.py").write_text("", "utf-8")
            (folder / "private.py").unlink(missing_ok=True)
            shutil.rmtree(folder / "private", ignore_errors=True)
        elif WIDE_INTEGERS.search(tests):
            outcome.notes.append(
                "Its tests mention int64, and NumPy's usual integer in a browser is int32."
            )
        has_parts = outcome.points and not outcome.reason
        if has_parts:
            outcome.points = round(sum(part["points"] for part in parts), 3)
        config |= {"parts": parts} if has_parts else {"points": outcome.points}
        if not steps:
            (folder / "before.py").unlink()

    def _note_answer(self, task: Task, outcome: Outcome) -> None:
        """What later tasks may use: the answer, and whatever its tests set."""
        solution = _answer_file(task.blocks, "solution")
        names = sorted(set_up.names_set(solution))
        if names:
            step = Step(
                f"from {module_name(outcome.id)} import {', '.join(names)}",
                set(names),
                words_in(solution),
            )
            step.exercise, step.lacks = outcome.id, outcome.reason * (outcome.fate == LEFT_OUT)
            step.is_optional = not all(
                isinstance(each, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)
                for each in (parsed(solution) or ast.Module([], [])).body
            )
            self.steps.append(step)
        last = max(at for at, each in enumerate(task.blocks) if isinstance(each, Answer))
        for each in task.blocks[last + 1 :]:
            if isinstance(each, Code | Test):
                self._add_steps(each.source if isinstance(each, Code) else each.public, True)

    def add(self, task: Task) -> Outcome:
        outcome = Outcome(task.name, self._id(task))
        folder = self.course / outcome.id
        folder.mkdir()
        prose = Prose(self.beside, folder, outcome.notes.append)
        for each in task.blocks:
            if isinstance(each, Answer):
                break
            self._add_steps(each.source if isinstance(each, Code) else "")
        lesson = self._lesson(task.blocks, prose)
        self.order += 1
        named = (
            task.name
            if not task.name.startswith("cell-")
            else f"Task {outcome.id.rpartition('-')[2]}"
        )
        config: dict[str, Any] = {
            "title": [named, *title_in(lesson)][-1][:100],
            "order": self.order,
        }
        lesson = lesson.removeprefix(f"### {config['title']}\n").lstrip()
        (folder / "lesson.md").write_text(lesson, "utf-8")
        try:
            if task.model is not None and not task.answers:
                outcome.fate, outcome.reason = BY_HAND, "it is a written question"
                outcome.points = task.by_hand or 0
                question = {
                    "id": "answer",
                    "text": "Write your answer here.",
                    "model": prose.markdown(task.model),
                }
                config["questions"] = [
                    question | ({"points": outcome.points} if outcome.points else {})
                ]
                config |= {} if outcome.points else {"points": 0}
            elif task.answers:
                self._code(task, folder, config, outcome)
            else:
                raise UnfitError("it has no cell for an answer")
            _write_config(folder, config)
        except UnfitError as error:
            outcome.fate, outcome.reason, outcome.notes = LEFT_OUT, str(error), []
            outcome.points = task.by_hand or sum(each.points for each in task.tests)
            for path in folder.iterdir():  # the folder holds its name until the end
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        if task.answers:
            self._note_answer(task, outcome)
        return outcome

    def add_closing_text(self, blocks: list[Block], outcome: Outcome) -> None:
        folder = self.course / outcome.id
        if text := self._lesson(blocks, Prose(self.beside, folder, outcome.notes.append)).strip():
            with (folder / "lesson.md").open("a", encoding="utf-8") as file:
                file.write(f"\n## After this task\n\n{text}\n")


def _write_config(folder: Path, config: dict[str, Any]) -> None:
    text = tomli_w.dumps(config, multiline_strings=True)
    (folder / "exercise.toml").write_text(text, "utf-8")
