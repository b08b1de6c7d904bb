"""What a site says about a whole course, and the proof that none of it gives a solution away."""

import glob
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from forward_lab.authoring.addresses import Files
from forward_lab.authoring.check import check_exercise
from forward_lab.authoring.exercise import Exercise
from forward_lab.authoring.fields import faults_in
from forward_lab.authoring.files import composed, read_optional
from forward_lab.authoring.languages.offered import translations_of
from forward_lab.authoring.languages.product import language_of
from forward_lab.authoring.languages.translation import Translation, own_language
from forward_lab.authoring.markup import Markup
from forward_lab.authoring.outline import Outline, is_built_in, is_source
from forward_lab.authoring.presets import playground_data
from forward_lab.authoring.publish import documents, exercise_files, summary_of, titles_of
from forward_lab.authoring.quotations import refuse_quotations, secrets_around
from forward_lab.tutor.values import plain
from forward_lab.tutor.words import speaking


def course_title(exercises: list[Exercise]) -> str:
    """With none stated, one exercise gives its own, and several give their folder's name."""
    outline, translation = exercises[0].outline, exercises[0].words.translation
    if len(exercises) == 1 and (len(outline.entries) != 1 or "title" not in outline.config):
        return str(titles_of(exercises[0])["title"])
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
    summaries = [summary_of(each, translations) for each in exercises]
    courses, playgrounds = {}, {}
    for translation, about in abouts.items():
        spoken = [replace(each, translation=translation) for each in exercises]
        titles = list(map(titles_of, spoken))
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
    return files | documents("course.json", courses) | documents("playground.json", playgrounds)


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
