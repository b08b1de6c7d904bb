"""The names that half-written code defines, and what each is likely to hold."""

import ast
import builtins
import importlib
import inspect
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from forward_lab.tutor.running.printed import DRAWING_FUNCTIONS
from forward_lab.tutor.values import describe
from forward_lab.tutor.words import say

# Only these are imported for a look inside: they are quick, and they hold no answers.
MODULES = ("numpy", "numpy.linalg", "numpy.random", "math", "random", "itertools", "functools")
MAX_REPAIRS = 8
MAX_HOPS = 12
LITERALS: dict[type, type] = {
    ast.List: list,
    ast.ListComp: list,
    ast.Dict: dict,
    ast.DictComp: dict,
    ast.Set: set,
    ast.Tuple: tuple,
    ast.JoinedStr: str,
}
BUILTINS = {
    name: value for name, value in vars(builtins).items() if not name.startswith("_")
} | DRAWING_FUNCTIONS

Definition = ast.FunctionDef | ast.ClassDef


@dataclass
class Name:
    """`value` is a real object, or the node that makes it, or a module's name."""

    about: str
    value: Any = np.ndarray  # in this course, what nothing is known about is an array
    set_on: int | None = None  # the line that assigns it


def _assigned(line: int, value: Any) -> Name:
    return Name(say("Set on line {line}.", line=line), value, line)


@dataclass
class Imported:
    path: str


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def readable(lines: list[str]) -> ast.Module:
    """Each line that Python cannot read gives way to one that it can, in the same place."""
    lines = [*lines]
    for _ in range(MAX_REPAIRS):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse("\n".join(lines))
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            below = next((line for line in lines[at + 1 :] if line.strip()), "")
            opens = len(_indent(below)) > len(_indent(lines[at]))
            stand_in = _indent(lines[at]) + ("if _:" if opens else "pass")
            if lines[at] != stand_in:
                lines[at] = stand_in
            else:  # the fault is in what it is part of, so make do with the lines above
                lines = [*lines[: max(at - 1, 0)], _indent(lines[at - 1]) + "pass"]
        except (ValueError, RecursionError, MemoryError):
            break
    return ast.Module([], [])


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(scope):
        yield node
        if not isinstance(node, Definition):
            yield from _own_nodes(node)


def _bound(scope: ast.AST) -> Iterator[tuple[str, Name]]:
    values: dict[ast.AST, ast.expr] = {}
    for node in _own_nodes(scope):
        if isinstance(node, ast.Assign):
            values |= dict.fromkeys(node.targets, node.value)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id, _assigned(node.lineno, values.get(node, np.ndarray))
        elif isinstance(node, Definition):
            yield node.name, Name(say("Defined on line {line}.", line=node.lineno), node)
        elif isinstance(node, ast.Import):
            for each in node.names:
                path = each.name if each.asname else each.name.partition(".")[0]
                about = say("The module {name}.", name=path)
                yield each.asname or path, Name(about, Imported(path))
        elif isinstance(node, ast.ImportFrom):
            for each in node.names:
                about = say("Imported from {module}.", module=node.module)
                yield each.asname or each.name, Name(about, Imported(f"{node.module}.{each.name}"))


def _attributes(owner: ast.ClassDef) -> dict[str, Name]:
    """Its methods, and whatever they set on `self`."""
    found = dict(_bound(owner))
    for node in ast.walk(owner):
        for target in node.targets if isinstance(node, ast.Assign) else ():
            for each in ast.walk(target):
                if isinstance(each, ast.Attribute) and ast.unparse(each.value) == "self":
                    value = getattr(node, "value", None) if each is target else np.ndarray
                    found.setdefault(each.attr, _assigned(each.lineno, value))
    return found


class Scope:
    """What a statement can name, given its line and how far it is indented."""

    def __init__(self, tree: ast.Module, line: int, indent: int, example: Mapping[str, Any]):
        self.names = dict(_bound(tree))
        self._example = example
        scope: ast.AST = tree
        while inner := self._around(scope, line, indent):
            if isinstance(inner, ast.FunctionDef):
                self.names |= dict(_bound(inner)) | dict(self._arguments(inner, scope))
            scope = inner

    @staticmethod
    def _around(scope: ast.AST, line: int, indent: int) -> Definition | None:
        above = [n for n in _own_nodes(scope) if isinstance(n, ast.stmt) and n.lineno < line]
        last = above[-1] if above else None
        return last if isinstance(last, Definition) and last.col_offset < indent else None

    def _arguments(self, function: ast.FunctionDef, owner: ast.AST) -> Iterator[tuple[str, Name]]:
        for node in ast.iter_child_nodes(function.args):
            if not isinstance(node, ast.arg):
                continue
            if node.arg == "self" and isinstance(owner, ast.ClassDef):
                yield node.arg, Name(say("This {kind}.", kind=owner.name), owner)
            elif node.arg in self._example:
                value = self._example[node.arg]
                kind = describe(value).replace("`", "")
                about = "An argument of {function}: in an example, {value}."
                yield node.arg, Name(say(about, function=function.name, value=kind), type(value))
            else:
                yield node.arg, Name(say("An argument of {function}.", function=function.name))

    def members(self, owner: Any) -> dict[str, Name]:
        if isinstance(owner, ast.ClassDef):
            return _attributes(owner)
        if isinstance(owner, ModuleType):  # `getattr` would import all that NumPy leaves for later
            inside = {path.rpartition(".")[2]: path for path in MODULES if "." in path}
            found = {name: Name("", value) for name, value in vars(owner).items()}
            if owner is np:
                found |= {name: Name("", Imported(path)) for name, path in inside.items()}
            return found
        if isinstance(owner, type):
            return {
                name: Name("", inspect.getattr_static(owner, name, None)) for name in dir(owner)
            }
        return {}

    def find(self, node: ast.AST, hops: int = 0) -> Name | None:
        """The entry for a name, dotted or not."""
        if isinstance(node, ast.Attribute):
            return self.members(self.resolve(node.value, hops + 1)).get(node.attr)
        if isinstance(node, ast.Name) and node.id in BUILTINS.keys() - self.names.keys():
            return Name("", BUILTINS[node.id])
        return self.names.get(node.id) if isinstance(node, ast.Name) else None

    def resolve(self, value: Any, hops: int = 0) -> Any:
        """A module, a function or a definition. Any other value is stood for by its class."""
        if hops > MAX_HOPS:  # as in `A = A.T`
            return np.ndarray
        if isinstance(value, Imported):
            module, _, name = value.path.rpartition(".")
            if value.path in MODULES:
                return importlib.import_module(value.path)
            return vars(importlib.import_module(module)).get(name) if module in MODULES else None
        if isinstance(value, ast.Name | ast.Attribute):
            found = self.find(value, hops)
            return self.resolve(found.value, hops + 1) if found else None
        if isinstance(value, ast.Constant):
            return type(value.value)
        if isinstance(value, ast.Call):
            return self._result(self.resolve(value.func, hops + 1))
        if isinstance(value, ast.expr):
            return LITERALS.get(type(value), np.ndarray)
        if value is np.ndarray.T:
            return np.ndarray
        return value

    @staticmethod
    def _result(function: Any) -> Any:
        if isinstance(function, type | ast.ClassDef):
            return function
        with suppress(AttributeError):
            if function.__name__ == "default_rng":
                return np.random.Generator
        return np.ndarray
