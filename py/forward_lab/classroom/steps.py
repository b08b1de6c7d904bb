"""What class.html and Hand in ask of Python. None of it runs a student's code."""

from binascii import a2b_base64
from collections.abc import Callable
from typing import Any

from forward_lab.classroom import judge
from forward_lab.classroom.copies import copies
from forward_lab.classroom.gradebook import gradebook
from forward_lab.classroom.notebook import notebook
from forward_lab.classroom.questions import Questions
from forward_lab.classroom.retelling import retold
from forward_lab.classroom.roster import roster
from forward_lab.classroom.sheets import read_sheet
from forward_lab.tutor.grading.questions import in_words, kind_of, read_number
from forward_lab.tutor.grading.quiz import run_quiz
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.words import ENGLISH, speaking


def _quiz(request: dict[str, Any]) -> dict[str, Any]:
    """A teacher's comment on a wrong answer is kept under that answer, however it was written."""
    task = task_of(request["program"])
    result = run_quiz(task, request["code"])
    with speaking(ENGLISH):
        for test in result["tests"]:
            question, saved = task.config["questions"][test["question"]], test["saved"]
            number = read_number(saved) if kind_of(question) == "number" else None
            test["untranslated"] = in_words(question, saved) if number is None else f"{number:.12g}"
    return result


def _retell(request: dict[str, Any]) -> list[list[str | None]]:
    titles = []
    for exercise in request["exercises"]:
        with speaking(words=exercise.get("words")):
            titles.append(list(map(retold, exercise["sources"])))
    return titles


STEPS: dict[str, Callable[[dict[str, Any]], Any]] = {
    "roster": lambda request: roster(request["files"], request["answers"]),
    "sheet": lambda request: read_sheet(a2b_base64(request["sheet"]), Questions({})).platform,
    "prepare": lambda request: judge.prepare(request["program"]),
    "mark": lambda request: judge.mark(task_of(request["program"]), request["report"]),
    "quiz": _quiz,
    "retell": _retell,
    "gradebook": gradebook,
    "copies": copies,
    "notebook": notebook,
}


def perform(request: dict[str, Any]) -> Any:
    return STEPS[request["step"]](request)
