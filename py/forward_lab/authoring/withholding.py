"""Makes a program that grades and diagnoses without the solution, and proves that it holds none."""

import ast
import base64
import inspect
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from forward_lab.authoring.exercise import Exercise, imported_names
from forward_lab.authoring.files import ExerciseError
from forward_lab.authoring.leaks import check_for_leaks
from forward_lab.authoring.outline import is_built_in
from forward_lab.tutor.grading.case import HOOKS
from forward_lab.tutor.grading.task import Task, compile_task
from forward_lab.tutor.grading.withheld import digest, from_network
from forward_lab.tutor.run import Run
from forward_lab.tutor.running.cells import cells_in
from forward_lab.tutor.running.imports import WITHHELD, module_name
from forward_lab.tutor.values import copy_of

PLAIN_DATA = (np.ndarray, np.generic, int, float, complex, str, bytes, set, type(None))


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _defined(statement: ast.stmt, pure_only: bool) -> set[str]:
    """Empty for a statement that must stay. One that calls something may draw numbers."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {(a.asname or a.name).partition(".")[0] for a in statement.names if a.name != "*"}
    if isinstance(statement, ast.Assign) and not (pure_only and _calls(statement.value)):
        return set().union(*map(_names, statement.targets))
    return set()


def _calls(node: ast.AST) -> bool:
    inner = () if isinstance(node, ast.Lambda) else ast.iter_child_nodes(node)
    return isinstance(node, ast.Call) or any(map(_calls, inner))


def _needed_statements(cases: str, pure_only: bool) -> list[ast.stmt]:
    """Without the known mistakes, which are nearly solutions, and whatever only they use."""
    body = {
        statement: _defined(statement, pure_only)
        for statement in ast.parse(cases).body
        if "MISTAKES" not in _names(statement)
        and not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
    }
    needed = HOOKS - {"probe"}  # it often runs the forward pass
    kept = [each for each, defined in body.items() if not defined or defined & needed]
    for statement in kept:
        used = _names(statement)
        kept += [each for each, defined in body.items() if each not in kept and defined & used]
    return [each for each in body if each in kept]


def _shipped_cases(exercise: Exercise, real: Task) -> list[ast.stmt]:
    """As little of cases.py as gives the same cases."""
    wanted = [(case.name, digest(case.args)) for case in real.cases]
    for pure_only in (False, True):
        statements = _needed_statements(exercise.cases, pure_only)
        with suppress(Exception):
            again = compile_task(exercise.program() | {"cases": _text(statements)})
            if [(case.name, digest(case.args)) for case in again.cases] == wanted:
                return statements
    raise ExerciseError(
        f"{exercise.folder / 'cases.py'}: it differs each time, or depends on `MISTAKES`, so its "
        "results cannot be recorded. Draw its numbers from `Numbers(seed)`."
    )


def _text(statements: list[ast.stmt]) -> str:
    return ast.unparse(ast.Module(statements, []))


def _signatures(task: Task) -> str:
    stubs = []
    for name in dict.fromkeys([task.config["function"], *task.required_names()]):
        parameters = []
        for each in task.signature(name).parameters.values():
            is_plain = each.default is each.empty or type(each.default) in (int, bool, str)
            default = each.default if is_plain else None
            parameters.append(each.replace(annotation=each.empty, default=default))
        listed = str(inspect.Signature(parameters))
        if inspect.isclass(getattr(task.solution, name)):
            stubs.append(f"class {name}:\n    def __init__(self, {listed[1:]}:\n        pass")
        else:
            stubs.append(f"def {name}{listed}:\n    pass")
    return "\n".join(stubs)


def _as_data(value: Any) -> Any:
    """A value of the solution's own class could not be read back without the solution."""
    if isinstance(value, dict):
        return {key: _as_data(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return (tuple if isinstance(value, tuple) else list)(map(_as_data, value))
    if not isinstance(value, PLAIN_DATA):
        raise TypeError(f"a `{type(value).__name__}` is not plain data")
    return value


def _results(exercise: Exercise, task: Task) -> dict[Any, Any]:
    """The solution's for each case, and those of each of the author's known mistakes."""
    results: dict[Any, Any] = {}
    for case in task.cases:
        try:
            results[case.name] = None if case.check else _as_data(task.expected(case))
        except TypeError as error:
            raise ExerciseError(
                f"{exercise.folder / 'cases.py'}: the result of the case {case.name!r} cannot be "
                f"recorded: {error}."
            ) from error
        for index, mistake in enumerate(task.mistakes):
            with suppress(Exception), np.errstate(all="ignore"):
                assert mistake.imitation
                given = mistake.imitation(**copy_of(case.args))
                results[index, digest(case.args)] = _as_data(given)
    return results


def _record(exercise: Exercise, task: Task) -> dict[str, Any]:
    stubs = _signatures(task)
    may_be_network = "network" in task.config and len(ast.parse(stubs).body) == 1
    return {
        "signatures": stubs,
        "is_network": may_be_network and Run(task, from_network(task.config, stubs)).passed,
        "mistakes": [(each.id, each.what, each.why) for each in task.mistakes],
        "results": base64.b64encode(pickle.dumps(_results(exercise, task), protocol=4)).decode(),
    }


def _reached(exercise: Exercise, source: str, wanted: Callable[[Exercise], bool]) -> list[Exercise]:
    """The exercises that `source` imports, and in turn those that the `wanted` ones import."""
    found: list[Exercise] = []
    for each in (sources := [source]):
        for other in exercise.imports.values():
            if module_name(other.id) in imported_names(each) and other not in found:
                found.append(other)
                sources += [other.solution] * wanted(other)
    return found


def public_program(exercise: Exercise) -> dict[str, Any]:
    """A solution that imports a withheld one cannot be run either, so its results are recorded."""
    program = exercise.program()
    if exercise.is_quiz:
        program["config"] |= {"questions": []} if exercise.is_withheld else {}
        return program

    def withheld_in(source: str) -> list[str]:
        return [each.id for each in _reached(exercise, source, bool) if each.is_withheld]

    if exercise.has_cells:
        program["withheld"] = exercise.is_withheld or bool(withheld_in(exercise.before))
        program["solution"] = WITHHELD if exercise.is_withheld else exercise.solution
        public = {cell.name for cell in cells_in(exercise.tests)}
        program["config"]["parts"] = [  # feedback on a private test is private too
            part if part["name"] in public else {key: part[key] for key in ("name", "points")}
            for part in exercise.config.get("parts", ())
        ]
    elif exercise.is_withheld or withheld_in(exercise.solution + "\n" + exercise.cases):
        real = compile_task(program)
        statements = _shipped_cases(exercise, real)
        program["cases"] = _text(statements)
        for id in withheld_in(program["cases"]):
            raise ExerciseError(
                f"{exercise.folder / 'cases.py'}: it needs the solution of {id}, which is "
                "withheld. Write these inputs out, or move the cases to private.py."
            )
        program["recorded"] = _record(exercise, real)
        if exercise.is_withheld:
            if not is_built_in(exercise.folder):  # those solutions are public in any case
                check_for_leaks(exercise, real, statements)
            program["solution"] = WITHHELD
    shipped = "\n".join([program["solution"], program["cases"], exercise.starter, exercise.before])
    for id, each in exercise.figure_imports.items():
        if each.is_withheld or (id == exercise.id and exercise.is_withheld):
            program["figure_imports"][id] = ""
    program["imports"] = {
        each.id: WITHHELD if each.is_withheld else each.solution
        for each in _reached(exercise, shipped, lambda each: not each.is_withheld)
    }
    return program
