"""The one entry point that the browser calls: a JSON request in, a JSON reply out."""

import json
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from forward_lab import figures
from forward_lab.figures import network
from forward_lab.tutor.grading.task import Task, task_of, working_folder
from forward_lab.tutor.run import Run, without_blame
from forward_lab.tutor.running import console, namespaces
from forward_lab.tutor.running.imports import SolutionNeeded
from forward_lab.tutor.running.learner import Learner
from forward_lab.tutor.values import plain
from forward_lab.tutor.words import language_in, speaking

Request = dict[str, Any]

QUIZ, CELLS = "forward_lab.tutor.grading.quiz", "forward_lab.tutor.cell_run"  # a start has neither


def _task(request: Request) -> Task:
    return task_of(request["program"], request.get("answers"), request.get("solutions"))


def _run(request: Request) -> Any:
    task = _task(request)
    if task.config.get("kind") == "quiz":
        return import_module(QUIZ).run_quiz(task, request["code"])
    kind = import_module(CELLS).CellRun if task.config.get("kind") == "cells" else Run
    run = kind(task, request["code"])
    result = without_blame(run.result(), request.get("unproven", ()))
    namespaces.keep(request.get("session", ""), run.learner)
    return result


def _unreadable(request: Request) -> Any:
    return import_module(QUIZ).unreadable(request["questions"], request["code"])


def _console(request: Request) -> Any:
    task = _task(request) if request.get("program") else None
    session, code, typed = request["session"], request["code"], request["typed"]
    is_new = {"isNew": not namespaces.is_kept(session)}
    if task and task.config.get("kind") == "cells":
        return import_module(CELLS).at_the_prompt(task, session, code, typed) | is_new
    return console.evaluate(session, code, typed, task.imports if task else None) | is_new


def _prompt(request: Request) -> Any:
    """Completion runs no code unasked, so it does not rebuild a lost namespace."""
    session = request["session"]
    learner = (
        namespaces.learner_of(session, "", None) if namespaces.is_kept(session) else Learner(np=np)
    )
    return import_module("forward_lab.assistance.prompt").completions(learner, request["before"])


def _assist(request: Request) -> Any:
    examples = _task(request).examples if request.get("program") else []
    arguments = {name: value for case in examples[::-1] for name, value in case.args.items()}
    return import_module("forward_lab.assistance").answer(request, arguments)


def _figure(request: Request) -> Any:
    task = _task(request)
    return figures.draw(request["figure"], task, request.get("code"), request.get("state") or {})


def _forward(request: Request) -> Any:
    return network.outputs(_task(request), request.get("state") or {}, request["rows"])


def _playground(request: Request) -> Any:
    return import_module("forward_lab.playground.actions").perform(request)  # lessons never load it


OPERATIONS: dict[str, Callable[[Request], Any]] = {
    "run": _run,
    "unreadable": _unreadable,
    "console": _console,
    "assist": _assist,
    "prompt": _prompt,
    "close": lambda request: namespaces.forget(request["session"]),
    "figure": _figure,
    "forward": _forward,
    "playground": _playground,
    "class": lambda request: import_module("forward_lab.classroom.steps").perform(request),
}


def handle(text: str) -> str:
    """Replies with `{"value": …}`, or with `{"refused": why}` when the request cannot be met.

    The value `{"needs": id}` means: add that exercise's solution to `solutions`, and ask again.
    """
    request = json.loads(text)
    try:
        program = request.get("program") or {}
        language = language_in(*request.get("catalogue", ()))
        with working_folder(program), speaking(language, program.get("words")):
            reply = {"value": plain(OPERATIONS[request["op"]](request))}
    except SolutionNeeded as needed:
        reply = {"value": {"needs": needed.args[0]}}
    except ValueError as error:
        reply = {"refused": str(error)}
    except Exception as error:
        reply = {"refused": f"{type(error).__name__}: {error}"}
    return json.dumps(reply, allow_nan=False, separators=(",", ":"))
