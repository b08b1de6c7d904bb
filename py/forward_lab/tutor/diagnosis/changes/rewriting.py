"""Makes a change in the learner's own text, which keeps its comments and its layout."""

import ast
import re
from collections.abc import Iterator
from copy import deepcopy
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any

from forward_lab.tutor.diagnosis.changes.code import BLOCKS, Layout, Splice


def _does_nothing(statement: ast.stmt) -> bool:
    is_own_value = isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Name)
    return isinstance(statement, ast.Pass) or (
        is_own_value and len({*ast.unparse(statement).split(" = ")}) == 1
    )


def _tidied(tree: ast.Module) -> ast.Module:
    """A statement that a change takes away leaves a `pass`, which only an empty block needs."""
    for node in ast.walk(tree):
        for name in BLOCKS:
            if isinstance(block := getattr(node, name, None), list) and block:
                kept = [each for each in block if not _does_nothing(each)]
                setattr(node, name, kept or block[:1] * (name == "body"))
    return tree


class _Rewriter(ast.NodeTransformer):
    def __init__(self, source: str, brackets: bool) -> None:
        self.bytes, self.brackets = source.encode(), brackets
        self.starts = [0, *accumulate(map(len, self.bytes.splitlines(keepends=True)))]
        self.spellings: dict[str, str] = {}

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        spelt = self.spellings.get(repr(node.value))
        return ast.Name(spelt) if spelt else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        return node

    def text(self, new: Any) -> str:
        """With the learner's own quotes, and their `1e-5` for Python's `1e-05`."""
        return ast.unparse(self.visit(deepcopy(new)))

    def span(self, node: Any) -> tuple[int, int]:
        start = self.starts[node.lineno - 1] + node.col_offset
        return start, self.starts[node.end_lineno - 1] + node.end_col_offset

    def pad(self, statement: Any) -> str:
        line = self.bytes[self.starts[statement.lineno - 1] :].decode()
        return line[: len(line) - len(line.lstrip(" \t"))]

    def whole(self, old: Any, new: Any) -> Splice:
        text = self.text(new)
        if isinstance(old, ast.stmt):
            return *self.span(old), text.replace("\n", "\n" + self.pad(old))
        if isinstance(new, ast.Tuple) and self.bytes[self.span(old)[0]] != ord("("):
            text = text[1:-1]
        needs_them = self.brackets and not isinstance(new, ast.Name | ast.Call | ast.Slice)
        return *self.span(old), f"({text})" if needs_them else text

    def changes(self, old: Any, new: Any) -> list[Splice] | None:
        """The smallest parts that differ, or None if `old` has no place of its own to replace."""
        if not isinstance(old, ast.AST) or not isinstance(new, ast.AST):
            return [] if old == new and type(old) is type(new) else None
        parts = self._parts(old, new) if type(old) is type(new) else None
        if parts is not None and not (parts and isinstance(old, ast.JoinedStr)):
            return parts
        return [self.whole(old, new)] if isinstance(old, ast.expr | ast.stmt) else None

    def _parts(self, old: Any, new: Any) -> list[Splice] | None:
        found: list[Splice] = []
        for name, before in ast.iter_fields(old):
            after = getattr(new, name)
            if name in BLOCKS and isinstance(before, list) and before and after:
                found += self._block(before, after)
                continue
            listed = isinstance(before, list)
            if listed and len(before) != len(after):
                return None
            for pair in zip(before, after, strict=True) if listed else [(before, after)]:
                if (parts := self.changes(*pair)) is None:
                    return None
                found += parts
        return found

    def _block(self, old: list[Any], new: list[Any]) -> Iterator[Splice]:
        before, after = ([ast.dump(each) for each in block] for block in (old, new))
        for kind, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
            gone, come = old[a:b], new[c:d]
            for statement in gone if kind != "equal" else ():
                twin = next((each for each in come if type(each) is type(statement)), None)
                if twin and (len(gone) == len(come) or hasattr(twin, "body")):
                    ahead, come = come[: come.index(twin)], come[come.index(twin) + 1 :]
                    yield from self._lines(ahead, self.starts[statement.lineno - 1], old[0])
                    yield from self.changes(statement, twin) or ()
                else:
                    yield self.starts[statement.lineno - 1], self.starts[statement.end_lineno], ""
            line = old[b - 1].end_lineno if b else old[0].lineno - 1
            yield from self._lines(come if kind != "equal" else [], self.starts[line], old[0])

    def _lines(self, statements: list[Any], at: int, beside: Any) -> Iterator[Splice]:
        lines = [line for each in statements for line in self.text(each).split("\n")]
        if lines:
            yield at, at, "".join(f"{self.pad(beside)}{line}\n" for line in lines)

    def rewritten(self, old: ast.Module, new: ast.Module) -> str:
        for node in (n for n in ast.walk(old) if isinstance(n, ast.Constant)):
            spelt = self.bytes[slice(*self.span(node))].decode()
            if isinstance(node.value, float) or spelt == f'"{node.value!s}"':
                self.spellings[repr(node.value)] = spelt
        parts, start = [], 0
        for first, last, text in sorted(self.changes(old, new) or (), key=lambda each: each[:2]):
            parts += [self.bytes[start:first].decode(), text]
            start = max(start, last)
        return "".join(parts) + self.bytes[start:].decode()


def rewritten(source: str, layout: Layout, splices: tuple[Splice, ...]) -> str:
    """`source` with the change that `splices` make to its `layout`."""
    imported = re.search(r"^import numpy( as (\w+))?\s*(#.*)?$", source, re.MULTILINE)
    changed = layout.spliced(splices)
    if "__np__" in changed and not imported:
        changed = f"import numpy as np\n{changed}"
    numpy = (imported[2] or "numpy") if imported else "np"
    new = _tidied(ast.parse(changed.replace("__np__", numpy)))
    source = source if source.endswith("\n") else source + "\n"
    for brackets in (False, True):
        text = _Rewriter(source, brackets).rewritten(ast.parse(source), new)
        try:
            if ast.dump(ast.parse(text)) == ast.dump(new):
                return text
        except SyntaxError:  # such as several statements on one line
            continue
    return ast.unparse(new) + "\n"
