"""Finds the cases that an answer can pass without doing anything."""

import ast
from contextlib import suppress
from typing import Any

import numpy as np

from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.compare import mismatch
from forward_lab.tutor.grading.grade import Grade, judge
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.running.learner import Outcome
from forward_lab.tutor.running.limits import TimeLimit, time_limit
from forward_lab.tutor.values import copy_of, leaves_of, map_leaves, numeric

IDLE_BODIES = ("pass", "return {}", "return __import__('numpy').zeros_like({}, dtype=float)")


def _emptied(starter: str, body: str) -> str:
    tree = ast.parse(starter)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name != "__init__":
            first = next((each.arg for each in node.args.args if each.arg != "self"), "0")
            node.body = ast.parse(body.format(first)).body
    return ast.unparse(tree)


def _passed_by(task: Task, source: str) -> set[Case]:
    grade = Grade(task)
    with suppress(TimeLimit), time_limit(task.time_limit), np.errstate(all="ignore"):
        grade.run(task.loaded(source))
    return {each.case for each in grade.attempts if not each.problem}


def _zeros(value: Any) -> Any:
    return value if (array := numeric(value)) is None else np.zeros_like(array)


def _takes_no_work(task: Task, case: Case) -> bool:
    """Whether zeros and the arguments themselves make up a right answer."""
    expected = task.expected(case)
    if case.check:
        zeros = Outcome(map_leaves(expected, _zeros))
        with np.errstate(all="ignore"):
            return not judge(task, case, zeros, copy_of(case.args)).problem
    given, parts = [*case.args.values(), *leaves_of(case.args)], leaves_of(expected)
    arrays = [array for each in given if (array := numeric(each)) is not None]

    def is_idle(part: Any) -> bool:
        if (wanted := numeric(part)) is None:
            return part is None or (isinstance(part, np.ndarray) and not part.size)
        return any(not mismatch(each, wanted, case.rules) for each in (_zeros(wanted), *arrays))

    return all(map(is_idle, parts))


def idle_cases(task: Task, starter: str) -> list[str]:
    """By name. The starter must compile."""
    sources = [starter, *(_emptied(starter, body) for body in IDLE_BODIES)]
    passed = set().union(*(_passed_by(task, source) for source in sources))
    return [case.name for case in task.cases if case in passed or _takes_no_work(task, case)]
