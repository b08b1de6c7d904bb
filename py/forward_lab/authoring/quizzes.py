"""A quiz as the page shows it."""

import re
from typing import Any

from forward_lab.authoring.exercise import Exercise
from forward_lab.authoring.fields import faults_in
from forward_lab.authoring.languages.comments import with_comments
from forward_lab.authoring.languages.faithful import has_words
from forward_lab.authoring.languages.translation import as_html, unwrapped
from forward_lab.authoring.markup import Markup, code_block, parse
from forward_lab.tutor.grading.questions import Question, choice_key, kind_of, right_answer
from forward_lab.tutor.grading.quiz import right_answers
from forward_lab.tutor.words import say

AS_WRITTEN = ("sizes", "examples", "convention", "ask", "several", "raises", "points")


def _label(text: str, page: Markup) -> str:
    return page.in_code(unwrapped(text)) if has_words(text) else text


def _shown(question: Question, page: Markup, withheld: bool) -> dict[str, Any]:
    def feedback(table: dict[str, Any]) -> str:
        return "" if withheld else page.html(table.get("feedback", ""))

    kind = kind_of(question)
    text = page.html(question.get("text", ""))
    if kind == "code" and "text" not in question:
        text = f"<p>{as_html(say('What does this code give?'))}</p>\n"
    code = with_comments(question.get("code", "").strip("\n"), page.in_code)
    return {name: question[name] for name in AS_WRITTEN if name in question} | {
        "kind": kind,
        "html": text + (code and code_block(code)),
        "feedback": feedback(question),
        "choices": [
            {
                "key": choice_key(each),
                "html": page.html(each["text"]),
                "label": re.sub(r"[$`]", "", _label(each["text"], page)),
                "feedback": feedback(each),
            }
            for each in question.get("choices", ())
        ],
    }


def shown_questions(exercise: Exercise, page: Markup) -> list[dict[str, Any]]:
    page.file = "exercise.toml"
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
        said = (say("`{name}` is {shape}", name=name, shape=shape) for name, shape in shapes)
        return page.blocks(parse(", ".join(said)))
    if "choices" in question:
        return "".join(page.html(c["text"]) for c in question["choices"] if c.get("right"))
    return code_block(right_answer(question))


def answer_key(exercise: Exercise, page: Markup) -> dict[str, str]:
    """For a worked solution that the author has not written."""
    items = (f"<li>{_answer(each, page)}</li>" for each in exercise.config["questions"])
    return {"html": f"<ol>{''.join(items)}</ol>"}
