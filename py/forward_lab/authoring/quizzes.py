"""A quiz as the page shows it."""

import re
from typing import Any

from forward_lab.authoring.exercise import Exercise
from forward_lab.authoring.fields import faults_in
from forward_lab.authoring.markup import Markup, code_block
from forward_lab.tutor.grading.questions import Question, choice_key, kind_of, right_answer
from forward_lab.tutor.grading.quiz import right_answers

AS_WRITTEN = ("sizes", "examples", "convention", "ask", "several", "raises", "points")


def _shown(question: Question, page: Markup, withheld: bool) -> dict[str, Any]:
    def feedback(table: dict[str, Any]) -> str:
        return "" if withheld else page.html(table.get("feedback", ""))

    kind = kind_of(question)
    text = question.get("text", "What does this code give?" * (kind == "code"))
    code = code_block(question["code"].strip("\n")) if "code" in question else ""
    return {name: question[name] for name in AS_WRITTEN if name in question} | {
        "kind": kind,
        "html": page.html(text) + code,
        "feedback": feedback(question),
        "choices": [
            {
                "key": choice_key(each),
                "html": page.html(each["text"]),
                "label": re.sub(r"[$`]", "", each["text"]),
                "feedback": feedback(each),
            }
            for each in question.get("choices", ())
        ],
    }


def shown_questions(exercise: Exercise, page: Markup) -> list[dict[str, Any]]:
    with faults_in(exercise.folder / "exercise.toml"):
        return [
            _shown(each, page, exercise.is_withheld)
            | (
                {"model": page.html(each["model"])}
                if "model" in each and exercise.for_teacher
                else {}
            )
            for each in exercise.config["questions"]
        ]


def _answer(question: Question, page: Markup) -> str:
    if "ask" in question:
        shapes = right_answers(question).items()
        return page.html(", ".join(f"`{name}` is {shape}" for name, shape in shapes))
    if "choices" in question:
        return "".join(page.html(c["text"]) for c in question["choices"] if c.get("right"))
    return code_block(right_answer(question))


def answer_key(exercise: Exercise, page: Markup) -> dict[str, str]:
    """For a worked solution that the author has not written."""
    items = (f"<li>{_answer(each, page)}</li>" for each in exercise.config["questions"])
    return {"html": f"<ol>{''.join(items)}</ol>"}
