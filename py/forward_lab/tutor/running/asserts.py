"""Runs one cell of a teacher's tests, and says which line failed and what it compared."""

import ast
import io
import re
import sys
import textwrap
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from importlib import import_module
from typing import Any

import numpy as np

from forward_lab.tutor.running.learner import error_message, frames_of, line_of
from forward_lab.tutor.running.limits import CELLS
from forward_lab.tutor.values import MAX_TEXT, show
from forward_lab.tutor.words import say

NOTE = "__compared__"
COMPARES = re.compile(r"(?i)assert|close|equal|equiv|check|test|^(all|any|isinstance|eq_|ok_)$")
MEASURES = ("abs", "fabs", "absolute", "norm", "max", "sum")  # of a difference
MAX_VALUES, MAX_LINES = 6, 12


class OtherOutputError(AssertionError):
    """A doctest's example shows `got`."""

    def __init__(self, expected: str, got: str) -> None:
        self.expected, self.got = expected, got


def _callee(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))


def _inside(node: ast.expr) -> list[ast.expr]:
    """The parts of a comparison, or of the size of a difference."""
    match node:
        case ast.Compare(left, _, others):
            return [left, *others]
        case ast.BoolOp(_, values):
            return values
        case ast.UnaryOp(ast.Not(), operand):
            return [operand]
        case ast.Call(ast.Attribute(owner, "all" | "any" | "max"), []) if _inside(owner):
            return [owner]
        case ast.Call(_, [ast.BinOp(left, ast.Sub(), right)]) if _callee(node) in MEASURES:
            return [left, right]
        case ast.Call(_, arguments) if COMPARES.search(_callee(node)):
            return arguments
    return []


def _operands(node: ast.expr) -> Iterator[ast.expr]:
    for part in _inside(node):
        yield from _operands(part)
    if not _inside(node) and not isinstance(node, ast.Constant | ast.Starred | ast.Lambda):
        yield node
        yield from (each for each in getattr(node, "args", ()) if isinstance(each, ast.Name))


def _condition(statement: ast.AST) -> ast.expr | None:
    match statement:
        case ast.Assert(test) | ast.If(test, [ast.Raise()]):
            return test
        case ast.Expr(value) if _inside(value):
            return value
    return None


class _Noting(ast.NodeTransformer):
    """Passes each compared value through `NOTE`, with its statement's first line and its text."""

    def __init__(self, source: str) -> None:
        self._source, self._lines = source, dict[ast.AST, int]()

    def visit(self, node: Any) -> Any:
        if condition := _condition(node):
            self._lines |= dict.fromkeys(_operands(condition), node.lineno)
        self.generic_visit(node)
        if node not in self._lines:
            return node
        about = self._lines[node], ast.get_source_segment(self._source, node)
        arguments = [node, *map(ast.Constant, about)]
        return ast.copy_location(ast.Call(ast.Name(NOTE, ast.Load()), arguments, []), node)


def _shown(value: Any) -> str:
    text = show(value, digits=10)
    if text.startswith("<") and not callable(value):
        with suppress(Exception):
            return repr(value)[:MAX_TEXT]
    return text


def doctest_in(source: str) -> str | None:
    """A cell that is one string, with `>>>` in it."""
    match ast.parse(source).body:
        case [ast.Expr(ast.Constant(str(text)))] if re.search(r"(?m)^\s*>>>", text):
            return text
    return None


class Tester:
    """One run of an exercise's test cells, among the `names` that the answer has left."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names
        self._sources: dict[str, str] = {}  # by file name
        self._noted: dict[tuple[str, int], dict[str, Any]] = {}

    def _note(self, value: Any, line: int, text: str) -> Any:
        noted = self._noted.setdefault((sys._getframe(1).f_code.co_filename, line), {})
        noted[text] = value
        return value

    def _execute(self, source: str, names: dict[str, Any]) -> Any:
        """Gives the value of its last line, as a notebook would show it."""
        file = f"{CELLS}{len(self._sources)} of tests.py>"
        self._sources[file], names[NOTE] = source, self._note
        tree = ast.fix_missing_locations(_Noting(source).visit(ast.parse(source)))
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, file, "exec", dont_inherit=True), names)
        value = last and eval(compile(ast.Expression(last.value), file, "eval"), names)
        return None if source.rstrip().endswith(";") else value

    def _try_example(self, example: Any, names: dict[str, Any], doctest: Any) -> None:
        flags = sum(flag for flag, is_on in example.options.items() if is_on)
        expected, printed = example.exc_msg or example.want, io.StringIO()
        try:
            with redirect_stdout(printed):
                value = self._execute(example.source, names)
            readings = []
            for legacy in ("1.25", False):  # `True`, or NumPy 2's `np.True_`
                with np.printoptions(legacy=legacy):
                    readings.append(printed.getvalue() + f"{value!r}\n" * (value is not None))
        except Exception as error:
            if not example.exc_msg:
                raise
            readings = [f"{type(error).__name__}: {error}".removesuffix(": ") + "\n"]
        ended = (each.removesuffix("\n") + "\n" * bool(each) for each in readings)
        if not any(doctest.OutputChecker().check_output(expected, each, flags) for each in ended):
            raise OtherOutputError(expected, readings[0])

    def run(self, source: str) -> Any:
        """Raises if the cell fails. A doctest keeps the names that it sets to itself."""
        if (text := doctest_in(source)) is None:
            return self._execute(source, self._names)
        doctest, names = import_module("doctest"), dict(self._names)
        for example in doctest.DocTestParser().get_examples(text):
            if not example.options.get(doctest.SKIP):
                self._try_example(example, names, doctest)
        return None

    def _place(self, error: BaseException) -> tuple[str, int]:
        """The innermost line of the tests on the way to it."""
        places = [(file, line_of(at)) for file, at in frames_of(error) if file in self._sources]
        return places[-1] if places else (next(reversed(self._sources), ""), 1)

    def failure(self, error: BaseException) -> list[tuple[str, str]]:
        """The failed line, the values that it compared and the error, each with what it is."""
        file, line = self._place(error)
        source = self._sources.get(file, "pass")
        statements = (each for each in ast.walk(ast.parse(source)) if isinstance(each, ast.stmt))
        around = [each for each in statements if each.lineno <= line <= (each.end_lineno or 0)]
        statement = next(filter(_condition, reversed(around)), around[-1] if around else None)
        text = statement and ast.get_source_segment(source, statement, padded=True)
        rows = [("test", "\n".join(textwrap.dedent(text or source).splitlines()[:MAX_LINES]))]
        # After any other error, what was noted may be from an earlier turn of a loop.
        if statement and (isinstance(error, AssertionError) or isinstance(statement, ast.If)):
            noted = [*self._noted.get((file, statement.lineno), {}).items()][:MAX_VALUES]
            shown = ((name, _shown(value)) for name, value in noted if not callable(value))
            values = [
                say("{code} is {value}", code=name, value=each)
                for name, each in shown
                if name.split() != each.split()
            ]
            rows += [("values", "\n".join(values))] if values else []
        if isinstance(error, OtherOutputError):
            return [*rows, ("expected", error.expected.rstrip()), ("got", error.got.rstrip())]
        message = error_message(error).strip()
        if message or not isinstance(error, AssertionError):
            rows.append(("error", f"{type(error).__name__}: {message}".removesuffix(": ")))
        return rows
