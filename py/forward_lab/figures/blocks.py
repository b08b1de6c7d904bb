"""The shapes lesson: one layer's arrays as blocks."""

from typing import Any

from forward_lab.figures.state import number, one_of
from forward_lab.tutor.grading.quiz import right_shapes
from forward_lab.tutor.grading.task import Task

MAX_SIZE = 10


def draw(_task: Task, _source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    defaults = {"inputs": 3, "units": 2, "examples": 6}
    sizes = {name: int(number(state, name, size, 1, MAX_SIZE)) for name, size in defaults.items()}
    convention = one_of(state, "convention", ["columns", "rows"])
    question = {
        "sizes": [sizes["inputs"], sizes["units"]],
        "examples": sizes["examples"],
        "convention": convention,
    }
    return {**sizes, "convention": convention, "shapes": right_shapes(question)}
