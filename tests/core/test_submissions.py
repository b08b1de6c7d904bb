"""Whole answers in varied styles. Their causes and lines are model-labelled.

`misplaced` marks one that the tutor is known to put on another line than the labelled ones.
"""

import json
from functools import cache
from pathlib import Path

import pytest

from course import SUBMISSIONS, ask, run
from forward_lab.authoring.exercise import load_exercise

FIELDS = Path(__file__).parent / "fields"


def check(answer, result):
    assert result["passed"] == answer["correct"]
    if not answer["correct"]:
        found = result["diagnosis"]
        lines = answer.get("lines") or [answer.get("line"), *answer.get("other_lines", ())]
        assert found["id"] == answer["diagnosis"], found["message"]
        assert found["line"] in lines or answer.get("misplaced"), found["message"]


@pytest.mark.parametrize(
    "answer", [each for group in SUBMISSIONS.values() for each in group], ids=lambda a: a["id"]
)
def test_an_answer_to_the_course_gets_its_verdict_cause_and_line(answer):
    check(answer, run(answer["code"], answer["exercise"], time_limit=30))


@cache
def field(id):
    return load_exercise(FIELDS / id).program()


@pytest.mark.parametrize(
    "answer",
    [
        each
        for path in sorted(FIELDS.glob("*/answers.json"))
        for each in json.loads(path.read_bytes())
    ],
    ids=lambda answer: answer["id"],
)
def test_so_does_an_answer_to_an_exercise_that_declares_nothing(answer):
    check(answer, ask(op="run", program=field(answer["exercise"]), code=answer["code"]))
