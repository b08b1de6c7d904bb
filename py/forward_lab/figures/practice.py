"""Endless practice questions about shapes."""

import random
from typing import Any

from forward_lab.figures.state import number
from forward_lab.tutor.grading.quiz import mark
from forward_lab.tutor.grading.task import Task


def draw(_task: Task, _source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    round_number = int(number(state, "round", 0, 0, 1e9))
    chance = random.Random(round_number)
    examples, *sizes = chance.sample(
        [2, 3, 5, 6, 7, 8, 12, 16, 20, 32, 50, 64, 100], chance.randint(3, 5)
    )
    layer = chance.randint(1, len(sizes) - 1)
    question = {
        "sizes": sizes,
        "examples": examples,
        "convention": ("rows", "columns")[round_number % 2],
        "ask": ["X", f"W{layer}", f"b{layer}", f"A{layer}"],
    }
    answers = state.get("answers")
    marks = mark(question, answers) if isinstance(answers, dict) else []
    return {"round": round_number, "question": question, "marks": marks}
