"""The half of grading that runs a learner's code. It never looks at an expected value."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.running.learner import Learner, Outcome
from forward_lab.tutor.running.output import Output
from forward_lab.tutor.values import copy_of


class Call(NamedTuple):
    """Everything that judging one call needs."""

    case: Case
    outcome: Outcome
    args: dict[str, Any]  # as the code left them
    printed: str


def make_calls(
    task: Task,
    learner: Learner,
    cases: Sequence[Case],
    calls: list[Call],
    heard: Sequence[Case] = (),
) -> None:
    """Adds to `calls`, even when the run is cut short. Prints are kept for the `heard` cases."""

    def call(case: Case, args: dict[str, Any]) -> Any:
        return copy_of(task.call(learner.module, case, args))  # the next call may write into it

    planned = [(case, copy_of(case.args), Output() if case in heard else None) for case in cases]
    outcomes: list[Outcome] = []
    try:
        learner.attempt_each([(partial(call, c, args), out) for c, args, out in planned], outcomes)
    finally:
        for (case, args, output), outcome in zip(planned, outcomes, strict=False):
            calls.append(Call(case, outcome, args, output.text() if output else ""))
