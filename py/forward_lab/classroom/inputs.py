"""Packs the calls to make of a student's code, with nothing else from the exercise.

`cases.py` holds checks and imitations that work out answers, so it stays with the judge. A driver,
or a function that is an argument, travels alone with the few things that it names.
"""

import io
import marshal
import pickle
import sys
from binascii import b2a_base64
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from forward_lab.classroom import plain, student
from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.cell_marks import CellTask
from forward_lab.tutor.grading.task import Task, folder_of
from forward_lab.tutor.run import MAX_CODE
from forward_lab.tutor.running.imports import HIDDEN
from forward_lab.tutor.values import leaves_of
from forward_lab.tutor.words import say

SPARE_ROOM = 250_000  # characters for a result, beyond four times the solution's
UNKNOWN_ROOM = 2_000_000
WITH_THE_STUDENT = (student.__name__, Case.__module__, say.__module__)


def _is_library(name: str | None) -> bool:
    """Whether a student's interpreter can import this module for itself."""
    if name in WITH_THE_STUDENT:
        return True
    return name is None or (name in sys.modules and name.partition(".")[0] not in HIDDEN)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _only(names: set[str], value: Any) -> Any:
    """Of a module such as `forward`, only the members that are named."""
    if not isinstance(value, ModuleType) or _is_library(value.__name__):
        return value
    return SimpleNamespace(**{name: vars(value)[name] for name in names & vars(value).keys()})


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._scopes: dict[int, dict[str, Any]] = {}  # functions of one file share their globals

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType) and _is_library(value.__name__):
            return import_module, (value.__name__,)
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, staticmethod | classmethod):
            return type(value), (value.__func__,)
        if isinstance(value, property):
            return property, (value.fget, value.fset, value.fdel)
        if isinstance(value, FunctionType) and not self._is_importable(value):
            return self._function(value)
        if isinstance(value, type) and not _is_library(value.__module__):
            own = ("__dict__", "__weakref__", "__annotate_func__", "__dataclass_fields__")
            members = {name: each for name, each in vars(value).items() if name not in own}
            empty: Any = (value.__name__, value.__bases__, {})
            return type, empty, members, None, None, student.fill_class
        return NotImplemented

    @staticmethod
    def _is_importable(function: FunctionType) -> bool:
        module = sys.modules.get(function.__module__)
        found = getattr(module, function.__qualname__, None)
        return found is function and _is_library(function.__module__)

    def _function(self, function: FunctionType) -> Any:
        names, outside = set(_names(function.__code__)), function.__globals__
        state = (
            {name: _only(names, outside[name]) for name in names & outside.keys()},
            [_only(names, cell.cell_contents) for cell in function.__closure__ or ()],
            function.__defaults__,
            function.__kwdefaults__,
        )
        scope = self._scopes.setdefault(id(outside), {"__name__": "cases"})
        empty = (function.__code__, scope)
        return student.empty_function, empty, state, None, None, student.fill_function


class _Spy:
    """Stands in for a module, to see how the task passes a case's arguments."""

    def __getattr__(self, name: str) -> Any:
        return lambda *by_position, **_: (name, by_position)


def _room(task: Task, case: Case) -> int:
    writer = plain.Writer(leaves_of(case.args))
    writer.write(case.args)
    with suppress(Exception):  # a case with a check may have no expected value
        writer.write(task.expected(case))
        return 4 * writer.size + SPARE_ROOM
    return 4 * writer.size + UNKNOWN_ROOM


def _planned(task: Task, case: Case) -> student.Planned:
    spy: Any = _Spy()
    function, by_position = (
        (case.function, ())
        if callable(case.function)
        else task.call(spy, case, {name: name for name in case.args})
    )
    heard, repeated = case in task.examples, not case.check
    return student.Planned(function, by_position, case.args, heard, repeated, _room(task, case))


def _for_cells(task: CellTask) -> dict[str, Any]:
    """These tests run beside the student's code, so they go too."""
    given = {"before": task.before, "cells": task.cells, "files": task.private_files}
    return given | {"room": SPARE_ROOM * (len(task.cells) + 1)}


def _for_cases(task: Task) -> dict[str, Any]:
    planned = [_planned(task, case) for case in task.cases]
    twins = [_planned(task, case) for case in task.twins.values()]
    file = io.BytesIO()
    _Packer(file).dump((planned, twins))
    return {
        "calls": b2a_base64(file.getvalue()).decode(),
        "defines": task.required_names(),
        "room": 4 * sum(each.room for each in planned + twins) + SPARE_ROOM,
    }


def inputs_for(task: Task) -> dict[str, Any]:
    """What `student.run` takes beside the code. `room` bounds the length of an honest reply."""
    return (_for_cells(task) if isinstance(task, CellTask) else _for_cases(task)) | {
        "id": task.id,
        "folder": str(folder_of(task.config)),
        "longest": MAX_CODE,
        "seconds": task.time_limit,
    }
