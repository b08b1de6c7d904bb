"""What a site says about its exercises: each one as data, and the course that lists them."""

import glob
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from forward_lab.authoring.addresses import Files, add_data, short_hash
from forward_lab.authoring.check import blamed_on, check_exercise
from forward_lab.authoring.exercise import Exercise
from forward_lab.authoring.fields import faults_in
from forward_lab.authoring.figures import OWN, finished, general_figures, prove_figure
from forward_lab.authoring.files import ExerciseError, composed, read_optional
from forward_lab.authoring.identity import identity
from forward_lab.authoring.idle import idle_cases
from forward_lab.authoring.lesson import figures_in, markup_for, render_lesson
from forward_lab.authoring.markup import Markup, code_block
from forward_lab.authoring.outline import Outline, is_built_in, is_source
from forward_lab.authoring.packages import provide_packages
from forward_lab.authoring.presets import playground_data
from forward_lab.authoring.quizzes import answer_key, shown_questions
from forward_lab.authoring.quotations import refuse_quotations, secrets_around
from forward_lab.authoring.withholding import public_program
from forward_lab.figures import figure_called
from forward_lab.tutor.grading.task import NotRecordedError, Task, task_of
from forward_lab.tutor.grading.withheld import WithheldTask
from forward_lab.tutor.values import plain


def json_bytes(data: Any) -> bytes:
    return json.dumps(plain(data), ensure_ascii=False, separators=(",", ":")).encode()


def _summary(exercise: Exercise) -> dict[str, Any]:
    needed = [exercise, *exercise.imports.values()]
    lacks = bool(exercise.private) or any(each.is_withheld for each in needed)
    is_for_the_teacher = exercise.config.get("by_hand", exercise.is_quiz and exercise.is_withheld)
    listed = ("id", "title", "difficulty", "minutes", "points", "convention")
    return {key: exercise.config.get(key) for key in listed} | {
        "private": lacks and not exercise.for_teacher,
        "withheld": exercise.is_withheld,
        **({"byHand": True} if exercise.config.get("by_hand") else {}),
        "unmarked": is_for_the_teacher and not exercise.for_teacher,
        **identity(exercise),
    }


def _opening(name: str, task: Task, solution: str | None) -> dict[str, Any]:
    figure = figure_called(name, task)
    with np.errstate(all="ignore"):
        if isinstance(task, WithheldTask):  # training calls the solution only once begun
            figure(task, None, {"advance": "step"})
        if solution:
            prove_figure(partial(figure, task), solution)
        return json.loads(json_bytes(finished(partial(figure, task), None, {})))


def _openings(exercise: Exercise, task: Task, names: list[str]) -> dict[str, Any]:
    """Each figure's first view, so that it is on screen before Python is."""
    openings = {}
    for name in names:
        file = "exercise.toml" if name in exercise.config["figures"] else "lesson.md"
        if name not in (*general_figures(), *task.figures):
            raise ExerciseError(f"{exercise.folder / file}: there is no figure called {name!r}.")
        file = "figure.py" if name == OWN else file
        with blamed_on(exercise, file, f"the figure {name!r} cannot be drawn for this exercise"):
            try:
                openings[name] = _opening(name, task, exercise.solution if name == OWN else None)
            except NotRecordedError:  # a teacher cannot edit a built-in exercise's figures
                if not is_built_in(exercise.folder):
                    raise
    return openings


def published_program(exercise: Exercise) -> dict[str, Any]:
    with exercise.as_shipped():
        whole = exercise.program(private=exercise.for_teacher)
        program = whole if exercise.for_teacher else public_program(exercise)
        if exercise.config["kind"] == "code":
            program["config"]["idle"] = idle_cases(task_of(whole), exercise.starter)
    return program


def _texts(exercise: Exercise, page: Markup) -> dict[str, Any]:
    lesson = render_lesson(exercise, page)
    questions = shown_questions(exercise, page) if exercise.is_quiz else None
    if exercise.before.strip():
        title, parts = "What is there already", [{"html": code_block(exercise.before)}]
        lesson["sections"].append({"title": title, "heading": title, "parts": parts})
    if exercise.tests.strip():
        title, parts = "The tests", [{"html": code_block(exercise.tests)}]
        lesson["sections"].append({"title": title, "heading": title, "parts": parts})
    if exercise.is_quiz and not exercise.is_withheld and not lesson["solution"]:
        lesson["solution"] = [answer_key(exercise, page)]
    known = {entry.id for entry in exercise.outline.entries}
    for id in page.routes - known - {""} if known and not is_built_in(exercise.folder) else ():
        raise ExerciseError(f"{exercise.folder / 'lesson.md'}: no exercise is at the link #/{id}.")
    return {"lesson": lesson, "questions": questions}


def exercise_files(exercise: Exercise) -> Files:
    page = markup_for(exercise)
    wheels = {path: add_data(page.files, path) for path in provide_packages(exercise)}
    texts, program = _texts(exercise, page), published_program(exercise)
    task = task_of(program)
    listed = exercise.config["figures"]
    openings = _openings(exercise, task, [*listed, *figures_in(texts["lesson"])])
    data = {name: add_data(page.files, path) for name, path in exercise.data_files.items()}
    folder = f"/data/{short_hash(json_bytes(data))}"
    in_the_sandbox = {"data_dir": f"{folder}/data"}
    published = {
        **_summary(exercise),
        **texts,
        "timeLimit": task.time_limit,
        "starter": exercise.starter,
        "showSolution": exercise.config["solution"],
        "figures": [name for name in listed if name in openings],
        "openings": openings,
        "program": program | {"config": program["config"] | in_the_sandbox},
        "data": {f"{folder}/{name}": url for name, url in data.items()},
        "wheels": {f"/{url.rpartition('/')[0]}/{path.name}": url for path, url in wheels.items()},
    }
    if exercise.for_teacher and _summary(replace(exercise, for_teacher=False))["private"]:
        public = published_program(replace(exercise, for_teacher=False))  # for students' feedback
        published["publicProgram"] = public | {"config": public["config"] | in_the_sandbox}
    return page.files | {f"exercises/{exercise.id}.json": json_bytes(published)}


def course_title(exercises: list[Exercise]) -> str:
    """With none stated, one exercise gives its own, and several give their folder's name."""
    outline = exercises[0].outline
    if len(exercises) == 1 and (len(outline.entries) != 1 or "title" not in outline.config):
        return str(exercises[0].config["title"])
    name = re.sub(r"[-_\s]+", " ", composed(outline.folder.resolve().name)).strip()
    return str(outline.config.get("title", "").strip() or name[:1].upper() + name[1:])


def describe_course(outline: Outline, ids: list[str]) -> tuple[dict[str, Any], Files]:
    """What course.toml says about those exercises, and the files that it links to."""
    config = outline.config
    page = Markup(outline.folder, is_source)
    with faults_in(outline.folder / "course.toml"):
        units = [
            {
                "title": unit.get("title", ""),
                "introduction": page.html(unit.get("introduction", "")),
                "exercises": listed,
            }
            for unit in config.get("units") or [{"exercises": ids}]
            if (listed := [id for id in unit["exercises"] if id in ids])
        ]
        about = {
            "introduction": page.html(config.get("introduction", "")),
            "logo": page.picture(config["logo"]) if "logo" in config else None,
            "language": config.get("language", "en"),
            "own": not is_built_in(outline.folder),
            "units": units,
        }
        for id in page.routes - {"", *(entry.id for entry in outline.entries)}:
            raise ValueError(f"no exercise is at the link #/{id}")
    return about, page.files


def _by_source(folder: Path, files: Files) -> Iterator[tuple[Path, Any]]:
    """All that is in these files, by the author's file that it comes from."""
    for path, content in files.items():
        if path.startswith("exercises/"):
            published = json.loads(content)
            for name in ("solution", "cases", "before", "tests"):
                yield folder / f"{name}.py", published["program"].pop(name, "")
            yield folder / "figure.py", published["program"].pop("figures")
            yield folder / "lesson.md", published.pop("lesson")
            yield folder / "starter.py", published.pop("starter")
            yield folder / "exercise.toml", published
        else:
            name = path.rpartition("/")[2]
            yield next(folder.rglob(glob.escape(name)), folder / name), content


def check_site(published: list[tuple[Exercise, Files]]) -> None:
    """No file of any exercise, nor of the course, may hold a withheld solution."""
    exercises = [exercise for exercise, _ in published]
    outline, secrets = exercises[0].outline, secrets_around(exercises)
    about, linked = describe_course(outline, [each.id for each in exercises])
    refuse_quotations(secrets, outline.folder / "course.toml", about)
    for folder, files in [(outline.folder, linked), *((e.folder, files) for e, files in published)]:
        refuse_quotations(secrets, folder / "NOTICE.txt", read_optional(folder, "NOTICE.txt"))
        for source, shipped in _by_source(folder, files) if secrets else ():
            refuse_quotations(secrets, source, shipped)


def course_files(exercises: list[Exercise], scorm: bool) -> Files:
    """Every JSON file outside `data/` is an object, which the page reads with `fetchData`."""
    about, files = describe_course(exercises[0].outline, [each.id for each in exercises])
    published = []
    for exercise in exercises:
        check_exercise(exercise)
        published.append((exercise, exercise_files(exercise)))
        files |= published[-1][1]
    if not exercises[0].for_teacher:
        check_site(published)
    first = next((each for each in exercises if each.config.get("start")), exercises[0])
    course = about | {
        "title": course_title(exercises),
        "exercises": list(map(_summary, exercises)),
        "first": first.id,
        "start": bool(first.config.get("start")),
        "scorm": scorm,
    }
    return files | {
        "course.json": json_bytes(course),
        "playground.json": json_bytes(playground_data(exercises)),
    }


def notices(exercises: list[Exercise]) -> bytes:
    """The course's own part of LICENSES.txt."""
    rule = "=" * 79
    used = (each for exercise in exercises for each in (exercise, *exercise.imports.values()))
    folders = {each.folder.resolve(): each.id for each in used}
    folders |= {lender.resolve(): lender.name for each in exercises for lender in each.lenders}
    if exercises[0].outline.entries:
        folders.setdefault(exercises[0].outline.folder.resolve(), course_title(exercises))
    return "".join(
        f"\n{rule}\n{name}\n{rule}\n\n{notice}"
        for folder, name in folders.items()
        if (notice := read_optional(folder, "NOTICE.txt"))
    ).encode()
