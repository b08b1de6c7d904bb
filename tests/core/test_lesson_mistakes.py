"""Every common mistake that a lesson lists fails, and is named, on the line where it is made."""

import re
import tomllib
from functools import cache
from pathlib import Path

import pytest

import course
from course import COURSE

LISTING = [id for id, exercise in COURSE.items() if "\n## Common mistakes\n" in exercise.lesson]
FOLDER = Path(__file__).parent / "mistakes"
SAMPLES = {
    id: tomllib.loads((FOLDER / f"{id}.toml").read_text(encoding="utf-8"))["mistake"]
    for id in LISTING
}


@cache
def run(id, code):
    return course.run(code, id)


@pytest.mark.parametrize("id", LISTING)
def test_the_lesson_and_the_samples_list_the_same_mistakes(id):
    section = COURSE[id].lesson.split("\n## Common mistakes\n")[1].split("\n## ")[0]
    phrases = re.findall(r"^- \*\*(.+?)\*\* ", section, re.MULTILINE)
    assert len(phrases) == section.count("\n- ")
    assert 4 <= len(phrases) <= 7
    assert phrases == [sample["listed"] for sample in SAMPLES[id]]


@pytest.mark.parametrize(
    ("id", "sample"),
    [
        pytest.param(id, sample, id=f"{id}: {sample['listed']}")
        for id, samples in SAMPLES.items()
        for sample in samples
    ],
)
def test_a_listed_mistake_is_named_on_its_line(id, sample):
    result = run(id, sample["code"])
    assert not result["passed"]
    found = result["diagnosis"]
    assert (found["id"], found["line"]) == (sample["id"], sample.get("line")), found["message"]


@pytest.mark.parametrize("id", LISTING)
def test_each_mistake_has_its_own_message(id):
    """A different line number alone does not make a different message."""
    titles = [run(id, sample["code"])["diagnosis"]["title"] for sample in SAMPLES[id]]
    causes = [re.sub(r"^(Line \d+:?|Your code) ", "", title) for title in titles]
    assert len(set(causes)) == len(causes), titles


@pytest.mark.parametrize(
    ("id", "cause", "lines"),
    [
        ("forward-bug", "reshape-for-transpose", [7]),
        ("training-bug", "steps-out-of-order", [18, 21]),
        ("gpt-bug", "wrong-setting", [15]),
    ],
)
def test_the_bug_in_a_starter_is_named(id, cause, lines):
    found = run(id, COURSE[id].starter)["diagnosis"]
    assert (found["id"], found["line"] in lines) == (cause, True), found["message"]
