"""The numbers behind each figure. JavaScript draws them.

A figure is an exercise's own `figure.py`, or else the module here that has its name. That has
`draw(task, source, state)`: `source` is the code that the learner last ran, if any, and `state` is
what they have set on the figure. It may come from a link, so it is checked.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.running.limits import TimeLimit, time_limit
from forward_lab.tutor.words import say

Figure = Callable[[Task, str | None, dict[str, Any]], dict[str, Any]]


def figure_called(name: str, task: Task) -> Figure:
    if name in task.figures:
        return partial(import_module(f"{__name__}.own").draw, name)
    draw: Figure = import_module(f"{__name__}.{name.replace('-', '_')}").draw
    return draw


def draw(name: str, task: Task, source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    figure = figure_called(name, task)
    try:
        with time_limit(task.time_limit), np.errstate(all="ignore"):
            return figure(task, source and source.removeprefix("\ufeff"), state)
    except TimeLimit:
        problem = say("Your code takes too long on this input.")
    except SyntaxError:
        problem = say("Your code has a syntax error.")
    return {**figure(task, None, state), "problem": problem}
