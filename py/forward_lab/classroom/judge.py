"""Turns what a student's code gave into a mark, in an interpreter where no student's code runs."""

import json
from typing import Any

from forward_lab.classroom import plain, student
from forward_lab.classroom.inputs import inputs_for
from forward_lab.tutor.diagnosis import errors
from forward_lab.tutor.grading import cell_marks
from forward_lab.tutor.grading.calls import Call
from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.cell_marks import CellTask
from forward_lab.tutor.grading.grade import Grade
from forward_lab.tutor.grading.marks import marks
from forward_lab.tutor.grading.task import Task, compile_task, task_of, working_folder
from forward_lab.tutor.grading.withheld import digest
from forward_lab.tutor.running.cells import Tried
from forward_lab.tutor.running.learner import Outcome, error_message
from forward_lab.tutor.values import leaves_of
from forward_lab.tutor.words import say

Json = dict[str, Any]

MAX_ROWS, MAX_ROW = 6, 4000  # about a test cell that failed


def _calls(cases: list[Case], made: list[Any]) -> list[Call]:
    calls = []
    for case, (value, error, args) in zip(cases, made, strict=False):
        given = leaves_of(case.args)
        left = plain.read(args, given)
        left = {name: left.get(name) if type(left) is dict else ... for name in case.args}
        outcome = Outcome(plain.read(value, given), plain.read_error(error))
        calls.append(Call(case, outcome, left, ""))
    return calls


def _tried(has_failed: Any, rows: Any, points: Any) -> Tried:
    shown = [(str(term), str(text)[:MAX_ROW]) for term, text in rows[:MAX_ROWS]]
    given = None if points is None else float(points)
    return Tried(AssertionError() if has_failed else None, shown, given)


def mark(task: Task, report: str) -> Json:
    """`report` is untrusted. A call that it leaves out counts as one that never ended."""
    reported, made, made_again, twins = json.loads(report)
    error = plain.read_error(reported)
    said = error and f"{type(error).__name__}: {error_message(error)}"
    if isinstance(task, CellTask):
        tried = [_tried(*each) for each in made]
        return cell_marks.marks(task, tried, finished=not error) | {"error": said}
    if error and errors.by_type(error, ""):  # as in a Run, such a file is not called at all
        made = twins = []
    first = _calls(task.cases, made)
    again = [call.case for call in first if not (call.outcome.error or call.case.check)]
    second = _calls(again, made_again)
    grade = Grade(task)
    grade.finished = len(first) == len(task.cases) and (
        len(second) == len(again) or any(call.outcome.error for call in second)
    )
    grade.judge(first, second, _calls(list(task.twins.values()), twins))
    return marks(grade, error) | {"error": said}


def _rehearse(task: Task, program: Json, inputs: Json) -> None:
    if "recorded" in program or program.get("withheld"):
        return
    request = {"code": program["solution"], "solutions": program["imports"], "answers": {}}
    with working_folder(program):
        reply = student.run(inputs | request)
    for test in mark(task, reply["report"])["tests"]:
        name = repr(test["name"])
        if not test["passed"] and isinstance(task, CellTask):
            rows = " ".join(text for _, text in test.get("rows", ()))
            raise ValueError(
                say("Here the solution itself fails {test}: {why}", test=name, why=rows)
            )
        if not test["passed"]:
            raise ValueError(
                say("the solution itself fails {test} once its result is plain data", test=name)
            )


def prepare(program: Json) -> Json:
    """The inputs for a student's interpreter, once the solution has got full marks from them."""
    task = task_of(program)
    # Each judge loads the cases for itself, and all mark the results of the first one's inputs.
    loads = ([*each.cases, *each.twins.values()] for each in (task, compile_task(program)))
    for case, again in zip(*loads, strict=False):
        if digest(case.args) != digest(again.args):
            raise ValueError(
                say(
                    "It cannot be graded for a class: the case {case} differs each time. Draw "
                    "its numbers from `Numbers(seed)`.",
                    case=repr(case.name),
                )
            )
    try:
        inputs = inputs_for(task) | {"course": program["course"]}
        _rehearse(task, program, inputs)
    except Exception as error:
        if isinstance(task, CellTask):
            raise
        raise ValueError(
            say(
                "It cannot be graded for a class: {error}. Have a driver call the student's "
                "objects and return numbers, text, arrays, lists, tuples or dicts.",
                error=error,
            )
        ) from error
    return inputs
