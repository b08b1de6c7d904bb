"""The numbers behind each figure. JavaScript draws them.

A figure is `draw(task, source, state)`: `source` is the code that the learner last ran, if any,
and `state` is what they have set on the figure. It may come from a link, so it is checked.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from forward_lab.figures import (
    cache,
    curves,
    digits,
    network,
    spread,
    stages,
    surface,
    tokens,
)
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.running.limits import TimeLimit, time_limit

Figure = Callable[[Task, str | None, dict[str, Any]], dict[str, Any]]


def _learning(module: str) -> Figure:
    """A lesson on the forward pass loads none of these."""
    return lambda *given: import_module(f"{__name__}.learning.{module}").draw(*given)


def _blocks(function: str) -> Figure:
    """These bring the marking of quizzes, which a start leaves out."""
    return lambda *given: getattr(import_module(f"{__name__}.blocks"), function)(*given)


FIGURES: dict[str, Figure] = {
    "network": network.draw,
    "walk": network.draw,
    "lines": network.draw_lines,
    "stages": stages.draw,
    "surface": surface.draw,
    "curves": curves.draw,
    "blocks": _blocks("draw"),
    "practice": _blocks("draw_practice"),
    "spread": spread.draw,
    "cache": cache.draw,
    "digits": digits.draw,
    "tokens": tokens.draw,
    "gradients": _learning("gradients"),
    "loss": _learning("loss"),
    "secant": _learning("secant"),
    "depth": _learning("depth"),
    "descent": _learning("descent"),
    "digit-training": _learning("digit_training"),
}


def draw(name: str, task: Task, source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    try:
        with time_limit(task.time_limit), np.errstate(all="ignore"):
            return FIGURES[name](task, source and source.removeprefix("\ufeff"), state)
    except TimeLimit:
        problem = "Your code takes too long on this input."
    except SyntaxError:
        problem = "Your code has a syntax error."
    return {**FIGURES[name](task, None, state), "problem": problem}
