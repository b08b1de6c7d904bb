"""Which exercises make up a course, in which units, and what it is called."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from forward_lab.authoring.fields import NUMBER, check_fields, faults_in
from forward_lab.authoring.files import (
    BUILT_IN,
    LEDGER,
    ExerciseError,
    composed,
    contents,
    find,
    read,
)
from forward_lab.tutor.running.imports import module_name

FIELDS = {
    "title": str,
    "introduction": str,
    "logo": str,
    "language": str,
    "solution": str,
    "show_fix": bool,
    "leave_out": list,
    "units": list,
}
UNIT_FIELDS = {"title": str, "introduction": str, "exercises": list}
ENTRY_FIELDS = {"exercise": str, "points": NUMBER, "solution": str, "show_fix": bool, "start": bool}
MARKS = ("exercise.toml", "lesson.md", "solution.py", "starter.py", "cases.py", "tests.py")
LANGUAGE_TAG = r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*"


class Entry(NamedTuple):
    folder: Path
    settings: dict[str, Any]  # these replace what its exercise.toml says

    @property
    def id(self) -> str:
        return composed(self.folder.resolve().name)


@dataclass(frozen=True)
class Outline:
    folder: Path
    entries: list[Entry]
    config: dict[str, Any] = field(default_factory=dict)  # course.toml, with ids in its units


def is_built_in(folder: Path) -> bool:
    return folder.resolve().is_relative_to(BUILT_IN.resolve())


def is_private(relative: Path) -> bool:
    """A translation holds the text of private tests, and of the worked solution."""
    named = any(step.lower() in ("private", "private.py") for step in relative.parts)
    return named or relative.suffix.lower() == ".po"


def is_source(relative: Path) -> bool:
    """Whether a file may hold an exercise's answers."""
    return is_private(relative) or relative.name.lower() in {*MARKS} - {"starter.py"}


def is_exercise(folder: Path) -> bool:
    return folder.is_dir() and any(find(folder, name) for name in MARKS)


def _folder(root: Path, name: str, where: str) -> Path:
    """Written as on Windows or in other letter case, it is the same folder everywhere."""
    steps = re.sub(r"(?i)^builtin:", "", name)
    folder = root if steps == name else BUILT_IN
    for step in filter(None, composed(steps).strip().replace("\\", "/").split("/")):
        inside = [path for path in folder.iterdir() if path.is_dir()]
        alike = [path for path in inside if composed(path.name).lower() == step.lower()]
        if not alike and not (folder / step).is_dir():
            others = ", ".join(path.name for path in contents(folder) if path.is_dir())
            raise ValueError(
                f"`{where}` lists {name!r}, and there is no such folder"
                + f". There are: {others}" * bool(others)
            )
        folder = alike[0] if len(alike) == 1 else folder / step
    return folder


def _entry(root: Path, listed: Any, where: str) -> Entry:
    settings = {"exercise": listed} if isinstance(listed, str) else listed
    check_fields(settings, ENTRY_FIELDS, ("exercise",), f"{where}.")
    folder = _folder(root, settings["exercise"], where)
    if not is_exercise(folder):
        raise ValueError(f"`{where}` lists {settings['exercise']!r}, which has no exercise.toml")
    return Entry(folder, {name: value for name, value in settings.items() if name != "exercise"})


def _listed(root: Path) -> Outline:
    entries: list[Entry] = []
    with faults_in(root / "course.toml"):
        config = tomllib.loads(read(root, "course.toml"))
        check_fields(config, FIELDS, ())
        if not re.fullmatch(LANGUAGE_TAG, config.get("language", "en")):
            raise ValueError('`language` must be a tag such as "de" or "pt-BR"')
        config["leave_out"] = [
            _folder(root, str(name), "leave_out").resolve() for name in config.get("leave_out", [])
        ]
        for index, unit in enumerate(config.get("units", [])):
            prefix = f"units[{index}]."
            check_fields(unit, UNIT_FIELDS, ("exercises",), prefix, FIELDS)
            listed = [_entry(root, each, f"{prefix}exercises") for each in unit["exercises"]]
            unit["exercises"] = [entry.id for entry in listed]
            entries += listed
        for order, entry in enumerate(entries):
            entry.settings["order"] = order
    return Outline(root, entries or _inside(root, config["leave_out"]), config)


def _inside(root: Path, left_out: list[Path]) -> list[Entry]:
    folders = (path for path in contents(root) if path.resolve() not in left_out)
    return [Entry(folder, {}) for folder in folders if is_exercise(folder)]


def _exercises_below(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Not in an exercise's data, a virtual environment or a built site."""
    within_one = is_exercise(folder)
    for path in contents(folder):
        is_data = within_one and path.name.lower() in ("data", "private")
        if not path.is_dir() or path.resolve() in seen or is_data:
            continue
        seen.add(path.resolve())
        if find(path, "exercise.toml") or (is_exercise(path) and not within_one):
            yield path
        if not any((path / mark).exists() for mark in ("pyvenv.cfg", LEDGER)):
            yield from _exercises_below(path, seen)


def _check_whole(outline: Outline) -> None:
    root, listed = outline.folder, {entry.folder.resolve() for entry in outline.entries}
    below = _exercises_below(root, set(outline.config.get("leave_out", [])))
    if missed := [path for path in below if path.resolve() not in listed]:
        names = ", ".join(f'"{path.relative_to(root).as_posix()}"' for path in missed)
        raise ExerciseError(
            f"{root / 'course.toml'}: {names} would be left out of the course. In this file, list "
            "each under a unit's `exercises`, or under `leave_out`."
        )
    if not listed:
        raise ExerciseError(
            f"{root / 'exercise.toml'}: the file is missing, and no folder in {root} has one."
        )
    taken: dict[str, Entry] = {}
    for entry in outline.entries:
        other = taken.setdefault(module_name(entry.id.lower()), entry)
        if other is not entry:
            clash = (
                f"{entry.id} is listed twice"
                if other.folder == entry.folder
                else f"{other.folder} and {entry.folder} have the same id. Rename one"
            )
            raise ExerciseError(f"{root / 'course.toml'}: {clash}.")


def outline_of(root: Path) -> Outline:
    """`root` is a folder of exercises."""
    outline = _listed(root) if find(root, "course.toml") else Outline(root, _inside(root, []))
    _check_whole(outline)
    return outline


def outline_around(folder: Path) -> Outline:
    """The course that lists this exercise, or else the folders beside it."""
    for inner in _exercises_below(folder, set()):
        raise ExerciseError(f"{inner} would be left out: an exercise cannot hold another.")
    folder = folder.resolve()
    for root in folder.parents:
        if any((root / name).is_file() for name in ("course.toml", "Course.toml", "COURSE.TOML")):
            outline = _listed(root)
            if any(entry.folder.resolve() == folder for entry in outline.entries):
                return outline
    return Outline(folder.parent, [])
