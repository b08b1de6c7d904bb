"""Marks a quiz. For a question about shapes, it asks `forward.py` for the right ones."""

import json
import re
import unicodedata
from itertools import pairwise
from typing import Any

import numpy as np

import forward
from forward_lab.tutor.grading.questions import (
    Fault,
    Question,
    fault_in,
    in_words,
    kind_of,
    reading_fault,
    right_answer,
)
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.words import say, source_of, wording

Shape = tuple[int, ...]

FORMULA = re.compile(r"\$(\S(?:[^$]*\S)?)\$(?!\d)")
INPUTS, UNITS, EXAMPLES = wording("inputs"), wording("units"), wording("examples")
MEANINGS = {
    "W": (INPUTS, UNITS),
    "b": ("1", UNITS),
    "A_prev": (EXAMPLES, INPUTS),
    "X": (EXAMPLES, INPUTS),
    "Z": (EXAMPLES, UNITS),
    "A": (EXAMPLES, UNITS),
}
LOOK_AGAIN = {
    INPUTS: "Look again at the inputs.",
    UNITS: "Look again at the units.",
    EXAMPLES: "Look again at the examples.",
    "1": "Look again at the 1.",
}


def right_shapes(question: Question) -> dict[str, Shape]:
    """W1, b1, Z1, A1 and so on. A single layer's names need no number."""
    convention = question["convention"]

    def zeros(rows: int, columns: int) -> np.ndarray:
        return np.zeros((rows, columns) if convention == "rows" else (columns, rows))

    X = zeros(question.get("examples", 1), question["sizes"][0])
    layers = [(zeros(n, m), zeros(1, m), "relu") for n, m in pairwise(question["sizes"])]
    shapes = {"X": X.shape, "A_prev": X.shape}
    steps = forward.forward_pass(X, layers, convention)
    for number, ((W, b, _), (Z, A)) in enumerate(zip(layers, steps, strict=True), start=1):
        for name, array in {"W": W, "b": b, "Z": Z, "A": A}.items():
            shapes[f"{name}{number}"] = array.shape
            shapes.setdefault(name, array.shape)
    return shapes


def read_shape(text: str) -> Shape | None:
    """`(5, 4)`, `5x4`, `5 × 4` and `5,4` are all (5, 4)."""
    bare = unicodedata.normalize("NFKC", text[:40]).lower().strip().strip("()[]").strip()
    parts = re.split(r"\s*(?:[,;x\u00d7*]|by)\s*|\s+", bare.removesuffix(",").strip())
    return tuple(map(int, parts)) if all(part.isdecimal() for part in parts) else None


def _no_shape() -> Fault:
    why = say("Type whole numbers, as in `(3, 2)` or `3x2`.")
    return "shape-unreadable", "`{name}` is not a shape", why


def _judge(question: Question, name: str, right: Shape, text: str) -> Fault | None:
    shape, rows = read_shape(text), question["convention"] == "rows"
    meaning = MEANINGS[name.rstrip("0123456789")][:: 1 if rows else -1]
    rule = "In rows, `{name}` is ({axes})." if rows else "In columns, `{name}` is ({axes})."
    rule = say(rule, name=name, axes=", ".join(map(say, meaning)))
    is_bias = name.startswith("b")
    if shape == right or (is_bias and rows and shape == right[1:]):
        return None
    if not text.strip():
        why = say("Type a shape such as `(3, 2)`.")
        return "shape-missing", "`{name}` is not filled in yet", why
    if shape is None:
        return _no_shape()
    if shape == right[::-1]:
        why = say("The numbers are right, in the other convention's order.")
        return "shape-transposed", "`{name}` is transposed", f"{why} {rule}"
    if len(shape) != 2:
        return "shape-dimensions", "`{name}` needs two dimensions", rule
    if name[0] in "Wb" and question.get("examples") in set(shape) - set(right):
        why = f"{say('The same weights and biases serve every example.')} {rule}"
        return "shape-has-examples", "`{name}` should not depend on the number of examples", why
    wrong = (LOOK_AGAIN[m] for m, a, b in zip(meaning, shape, right, strict=True) if a != b)
    return "shape-size", "`{name}` has a wrong size", " ".join([rule, *map(say, wrong)])


def _marked(question: Question, field: str, text: str, fault: Fault | None) -> dict[str, Any]:
    diagnosis = None
    if fault:
        id, what, why = fault
        title = say(what, name=field)
        diagnosis = dict.fromkeys(("line", "span", "repair", "fix", "shapes", "case")) | {
            "id": id,
            "message": f"{title}. {why}".strip(),
            "title": title,
            "body": "",
            "why": why,
            "more": False,
        }
    answer = in_words(question, text)
    if "choices" in question:
        answer = FORMULA.sub(r"\1", answer)  # it is shown as plain text
    return {
        "field": field,
        "saved": text,
        "answer": answer,
        "passed": not fault,
        "diagnosis": diagnosis,
    }


def mark(question: Question, answers: dict[str, Any]) -> list[dict[str, Any]]:
    """One mark for each shape asked for. Any other question has the one field `answer`."""
    if kind_of(question) == "written":  # the teacher marks it
        return []
    if "ask" not in question:
        text = str(answers.get("answer", ""))
        return [_marked(question, "answer", text, fault_in(question, text))]
    shapes = right_shapes(question)
    texts = {name: str(answers.get(name, "")) for name in question["ask"]}
    return [
        _marked(question, name, text, _judge(question, name, shapes[name], text))
        for name, text in texts.items()
    ]


def right_answers(question: Question) -> dict[str, str]:
    if "ask" not in question:
        return {"answer": right_answer(question)}
    return {name: str(right_shapes(question)[name]) for name in question["ask"]}


def solution(questions: list[Question]) -> str:
    return json.dumps(list(map(right_answers, questions)))


def _read_answers(code: str) -> list[dict[str, Any]]:
    """A quiz's `code` is a JSON list, with one object of answers for each question."""
    try:
        answers = json.loads(code)
    except (ValueError, RecursionError):
        return []
    return (
        [each if isinstance(each, dict) else {} for each in answers]
        if isinstance(answers, list)
        else []
    )


def unreadable(questions: list[Question], code: str) -> list[dict[str, Any]]:
    """The marks that need no right answers, for questions as a withheld quiz shows them."""
    marks = []
    for index, (question, answers) in enumerate(zip(questions, _read_answers(code), strict=False)):
        for field in question.get("ask", ["answer"] * (question["kind"] in ("number", "code"))):
            text = str(answers.get(field, ""))
            if "ask" in question:
                fault = _no_shape() if text.strip() and read_shape(text) is None else None
            else:
                fault = reading_fault(question["kind"], text)
            if fault:
                marks.append({"question": index, **_marked(question, field, text, fault)})
    return marks


def _score(questions: list[Question], tests: list[dict[str, Any]]) -> float:
    """Where no question states its points, each field is worth the same."""
    each = [q["points"] / len(q.get("ask", [""])) if "points" in q else 1 for q in questions]
    weights = [(each[test["question"]], test["passed"]) for test in tests]
    share = sum(w for w, passed in weights if passed) / (sum(w for w, _ in weights) or 1)
    return 1 if all(test["passed"] for test in tests) else min(round(share, 4), 0.9999)


def _numbered(test: dict[str, Any]) -> dict[str, Any]:
    own, index = test["diagnosis"], test["question"]
    words = {
        key: say("Question {number}: {text}", number=index + 1, text=own[key])
        for key in ("title", "message")
    }
    return {**own, **words, "question": index, "source": source_of(words["title"])}


def run_quiz(task: Task, code: str) -> dict[str, Any]:
    questions = task.config["questions"]
    if not questions:
        raise ValueError(say("This quiz is marked when the class is graded."))
    answers = [*_read_answers(code), *({} for _ in questions)]
    tests = [
        {
            "name": say(
                "Question {number}: {text}" if "ask" in question else "Question {number}",
                number=index + 1,
                text=marked["field"],
            ),
            "question": index,
            **marked,
        }
        for index, question in enumerate(questions)
        for marked in mark(question, answers[index])
    ]
    failed = sorted(
        (t for t in tests if not t["passed"]), key=lambda test: not test["answer"].strip()
    )
    mistakes = [_numbered(each) for each in failed if each is failed[0] or each["answer"].strip()]
    return {
        "exercise": task.id,
        "passed": not failed,
        "score": _score(questions, tests),
        "tests": tests,
        "diagnosis": mistakes[0] if mistakes else None,
        "mistakes": mistakes,
        "notes": [],
        "stdout": "",
        "error": None,
        "transcript": [],
    }
