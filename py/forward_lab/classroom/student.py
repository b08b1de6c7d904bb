"""All that a student's interpreter does: it makes the calls, and reports what they gave.

Their code can change anything here. That gains nothing, as no expected value is within reach.
"""

import json
import os
import pickle
from binascii import a2b_base64
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from forward_lab.classroom import plain
from forward_lab.tutor.running.cells import Cell, Sitting
from forward_lab.tutor.running.chance import chance
from forward_lab.tutor.running.imports import Imports, SolutionNeeded
from forward_lab.tutor.running.learner import Learner, Outcome, compile_source
from forward_lab.tutor.running.limits import TimeLimit, time_limit
from forward_lab.tutor.running.output import Output
from forward_lab.tutor.running.progress import progress_of
from forward_lab.tutor.values import copy_of, leaves_of
from forward_lab.tutor.words import language_in, say, speaking


class Planned(NamedTuple):
    function: str | Callable[..., Any]  # a name, or a driver
    by_position: Sequence[str]
    args: dict[str, Any]
    heard: bool  # what it prints counts towards the limit
    repeated: bool
    room: int  # for the result, and for the arguments


Made = tuple[Planned, Outcome, dict[str, Any]]


# These three put together the functions and classes that `inputs.py` has packed.


def empty_function(code: CodeType, scope: dict[str, Any]) -> FunctionType:
    return FunctionType(code, scope, closure=tuple(CellType() for _ in code.co_freevars))


def fill_function(function: FunctionType, state: Any) -> None:
    names, held, function.__defaults__, function.__kwdefaults__ = state
    function.__globals__.update(names)
    for cell, value in zip(function.__closure__ or (), held, strict=True):
        cell.cell_contents = value


def fill_class(kind: type, members: dict[str, Any]) -> None:
    for name, value in members.items():
        setattr(kind, name, value)


def _call(module: ModuleType, call: Planned, args: dict[str, Any]) -> Any:
    if callable(call.function):
        return copy_of(call.function(module, **args))
    by_name = {name: value for name, value in args.items() if name not in call.by_position}
    return copy_of(getattr(module, call.function)(*map(args.get, call.by_position), **by_name))


def _output() -> Output:
    """Nobody sees it, but a flood ends the run as it does in a lesson."""
    return Output(takes_pictures=False)


def _make(learner: Learner, calls: list[Planned], made: list[Made], listen: bool) -> None:
    given = [copy_of(call.args) for call in calls]
    actions = [
        (partial(_call, learner.module, call, args), _output() if listen and call.heard else None)
        for call, args in zip(calls, given, strict=True)
    ]
    outcomes: list[Outcome] = []
    try:
        learner.attempt_each(actions, outcomes)
    finally:
        made += zip(calls, outcomes, given, strict=False)


def _written(call: Planned, outcome: Outcome, args: dict[str, Any]) -> list[Any]:
    given = leaves_of(call.args)
    return [
        plain.written(outcome.value, given, call.room),
        plain.written_error(outcome.error),
        plain.written(args, given, call.room),
    ]


def _make_calls(
    request: dict[str, Any], source: str, imports: Imports
) -> tuple[BaseException | None, list[Any], list[dict[str, str]]]:
    calls, twins = pickle.loads(a2b_base64(request["calls"]))
    learner = Learner(imports)
    first: list[Made] = []
    second: list[Made] = []
    third: list[Made] = []
    error: BaseException | None
    checked = not all(call.repeated for call in calls)
    try:
        with chance(repeatable=checked), time_limit(request["seconds"]), np.errstate(all="ignore"):
            error = learner.load(compile_source(source), _output()).error
            if not error or all(name in vars(learner.module) for name in request["defines"]):
                _make(learner, calls, first, listen=True)
            if len(first) == len(calls):
                again = [call for call, outcome, _ in first if call.repeated and not outcome.error]
                _make(learner, again, second, listen=False)
                with suppress(TimeLimit):  # the tests themselves were done in time
                    _make(learner, twins, third, listen=False)
    except (SyntaxError, TimeLimit) as raised:
        error = raised
    rounds = [[_written(*each) for each in made] for made in (first, second, third)]
    return error, rounds, learner.sought()


def _run_cells(
    request: dict[str, Any], source: str, imports: Imports
) -> tuple[BaseException | None, list[Any], list[dict[str, str]]]:
    sitting = Sitting(
        imports, request["before"], [Cell(*each) for each in request["cells"]], source
    )
    sitting.run(request["seconds"], request["files"])
    tried = [[bool(each.error), each.rows, each.points] for each in sitting.tried]
    return sitting.error, [tried, [], []], sitting.imported


def run(request: dict[str, Any]) -> dict[str, Any]:
    """`report` is for the judge. `cutShort` asks for another try, on a machine that is idle."""
    source = request["code"].removeprefix("\ufeff")
    imports = Imports(request["id"], request["course"], request["solutions"], request["answers"])
    too_long = SyntaxError(
        say("the code is past the limit of {most:,} characters", most=request["longest"])
    )
    error, rounds, imported = (
        (too_long, [[], [], []], [])
        if len(source) > request["longest"]
        else (_run_cells if "cells" in request else _make_calls)(request, source, imports)
    )
    progress = progress_of(error, source) if isinstance(error, TimeLimit) else None
    return {
        "report": json.dumps([plain.written_error(error), *rounds]),
        "cutShort": bool(progress and progress.ending != "endless"),
        "imported": [each["id"] for each in imported],
    }


def handle(text: str) -> str:
    """In place of `bridge.api.handle`, and with the same forms of reply."""
    request = json.loads(text)
    Path(request["folder"]).mkdir(parents=True, exist_ok=True)
    os.chdir(request["folder"])  # which holds `data/`
    try:
        with speaking(language_in(*request.get("catalogue", ()))):
            value = run(request)
    except SolutionNeeded as needed:
        value = {"needs": needed.args[0]}
    return json.dumps({"value": value})


def warm_up() -> None:
    """In place of `bridge.warm_up`, whose sample exercise is nearly one of the course's."""
    import_module("numpy.random")
    np.random.default_rng().normal(size=(2, 2)).sum(axis=0).max()
    Learner().load(compile_source("import numpy"))
