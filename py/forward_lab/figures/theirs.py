"""Calls the learner's code on a figure's own data."""

from functools import lru_cache
from typing import Any

from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.running.learner import compile_source, error_line
from forward_lab.tutor.values import NoPictureError, copy_of
from forward_lab.tutor.words import say


def why_it_stopped(error: BaseException) -> str:
    if isinstance(error, NotImplementedError):
        return say("Your code is not written yet.")
    line = error_line(error)
    why = (
        "Your code stops with {error} on line {line}." if line else "Your code stops with {error}."
    )
    return say(why, error=type(error).__name__, line=line)


compiled = lru_cache(maxsize=16)(compile_source)


def call(task: Task, source: str, case: Case) -> Any:
    learner = task.learner()
    learner.load(compiled(source))
    value, error = learner.attempt(lambda: task.call(learner.module, case, copy_of(case.args)))
    if error:
        raise NoPictureError(why_it_stopped(error))
    return value
