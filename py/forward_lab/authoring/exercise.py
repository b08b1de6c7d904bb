"""An exercise folder, read, with its place in a course and the earlier ones that it imports."""

import ast
import base64
import re
import sys
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from forward_lab.authoring.config import read_config
from forward_lab.authoring.fields import faults_in
from forward_lab.authoring.figures import OWN, figure_sources
from forward_lab.authoring.files import (
    BUILT_IN,
    ExerciseError,
    composed,
    files_under,
    find,
    parse,
    read,
    read_optional,
)
from forward_lab.authoring.languages.translation import Translation, Words, own_language
from forward_lab.authoring.outline import (
    Entry,
    Outline,
    is_built_in,
    outline_around,
    outline_of,
)
from forward_lab.authoring.questions import what_it_gives
from forward_lab.authoring.shipped import staged
from forward_lab.tutor.grading import quiz
from forward_lab.tutor.grading.questions import kind_of
from forward_lab.tutor.grading.task import working_folder
from forward_lab.tutor.running.cells import HEADER
from forward_lab.tutor.running.imports import module_name


@dataclass(frozen=True)
class Exercise:
    folder: Path
    outline: Outline
    config: dict[str, Any]
    lesson: str
    starter: str = "[]"
    solution: str = ""
    cases: str = ""
    private: str = ""
    before: str = ""  # this and the next are for test cells, which stand in place of cases
    tests: str = ""
    figures: dict[str, str] = field(default_factory=dict)  # each `figure.py`, by its name
    course: tuple[str, ...] = ()  # the ids that an `import` may name, in order
    imports: dict[str, "Exercise"] = field(default_factory=dict)  # indirect ones too
    figure_imports: dict[str, "Exercise"] = field(default_factory=dict)  # later ones too
    for_teacher: bool = False  # publish it whole, for grading on the teacher's own computer
    translation: Translation | None = None  # unless it is wanted in the course's own language

    @cached_property
    def words(self) -> Words:
        home = self.outline.folder if self.outline.entries else self.folder
        return (self.translation or own_language(self.outline, home)).of(self.folder)

    @property
    def id(self) -> str:
        return str(self.config["id"])

    @property
    def is_quiz(self) -> bool:
        return bool(self.config["kind"] == "quiz")

    @property
    def has_cells(self) -> bool:
        return bool(self.config["kind"] == "cells")

    @property
    def is_withheld(self) -> bool:
        return bool(self.config["solution"] == "withheld")

    @property
    def data_files(self) -> dict[str, Path]:
        """By relative path. An imported solution that reads its own files brings them along."""
        files = files_under(self.folder, "data")
        for folder in self.lenders:
            for name, path in files_under(folder, "data").items():
                if name in files and files[name].read_bytes() != path.read_bytes():
                    raise ExerciseError(
                        f"{files[name]}: {self.id} also gets the data of {folder.name}, which has "
                        f"another {name}. Rename one."
                    )
                files.setdefault(name, path)
        return files

    @property
    def lenders(self) -> list[Path]:
        """The other folders whose data it has."""
        named = [self.folder.resolve().parent / name for name in self.config.get("data_from", ())]
        imported = [*self.imports.values(), *self.figure_imports.values()]
        imported = [each for each in imported if not each.has_cells]
        return named + [
            e.folder for e in imported if re.search(r"""["'](\./)?data\b""", e.solution)
        ]

    def program(self, private: bool = False) -> dict[str, Any]:
        """What the tutor needs, as plain data. Nothing is withheld from this one."""
        program: dict[str, Any] = {
            "config": self.config | {"data_dir": str(staged(self.data_files) / "data")},
            "solution": "" if self.is_quiz else self.solution,
            "cases": self.cases,
            "figures": self.figures,
            "figure_imports": {id: each.solution for id, each in self.figure_imports.items()},
            "course": list(self.course),
            "imports": {id: each.solution for id, each in self.imports.items()},
        }
        if self.has_cells:
            program |= {"before": self.before, "tests": self.tests}
        if private and self.private:
            files = files_under(self.folder, "private").items()
            encoded = {name: base64.b64encode(path.read_bytes()).decode() for name, path in files}
            program["private"] = {"source": self.private, "files": encoded}
        return program

    def as_shipped(self) -> AbstractContextManager[None]:
        """Its code runs in a folder that holds only what the browser will have."""
        return working_folder(self.program())

    @property
    def place(self) -> tuple[float, str]:
        return self.config.get("order", float("inf")), self.id

    def may_import(self, id: str) -> bool:
        """A library with the same name as an exercise comes first."""
        packages = (
            re.split(r"[^\w-]|-\d", Path(p).name)[0] for p in self.config.get("packages", ())
        )
        libraries = {"numpy", "forward_lab", *(module_name(name.lower()) for name in packages)}
        return module_name(id) not in sys.stdlib_module_names | libraries


def _with_answers(exercise: Exercise) -> Exercise:
    questions = exercise.config["questions"]
    with faults_in(exercise.folder / "exercise.toml"), exercise.as_shipped():
        for index, question in enumerate(questions):
            if kind_of(question) == "code":
                question["gives"] = what_it_gives(question, f"questions[{index}].")
    return replace(exercise, solution=quiz.solution(questions))


def _with_code(exercise: Exercise) -> Exercise:
    folder, config = exercise.folder, exercise.config
    starter, solution, cases = (
        read(folder, f"{name}.py") for name in ("starter", "solution", "cases")
    )
    private = read_optional(folder, "private.py")
    parse(folder / "cases.py", cases)
    parse(folder / "private.py", private)
    body = parse(folder / "solution.py", solution).body
    defined = [node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    if not defined:
        raise ExerciseError(f"{folder / 'solution.py'}: it defines no function.")
    named = {
        "function": [config.setdefault("function", defined[-1])],
        "defines": config.get("defines", []),
        "parts": [part["function"] for part in config.get("parts", []) if "function" in part],
    }
    for key, names in named.items():
        for name in (name for name in names if name not in defined):
            raise ExerciseError(
                f"{folder / 'exercise.toml'}: `{key}` names {name!r}, which solution.py does "
                "not define."
            )
    return replace(exercise, starter=starter, solution=solution, cases=cases, private=private)


def _with_cells(exercise: Exercise) -> Exercise:
    files = {name: read(exercise.folder, f"{name}.py") for name in ("starter", "solution", "tests")}
    files |= {name: read_optional(exercise.folder, f"{name}.py") for name in ("before", "private")}
    for name in ("solution", "before", "tests", "private"):
        parse(exercise.folder / f"{name}.py", files[name])
    for name in ("tests", "private"):
        if not HEADER.search(files[name]) and files[name].strip():
            files[name] = f"# %% {'Private tests' if name == 'private' else 'Tests'}\n{files[name]}"
    return replace(exercise, **files)  # type: ignore[arg-type]


def _load_alone(entry: Entry, outline: Outline) -> Exercise:
    defaults: dict[str, Any] = {
        "points": 1,
        "solution": outline.config.get("solution", "after-try"),
    }
    defaults["show_fix"] = outline.config.get("show_fix", True)
    config: dict[str, Any] = (
        defaults | read_config(entry.folder) | entry.settings | {"id": entry.id}
    )
    if any(kind_of(each) == "written" for each in config.get("questions", ())):
        config["solution"] = "withheld"  # the page cannot mark it, and must not show the model
    if is_built_in(entry.folder) and not is_built_in(outline.folder):
        config["start"] = entry.settings.get("start", False)
    lesson = read(entry.folder, "lesson.md")
    figures = figure_sources(entry.folder, list(config["figures"]), lesson)
    exercise = Exercise(entry.folder, outline, config, lesson, figures=figures)
    return {"quiz": _with_answers, "cells": _with_cells, "code": _with_code}[config["kind"]](
        exercise
    )


def imported_names(source: str) -> list[str]:
    """Top-level names: `numpy` for `numpy.linalg`."""
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):  # `check` says so when it runs the starter
        return []
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "." for node in nodes if isinstance(node, ast.ImportFrom)]
    return [name.partition(".")[0] or name for name in names]


def _entry_named(name: str, importer: Exercise) -> Entry | None:
    """A built-in exercise brings those that it imports, whether the course lists them or not."""
    listed = next((e for e in importer.outline.entries if module_name(e.id) == name), None)
    if importer.outline.config and not is_built_in(importer.folder):
        return listed
    for folder in importer.folder.resolve().parent.iterdir():
        named = module_name(composed(folder.name)) == name
        if named and folder.is_dir() and find(folder, "exercise.toml"):
            if listed and listed.folder.resolve() != folder.resolve():
                raise ExerciseError(
                    f"{listed.folder}: the built-in {importer.id} imports the built-in exercise "
                    "of this name. Rename yours."
                )
            unlisted = {"order": importer.place[0] - 0.001, "solution": "after-try"}
            return listed or Entry(folder, unlisted if is_built_in(folder) else {})
    return None


def _imported_by(exercise: Exercise, source: str, is_an_answer: bool) -> list[Exercise]:
    names = set(filter(exercise.may_import, imported_names(source)))
    names -= set() if is_an_answer else {"forward", "backward", "cases"}
    entries = filter(None, (_entry_named(name, exercise) for name in sorted(names)))
    return [_load_alone(entry, exercise.outline) for entry in entries]


def _figure_imports(exercise: Exercise) -> dict[str, Exercise]:
    """A figure may show where the course leads, so its imports need not come earlier."""
    found: dict[str, Exercise] = {}
    for other in (reached := _imported_by(exercise, exercise.figures.get(OWN, ""), False)):
        if other.id not in found and not other.is_quiz:
            found[other.id] = other
            reached += _imported_by(other, other.solution, True)
    return found


def _add_imports(exercise: Exercise, found: dict[str, Exercise]) -> None:
    """The exercises that its files import, and those that their solutions import."""
    for file in ("before", "solution", "starter", "cases", "private"):
        for other in _imported_by(
            exercise, getattr(exercise, file), file not in ("cases", "private")
        ):
            where = f"{exercise.folder / file}.py: it imports `{module_name(other.id)}`"
            if other.is_quiz:
                raise ExerciseError(f"{where}, which is a quiz and has no code.")
            if other.place >= exercise.place:
                which = "is this exercise" if other.id == exercise.id else "comes later"
                listed = exercise.outline.config.get("units")
                raise ExerciseError(
                    f"{where}, which {which}. Only earlier exercises can be imported, and "
                    f"{'course.toml' if listed else '`order` in exercise.toml'} says which those "
                    "are."
                )
            if other.id not in found:
                found[other.id] = other
                _add_imports(replace(other, starter="", cases="", private="", before=""), found)


def _in_course(exercise: Exercise, others: list[Exercise]) -> Exercise:
    places = {each.place for each in [*others, *exercise.imports.values()] if not each.is_quiz}
    course = [id for _, id in sorted(places)]
    return replace(exercise, course=tuple(filter(exercise.may_import, course)))


def with_imports(exercise: Exercise) -> Exercise:
    exercise = replace(exercise, imports={}, figure_imports=_figure_imports(exercise))
    _add_imports(exercise, exercise.imports)
    return _in_course(exercise, [exercise])


def load_entry(entry: Entry, outline: Outline) -> Exercise:
    return with_imports(_load_alone(entry, outline))


def entries_in(root: Path) -> tuple[list[Entry], Outline]:
    """`root` is one exercise, or a folder of them."""
    root = root.absolute()  # its code runs in another working folder
    if not root.is_dir():
        raise ExerciseError(f"{root}: there is no such folder.")
    if find(root, "course.toml") or not find(root, "exercise.toml"):
        outline = outline_of(root)
        return outline.entries, outline
    outline = outline_around(root)
    listed = [each for each in outline.entries if each.folder.resolve() == root.resolve()]
    return listed or [Entry(root, {})], outline


def load_exercise(folder: Path) -> Exercise:
    [entry], outline = entries_in(folder)
    return load_entry(entry, outline)


def load_course(root: Path = BUILT_IN, teacher: bool = False) -> list[Exercise]:
    entries, outline = entries_in(root)
    exercises = sorted((load_entry(entry, outline) for entry in entries), key=lambda e: e.place)
    return [replace(_in_course(each, exercises), for_teacher=teacher) for each in exercises]
