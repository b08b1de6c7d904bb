"""A case's call and its result, as text for a learner."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.values import is_number_list, show

MAX_LINE = 70
MAX_ITEMS = 24
Definition = ast.FunctionDef | ast.Lambda


def _laid_out(value: Any, digits: int = 6, decimals: int | None = None, depth: int = 0) -> str:
    """A long dict or sequence of arrays gets a line for each item."""
    text = show(value, digits, decimals)
    if len(text) <= MAX_LINE or depth > 2 or type(value) not in (dict, list, tuple):
        return text
    if is_number_list(value):
        return text
    keyed = isinstance(value, dict)
    items = [
        f"{show(key)}: " * keyed + _laid_out(item, digits, decimals, depth + 1) + ","
        for key, item in islice(value.items() if keyed else enumerate(value), MAX_ITEMS)
    ]
    lines = "\n".join(items + ["…"] * (len(value) > MAX_ITEMS))
    opening, closing = "{}" if keyed else "[]" if isinstance(value, list) else "()"
    return f"{opening}\n{textwrap.indent(lines, '    ')}\n{closing}"


@lru_cache(maxsize=256)
def call_text(task: Task, case: Case) -> str:
    """Code for the console. A driver's docstring says what it does with its arguments."""
    before: dict[str, str] = {}
    args = {name: _expression(task, value, before) for name, value in case.args.items()}
    if callable(case.function):
        names = [f"{name} = {text}" for name, text in args.items() if name != text]
        return "\n".join([*before.values(), *names, inspect.getdoc(case.function) or ""]).strip()
    arguments = "".join(textwrap.indent(f"{name}={text},\n", "    ") for name, text in args.items())
    return "\n".join([*before.values(), f"{case.function}(\n{arguments})"])


def result_text(case: Case, value: Any, digits: int = 6, decimals: int | None = None) -> str:
    """Named parts get a line each."""
    names = case.returns or ()
    if len(names) < 2 or not isinstance(value, tuple | list) or len(value) != len(names):
        return _laid_out(value, digits, decimals)
    parts = zip(names, value, strict=True)
    return "\n".join(f"{name} = {_laid_out(part, digits, decimals)}" for name, part in parts)


def _expression(task: Task, value: Any, before: dict[str, str]) -> str:
    """A function is shown by its source. What that needs to run is added to `before`, by name."""
    name = getattr(value, "__name__", None) if callable(value) else None
    if name and getattr(np, name, None) is value:
        return f"np.{name}"
    if isinstance(value, np.ndarray) and value.flags.fnc and show(value).startswith("np."):
        return f"{show(value.T)}.T"  # so that the call does the same in the console
    source = _source(task.cases_source, value.__code__) if type(value) is FunctionType else None
    if not source:
        return _laid_out(value)
    if name in before:
        return str(name)
    is_lambda = name == "<lambda>"
    if not is_lambda:
        before[value.__name__] = ""  # it may call itself
    for used, held in _outside_values(value):
        if used not in before and not isinstance(held, ModuleType):
            before[used] = ""
            if getattr(held, "__name__", None) == used:
                del before[used]
            if (text := _expression(task, held, before)) != used:
                before.pop(used, None)
                before[used] = f"{used} = {text}"
    if is_lambda:
        return source
    del before[value.__name__]
    before[value.__name__] = source
    return value.__name__


def _outside_values(function: FunctionType) -> Iterator[tuple[str, Any]]:
    code = function.__code__
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        yield name, cell.cell_contents
    pending = [code]
    for each in pending:
        pending += [constant for constant in each.co_consts if isinstance(constant, CodeType)]
        yield from (
            (n, function.__globals__[n]) for n in each.co_names if n in function.__globals__
        )


@lru_cache(maxsize=4)
def _definitions(cases: str) -> list[Definition]:
    return [node for node in ast.walk(ast.parse(cases)) if isinstance(node, Definition)]


def _source(cases: str, code: CodeType) -> str | None:
    """Several lambdas may share a line, so take the innermost whose body holds all of the code."""
    if code.co_filename != "<cases.py>":
        return None
    spans = [(a, c, b, d) for a, b, c, d in code.co_positions() if a and b and c is not None and d]

    def is_it(node: Definition) -> bool:
        if isinstance(node, ast.FunctionDef):
            return (node.name, node.lineno) == (code.co_name, code.co_firstlineno)
        start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
        inside = all(start <= span[:2] and span[2:] <= end for span in spans)
        return inside and (code.co_name, code.co_firstlineno) == ("<lambda>", node.lineno)

    found = list(filter(is_it, _definitions(cases)))
    text = ast.get_source_segment(cases, found[-1], padded=True) if found else None
    return text and textwrap.dedent(text).strip()
