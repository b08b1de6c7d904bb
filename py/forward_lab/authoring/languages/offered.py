"""The languages that a course is published in, and what a translated file holds."""

from collections.abc import Sequence
from typing import Any

from forward_lab.authoring.exercise import Exercise
from forward_lab.authoring.figures import lender_of
from forward_lab.authoring.languages.faithful import has_words
from forward_lab.authoring.languages.po_files import files_in
from forward_lab.authoring.languages.translation import Translation, unwrapped
from forward_lab.authoring.outline import is_built_in
from forward_lab.authoring.wording import Source, in_python
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.running.cells import cells_in
from forward_lab.tutor.words import ENGLISH, key_of, speaking


def translations_of(exercises: Sequence[Exercise]) -> list[Translation]:
    """Its own language first. Built-in exercises alone add none, or a course would be patchy."""
    own = exercises[0].words.translation
    folders = [own.home, *(each.folder for each in exercises)]
    tags = {
        tag
        for folder in folders
        if is_built_in(own.home) or not is_built_in(folder)
        for tag in files_in(folder)
    }
    others = sorted(tags - {own.tag})
    return [Translation(tag, own.home, own.written_in) for tag in (own.tag, *others)]


def _in_program(exercise: Exercise, program: dict[str, Any]) -> dict[Source, str]:
    config, found = program["config"], dict[Source, str]()
    private = program.get("private", {}).get("source", "")
    if exercise.has_cells:
        found |= {cell.name: "tests.py" for cell in cells_in(f"{program['tests']}\n{private}")}
    elif not exercise.is_quiz:
        with speaking(ENGLISH):
            task = task_of(program)
        found |= {case.name: "cases.py" for case in task.cases}
        for mistake in task.mistakes if "recorded" in program else ():  # without their source
            found |= dict.fromkeys([mistake.what, mistake.why], "cases.py")
        for file, source in (("cases.py", program["cases"]), ("private.py", private)):
            found |= dict.fromkeys(in_python(source, only_said=True), file)
    parts = (part.get(key, "") for part in config.get("parts", ()) for key in ("name", "feedback"))
    return found | dict.fromkeys([config["title"], *parts], "exercise.toml")


def words_for(exercise: Exercise, program: dict[str, Any]) -> dict[str, Any]:
    """Only those of what the program holds, so that nothing private goes out with them."""
    words = exercise.words
    table = words.table(_in_program(exercise, program))
    for name, source in program["figures"].items():
        owner = words.translation.of(lender_of(name) or exercise.folder)
        table |= owner.table(dict.fromkeys(in_python(source), "figure.py"))
    for question in program["config"].get("questions", ()):
        for text in (choice["text"] for choice in question.get("choices", ())):
            if has_words(text) and (found := words.find(unwrapped(text), "exercise.toml")):
                table[key_of(text)] = found[0]
    return table


def overlay(first: Any, translated: Any) -> Any:
    """What differs from the file in the course's own language. The page lays it over that."""
    if isinstance(first, list) and isinstance(translated, list) and len(first) == len(translated):
        first, translated = dict(enumerate(first)), dict(enumerate(translated))
    if not (isinstance(first, dict) and isinstance(translated, dict)):
        return translated
    return {
        str(key): overlay(first.get(key), value)
        for key, value in translated.items()
        if key not in first or value != first[key]
    }
