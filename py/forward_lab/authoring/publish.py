"""What a site says about its exercises: each one as data, and the course that lists them."""

import glob
import json
import re
import zlib
from collections.abc import Iterator, Sequence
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
from forward_lab.authoring.languages.comments import with_comments
from forward_lab.authoring.languages.offered import overlay, translations_of, words_for
from forward_lab.authoring.languages.product import language_of
from forward_lab.authoring.languages.translation import Translation, own_language
from forward_lab.authoring.lesson import figures_in, markup_for, own_section, render_lesson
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
from forward_lab.tutor.words import ENGLISH, say, speaking


def json_bytes(data: Any) -> bytes:
    return json.dumps(plain(data), ensure_ascii=False, separators=(",", ":")).encode()


def _titles(exercise: Exercise) -> dict[str, Any]:
    texts = {key: exercise.config.get(key) for key in ("title", "difficulty")}
    return {key: text and exercise.words.text(text, "exercise.toml") for key, text in texts.items()}


def _starter(exercise: Exercise) -> str:
    def comment(text: str) -> str:
        return (exercise.words.find(text, "starter.py") or [text])[0]

    return with_comments(exercise.starter, comment)


def _summary(exercise: Exercise, translations: Sequence[Translation] = ()) -> dict[str, Any]:
    starters = {_starter(replace(exercise, translation=each)) for each in translations}
    needed = [exercise, *exercise.imports.values()]
    lacks = bool(exercise.private) or any(each.is_withheld for each in needed)
    is_for_the_teacher = exercise.config.get("by_hand", exercise.is_quiz and exercise.is_withheld)
    listed = ("id", "minutes", "points", "convention")
    return {key: exercise.config.get(key) for key in listed} | {
        **_titles(exercise),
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
        texts = _titles(exercise) | _texts(exercise, page) | {"starter": _starter(exercise)}
        return texts | {"program": _with_words(exercise, program)}, page.files


def exercise_files(exercise: Exercise, translations: Sequence[Translation] = ()) -> Files:
    """In the first language whole, and in each other as what differs from that."""
    files: Files = {}
    wheels = {path: add_data(files, path) for path in provide_packages(exercise)}
    data = {name: add_data(files, path) for name, path in exercise.data_files.items()}
    folder = f"/data/{short_hash(json_bytes(data))}"
    program, summary = published_program(exercise), _summary(exercise, translations)
    for_students, public = replace(exercise, for_teacher=False), None
    if exercise.for_teacher and _summary(for_students)["private"]:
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
    return files | _documents(f"exercises/{exercise.id}.json", versions)


def _documents(path: str, versions: dict[str, Any]) -> Files:
    (_, first), *others = versions.items()
    overlays = {f"languages/{tag}/{path}": overlay(first, each) for tag, each in others}
    return {name: json_bytes(data) for name, data in ({path: first} | overlays).items()}


def course_title(exercises: list[Exercise]) -> str:
    """With none stated, one exercise gives its own, and several give their folder's name."""
    outline, translation = exercises[0].outline, exercises[0].words.translation
    if len(exercises) == 1 and (len(outline.entries) != 1 or "title" not in outline.config):
        return str(_titles(exercises[0])["title"])
    name = re.sub(r"[-_\s]+", " ", composed(outline.folder.resolve().name)).strip()
    title = outline.config.get("title", "").strip() or name[:1].upper() + name[1:]
    return translation.of(translation.home).text(title, "course.toml")


def describe_course(
    outline: Outline, ids: list[str], translation: Translation | None = None
) -> tuple[dict[str, Any], Files]:
    """What course.toml says about those exercises, and the files that it links to."""
    config, translation = outline.config, translation or own_language(outline, outline.folder)
    words = translation.of(translation.home)
    page = Markup(outline.folder, is_source, words=words)
    page.file = "course.toml"
    with faults_in(outline.folder / "course.toml"):
        units = [
            {
                "title": words.text(unit.get("title", ""), page.file),
                "introduction": page.html(unit.get("introduction", "")),
                "exercises": listed,
            }
            for unit in config.get("units") or [{"exercises": ids}]
            if (listed := [id for id in unit["exercises"] if id in ids])
        ]
        about = {
            "introduction": page.html(config.get("introduction", "")),
            "logo": page.picture(config["logo"]) if "logo" in config else None,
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
        elif path.startswith("languages/"):
            yield folder / f"{path.split('/')[1]}.po", json.loads(content)
        else:
            name = path.rpartition("/")[2]
            yield next(folder.rglob(glob.escape(name)), folder / name), content


def check_site(published: list[tuple[Exercise, Files]]) -> None:
    """No file of any exercise, nor of the course, may hold a withheld solution."""
    exercises = [exercise for exercise, _ in published]
    outline, secrets = exercises[0].outline, secrets_around(exercises)
    for index, translation in enumerate(translations_of(exercises)):
        about, linked = describe_course(outline, [each.id for each in exercises], translation)
        file = f"{translation.tag}.po" if index else "course.toml"
        refuse_quotations(secrets, outline.folder / file, about)
    for folder, files in [(outline.folder, linked), *((e.folder, files) for e, files in published)]:
        refuse_quotations(secrets, folder / "NOTICE.txt", read_optional(folder, "NOTICE.txt"))
        for source, shipped in _by_source(folder, files) if secrets else ():
            refuse_quotations(secrets, source, shipped)


def course_files(
    exercises: list[Exercise], translations: Sequence[Translation], scorm: bool
) -> Files:
    """Every JSON file outside `data/` is an object, which the page reads with `fetchData`."""
    ids, files = [each.id for each in exercises], Files()
    abouts = {}
    for translation in translations:
        abouts[translation], linked = describe_course(exercises[0].outline, ids, translation)
        files |= linked
    published = []
    for exercise in exercises:
        check_exercise(exercise)
        published.append((exercise, exercise_files(exercise, translations)))
        files |= published[-1][1]
    if not exercises[0].for_teacher:
        check_site(published)
    first = next((each for each in exercises if each.config.get("start")), exercises[0])
    summaries = [_summary(each, translations) for each in exercises]
    courses, playgrounds = {}, {}
    for translation, about in abouts.items():
        spoken = [replace(each, translation=translation) for each in exercises]
        titles = list(map(_titles, spoken))
        courses[translation.tag] = about | {
            "title": course_title(spoken),
            "exercises": [each | more for each, more in zip(summaries, titles, strict=True)],
            "first": first.id,
            "start": bool(first.config.get("start")),
            "scorm": scorm,
        }
        titled = [replace(e, config=e.config | t) for e, t in zip(spoken, titles, strict=True)]
        with speaking(language_of(translation)):
            playgrounds[translation.tag] = plain(playground_data(titled))
    return files | _documents("course.json", courses) | _documents("playground.json", playgrounds)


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
