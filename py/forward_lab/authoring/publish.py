"""What a site says about one exercise: its data, in each language."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from forward_lab.authoring.addresses import Files, add_data, short_hash
from forward_lab.authoring.check import blamed_on
from forward_lab.authoring.exercise import Exercise
from forward_lab.authoring.figures import OWN, finished, general_figures, prove_figure
from forward_lab.authoring.files import ExerciseError
from forward_lab.authoring.identity import identity
from forward_lab.authoring.idle import idle_cases
from forward_lab.authoring.languages.comments import with_comments
from forward_lab.authoring.languages.offered import overlay, words_for
from forward_lab.authoring.languages.product import language_of
from forward_lab.authoring.languages.translation import Translation
from forward_lab.authoring.lesson import figures_in, markup_for, own_section, render_lesson
from forward_lab.authoring.markup import Markup, code_block
from forward_lab.authoring.outline import is_built_in
from forward_lab.authoring.packages import provide_packages
from forward_lab.authoring.quizzes import answer_key, shown_questions
from forward_lab.authoring.withholding import public_program
from forward_lab.figures import figure_called
from forward_lab.tutor.grading.task import NotRecordedError, Task, task_of
from forward_lab.tutor.grading.withheld import WithheldTask
from forward_lab.tutor.values import plain
from forward_lab.tutor.words import ENGLISH, say, speaking


def json_bytes(data: Any) -> bytes:
    return json.dumps(plain(data), ensure_ascii=False, separators=(",", ":")).encode()


def titles_of(exercise: Exercise) -> dict[str, Any]:
    texts = {key: exercise.config.get(key) for key in ("title", "difficulty")}
    return {key: text and exercise.words.text(text, "exercise.toml") for key, text in texts.items()}


def _starter(exercise: Exercise) -> str:
    def comment(text: str) -> str:
        return (exercise.words.find(text, "starter.py") or [text])[0]

    return with_comments(exercise.starter, comment)


def summary_of(exercise: Exercise, translations: Sequence[Translation] = ()) -> dict[str, Any]:
    starters = {_starter(replace(exercise, translation=each)) for each in translations}
    needed = [exercise, *exercise.imports.values()]
    lacks = bool(exercise.private) or any(each.is_withheld for each in needed)
    is_for_the_teacher = exercise.config.get("by_hand", exercise.is_quiz and exercise.is_withheld)
    listed = ("id", "minutes", "points", "convention")
    return {key: exercise.config.get(key) for key in listed} | {
        **titles_of(exercise),
        "private": lacks and not exercise.for_teacher,
        "withheld": exercise.is_withheld,
        **({"byHand": True} if exercise.config.get("by_hand") else {}),
        "unmarked": is_for_the_teacher and not exercise.for_teacher,
        **identity(exercise),
        "starterSums": sorted(
            zlib.crc32(each.strip().encode()) for each in {exercise.starter, *starters}
        ),
    }


def _opening(name: str, task: Task, solution: str | None) -> dict[str, Any]:
    figure = figure_called(name, task)
    with np.errstate(all="ignore"):
        if isinstance(task, WithheldTask):  # training calls the solution only once begun
            figure(task, None, {"advance": "step"})
        if solution:
            prove_figure(partial(figure, task), solution)
        return json.loads(json_bytes(finished(partial(figure, task), None, {})))


def _openings(exercise: Exercise, task: Task, names: list[str], proves: bool) -> dict[str, Any]:
    """Each figure's first view, so that it is on screen before Python is."""
    openings = {}
    for name in names:
        file = "exercise.toml" if name in exercise.config["figures"] else "lesson.md"
        if name not in (*general_figures(), *task.figures):
            raise ExerciseError(f"{exercise.folder / file}: there is no figure called {name!r}.")
        file = "figure.py" if name == OWN else file
        with blamed_on(exercise, file, f"the figure {name!r} cannot be drawn for this exercise"):
            try:
                solution = exercise.solution if name == OWN and proves else None
                openings[name] = _opening(name, task, solution)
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
    given = {say("What is there already"): exercise.before, say("The tests"): exercise.tests}
    lesson["sections"] += [
        own_section(title, [{"html": code_block(code)}])
        for title, code in given.items()
        if code.strip()
    ]
    if exercise.is_quiz and not exercise.is_withheld and not lesson["solution"]:
        lesson["solution"] = [answer_key(exercise, page)]
    known = {entry.id for entry in exercise.outline.entries}
    for id in page.routes - known - {""} if known and not is_built_in(exercise.folder) else ():
        raise ExerciseError(f"{exercise.folder / 'lesson.md'}: no exercise is at the link #/{id}.")
    return {"lesson": lesson, "questions": questions}


def _with_words(exercise: Exercise, program: dict[str, Any]) -> dict[str, Any]:
    language = language_of(exercise.words.translation)
    words = words_for(exercise, program)
    is_plain = language is ENGLISH and not words
    return program if is_plain else program | {"language": language.tag, "words": words}


def worded(exercise: Exercise, program: dict[str, Any]) -> tuple[dict[str, Any], Files]:
    """All that depends on the language but for the figures, and the files that it links to."""
    page = markup_for(exercise)
    with speaking(language_of(exercise.words.translation)), exercise.as_shipped():
        texts = titles_of(exercise) | _texts(exercise, page) | {"starter": _starter(exercise)}
        return texts | {"program": _with_words(exercise, program)}, page.files


def exercise_files(exercise: Exercise, translations: Sequence[Translation] = ()) -> Files:
    """In the first language whole, and in each other as what differs from that."""
    files: Files = {}
    wheels = {path: add_data(files, path) for path in provide_packages(exercise)}
    data = {name: add_data(files, path) for name, path in exercise.data_files.items()}
    folder = f"/data/{short_hash(json_bytes(data))}"
    program, summary = published_program(exercise), summary_of(exercise, translations)
    for_students, public = replace(exercise, for_teacher=False), None
    if exercise.for_teacher and summary_of(for_students)["private"]:
        public = published_program(for_students)  # for their feedback

    def in_the_sandbox(program: dict[str, Any]) -> dict[str, Any]:
        return program | {"config": program["config"] | {"data_dir": f"{folder}/data"}}

    def published(exercise: Exercise, is_first: bool) -> Any:
        texts, linked = worded(exercise, program)
        files.update(linked)
        listed = exercise.config["figures"]
        with speaking(language_of(exercise.words.translation), texts["program"].get("words")):
            task = task_of(texts["program"])
            openings = _openings(exercise, task, [*listed, *figures_in(texts["lesson"])], is_first)
        return plain(
            {
                **summary,
                **texts,
                "timeLimit": task.time_limit,
                "showSolution": exercise.config["solution"],
                "figures": [name for name in listed if name in openings],
                "openings": openings,
                "program": in_the_sandbox(texts["program"]),
                **(
                    {"publicProgram": in_the_sandbox(_with_words(exercise, public))}
                    if public
                    else {}
                ),
                "data": {f"{folder}/{name}": url for name, url in data.items()},
                "wheels": {
                    f"/{url.rpartition('/')[0]}/{path.name}": url for path, url in wheels.items()
                },
            }
        )

    versions = {
        each.tag: published(replace(exercise, translation=each), not index)
        for index, each in enumerate(translations or [exercise.words.translation])
    }
    return files | documents(f"exercises/{exercise.id}.json", versions)


def documents(path: str, versions: dict[str, Any]) -> Files:
    (_, first), *others = versions.items()
    overlays = {f"languages/{tag}/{path}": overlay(first, each) for tag, each in others}
    return {name: json_bytes(data) for name, data in ({path: first} | overlays).items()}
