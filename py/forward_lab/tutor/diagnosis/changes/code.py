"""Code as text that can be changed at a node, and what one call of it showed."""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from types import FunctionType
from typing import Any

import numpy as np

from forward_lab.tutor.tracing.instrument import Site
from forward_lab.tutor.tracing.recorder import Event
from forward_lab.tutor.tracing.trace import Trace

UNSEEN: Any = object()  # the value of an expression that the call never finished
BLOCKS = ("body", "orelse", "finalbody")
COUNTING = ast.For | ast.ListComp | ast.GeneratorExp | ast.DictComp
EMPTY = ("[]", "{}", "set()")  # collections that can be filled
WORD = re.compile(r"\w+")
TYPES = ("returns", "annotation")
Splice = tuple[int, int, str]  # from, to, and the text in between

_tokens = lru_cache(maxsize=1024)(re.compile(r"\w+|[^\w\s().,]").findall)


@dataclass(eq=False, slots=True)
class Edit:
    """A place in some code, and other text for it. It is only ever a proposal."""

    slip: str  # what it would mend: a key of `slips.SLIPS`
    node: Any
    splices: tuple[Splice, ...]
    part: str = ""  # of the code as it stands, for the message to quote
    sign: str = ""  # a circumstance that makes this slip more or less common
    mends: bool = True  # else it only makes a wrong variant of a solution
    spoils: bool = True  # else nobody makes the opposite slip
    others: tuple[Any, ...] = ()  # further places, for one slip that is made several times


def callee(node: ast.AST) -> str:
    if type(node) is not ast.Call:
        return ""
    return str(getattr(node.func, "attr", getattr(node.func, "id", "")))


def receiver(call: ast.Call) -> Any:
    """`x` in `x.sum()`, and `np` in `np.sum(x)`."""
    return call.func.value if isinstance(call.func, ast.Attribute) else None


@lru_cache(maxsize=2048)
def nodes_in(node: ast.AST) -> tuple[Any, ...]:
    return tuple(ast.walk(node))


def stored_in(nodes: list[Any]) -> list[str]:
    names = (n for node in nodes for n in nodes_in(node) if isinstance(n, ast.Name))
    return list(dict.fromkeys(n.id for n in names if isinstance(n.ctx, ast.Store)))


def is_same(a: Any, b: Any) -> bool:
    if isinstance(a, str) and isinstance(b, str):
        return a == b
    numbers = (np.ndarray, np.generic, int, float, list)
    if not (isinstance(a, numbers) and isinstance(b, numbers)):
        return False
    try:
        return np.shape(a) == np.shape(b) and bool(np.allclose(a, b, 1e-9, 0))
    except (TypeError, ValueError):  # a list of anything but numbers
        return False


def _position(node: Any) -> tuple[Any, ...]:
    return type(node), node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


class Layout:
    """The code with one statement on each line, so that any statement can be moved as text."""

    def __init__(self, source: str) -> None:
        written = ast.parse(source)
        plain = ast.unparse(written) + "\n"
        self.tree = ast.parse(plain)
        self.bytes = plain.encode()  # a node's columns count UTF-8 bytes
        self.starts = [0, *accumulate(len(line) + 1 for line in self.bytes.split(b"\n"))]
        self.written: dict[Any, Any] = {}
        self.parent: dict[Any, Any] = {}
        for node, original in zip(ast.walk(self.tree), ast.walk(written), strict=False):
            self.written[node] = original
            self.parent.update(dict.fromkeys(ast.iter_child_nodes(node), node))

    def span(self, node: Any) -> tuple[int, int]:
        start = self.starts[node.lineno - 1] + node.col_offset
        return start, self.starts[node.end_lineno - 1] + node.end_col_offset

    def spliced(self, splices: tuple[Splice, ...], start: int = 0, end: int | None = None) -> str:
        """The text from `start` to `end`, with those of `splices` that lie in it."""
        end, parts = len(self.bytes) if end is None else end, []
        for first, last, text in sorted(splices):
            if start <= first and last <= end:
                parts += [self.bytes[start:first].decode(), text]
                start = last
        return "".join(parts) + self.bytes[start:end].decode()


layout_of = lru_cache(maxsize=8)(Layout)


class Code:
    PLACED = ast.expr | ast.stmt  # the nodes that have a line

    def __init__(self, trace: Trace, other: str = "") -> None:
        """`other` is code for the same task, which suggests numbers, texts and keywords."""
        self.trace, self.layout = trace, layout_of(trace.source)
        self.parent, self.span = self.layout.parent, self.layout.span
        self._texts: dict[Any, str] = {}
        sites = {_position(site.node): site for site in trace.sites}
        placed = (each for each in self.layout.written.items() if hasattr(each[1], "lineno"))
        self._sites = {node: sites.get(_position(written)) for node, written in placed}
        self._values = {event.site: event.raw for event in reversed(trace.setup + trace.events)}
        self.reached = {site.line for site in self._values}
        trees = [self.layout.tree, *([layout_of(other).tree] if other else [])]
        self.copied = self._lines_shared_with(layout_of(other)) if other else set()
        self._others_text = layout_of(other).bytes.decode() if other else ""
        self.known = [node for tree in trees for node in _working_parts(tree)]

    def _lines_shared_with(self, other: Layout) -> set[int]:
        """Where this code is word for word the other's, as a starter's helper is."""
        texts = {line.strip() for line in other.bytes.split(b"\n")}
        own = self.layout.bytes.split(b"\n")
        assigned = (n for n in self.layout.written if isinstance(n, ast.Assign))
        return {self.line(n) for n in assigned if own[n.lineno - 1].strip() in texts}

    def text(self, node: Any) -> str:
        if (text := self._texts.get(node)) is None:
            start, end = self.span(node)
            text = self._texts[node] = self.layout.bytes[start:end].decode()
        return text

    def line(self, node: Any) -> int:
        return int(self.layout.written[node].lineno)

    def difference(self, edit: Edit) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The words and signs that it takes away, and those that it adds. Brackets aside."""
        gone, added = [], []
        for start, end, text in edit.splices:
            gone += _tokens(self.layout.bytes[start:end].decode())
            added += _tokens(text)
        for token in tuple(gone):
            if token in added:
                added.remove(token)
                gone.remove(token)
        return tuple(gone), tuple(added)

    def site(self, node: Any) -> Site | None:
        return self._sites.get(node)

    def events(self, node: Any) -> Iterator[Event]:
        site = self.site(node)
        return (event for event in self.trace.events if event.site is site)

    def value(self, node: Any) -> Any:
        """What the expression first gave."""
        return self._values.get(self.site(node), UNSEEN)  # type: ignore[arg-type]

    def rank(self, node: Any) -> int:
        """The number of axes, with -1 for what is no number or array, and 2 for a guess."""
        value = self.value(node)
        if isinstance(value, np.ndarray | np.generic | int | float):
            return int(np.ndim(value))
        return 2 if value is UNSEEN else -1

    def around(self, node: Any, kind: Any = ast.stmt) -> Any:
        """The nearest node of `kind` that holds `node`, or is it."""
        while node is not None and not isinstance(node, kind):
            node = self.parent.get(node)
        return node

    def put(self, node: Any, text: str) -> tuple[Splice, ...]:
        bare = not isinstance(node, ast.expr) or isinstance(node, ast.Slice)
        return ((*self.span(node), text if bare or ":" in text[:1] else f"({text})"),)

    def edit(self, node: Any, text: str, slip: str, part: str = "", sign: str = "") -> Edit:
        """A change that may mend a learner's code, or spoil a solution."""
        return Edit(slip, node, self.put(node, text), part, sign)

    def mend(self, node: Any, text: str, slip: str, part: str = "", sign: str = "") -> Edit:
        return Edit(slip, node, self.put(node, text), part, sign, spoils=False)

    def spoil(self, node: Any, text: str) -> Edit:
        return Edit("", node, self.put(node, text), mends=False)

    def before(self, statement: Any, text: str) -> tuple[Splice]:
        start = self.layout.starts[statement.lineno - 1] - 1
        return ((start, start, f"\n{' ' * statement.col_offset}{text}"),)

    def after(self, statement: Any, text: str) -> tuple[Splice]:
        end = self.span(statement)[1]
        return ((end, end, f"\n{' ' * statement.col_offset}{text}"),)

    def siblings(self, statement: Any) -> list[Any]:
        blocks = (getattr(self.parent[statement], name, []) for name in BLOCKS)
        return next((block for block in blocks if statement in block), [statement])

    def target(self, statement: Any) -> str:
        """What it assigns to, or else its first line."""
        targets = getattr(statement, "targets", [getattr(statement, "target", statement)])
        return self.text(targets[0]).partition("\n")[0]

    def is_handed_back(self, node: Any) -> bool:
        """Whether it is returned as it stands, alone or in a tuple."""
        parent = self.parent[node]
        return isinstance(
            self.parent[parent] if isinstance(parent, ast.Tuple) else parent, ast.Return
        )

    def is_in_a_condition(self, node: Any) -> bool:
        return isinstance(node, ast.expr) and isinstance(self.around(node), ast.If)

    def makers(self, name: ast.Name) -> list[Any]:
        """The definitions and assignments of the code's own that may give it its value."""
        homes = (self.around(name, ast.FunctionDef), None)
        return [
            node
            for node in self.parent
            if (isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name.id)
            or (is_stored(node, name.id) and isinstance(self.around(node), ast.Assign))
            if self.around(self.parent[node], ast.FunctionDef) in homes
        ]

    @cached_property
    def calls(self) -> dict[str, list[ast.Call]]:
        """In this code and the other, by the name that is called."""
        found: dict[str, list[ast.Call]] = {}
        for node in (each for each in self.known if isinstance(each, ast.Call)):
            found.setdefault(callee(node), []).append(node)
        return found

    @cached_property
    def defined(self) -> set[str]:
        """The names that a change can use anywhere."""
        return {*dir(builtins), *vars(self.trace.learner.module)}

    @cached_property
    def constants(self) -> list[Any]:
        found = (node.value for node in self.known if isinstance(node, ast.Constant))
        return list(dict.fromkeys(c for c in found if type(c) in (int, float, str)))

    @cached_property
    def lacking(self) -> list[tuple[type, Any]]:
        """The numbers that this code has nowhere, and the operator before each in the other."""
        own = {n.value for n in self.parent if isinstance(n, ast.Constant)}
        steps = ((type(n.op), n.right) for n in self.known if isinstance(n, ast.BinOp))
        numbers = ((op, n.value) for op, n in steps if isinstance(n, ast.Constant))
        return [(op, number) for op, number in numbers if number not in own]

    @cached_property
    def scopes(self) -> list["Scope"]:
        """Each function that bears on the call, and each assignment outside any function."""
        ran = {getattr(e.site.function, "lineno", 0) for e in self.trace.setup + self.trace.events}
        cut_short = bool(self.trace.attempt.error)
        scopes: dict[Any, Scope] = {}
        for node in ast.walk(self.layout.tree):  # outer functions come first
            outer = scopes.get(self.around(self.parent.get(node), ast.FunctionDef))
            if isinstance(node, ast.FunctionDef) and (self.line(node) in ran or outer or cut_short):
                scopes[node] = Scope(self, node, outer)
            elif isinstance(node, ast.Assign) and not self.around(node, ast.FunctionDef):
                scopes[node] = Scope(self, node, None)
        return [scope for scope in scopes.values() if not self._is_given(scope.owner)]

    def _is_given(self, node: Any) -> bool:
        """A function that is word for word the solution's is sound. Its caller may not be."""
        return isinstance(node, ast.FunctionDef) and f"\n{self.text(node)}\n\n" in self._others_text


class Scope:
    """One function's nodes, and the names that it can use."""

    def __init__(self, code: Code, owner: Any, outer: "Scope | None") -> None:
        self.code, self.owner = code, owner
        self.name: str = f"{outer.name}.{owner.name}" if outer else getattr(owner, "name", "")
        self.nodes = list(_working_parts(owner, inner=False))
        self.holds: dict[str, Any] = {}  # by name, or by `self.name`
        self.since: dict[str, int] = {}  # the line from which it has a value
        self.read: set[str] = set()
        self._names: dict[int, dict[str, Any]] = {}
        self._sizes: dict[int, dict[str, int]] = {}
        self.parameters = [n.arg for n in self.nodes if isinstance(n, ast.arg)]
        for name in self.parameters:
            self._bind(name, 0, code.trace.args.get(name, UNSEEN))
        for node in self.nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                parent = code.parent[node]
                value = code.value(parent.value) if isinstance(parent, ast.Assign) else UNSEEN
                loop = code.around(node, ast.For | ast.While | ast.comprehension)
                start = getattr(loop, "lineno", node.lineno) - 1 if loop else node.lineno
                self._bind(node.id, start, value)
        self.inherited: dict[str, Any] = outer.holds if outer else {}
        for name, value in self.inherited.items():
            self._bind(name, 0, value)
        for node in code.known if "self" in self.holds else ():
            if is_own_attribute(node) and node in code.parent and isinstance(node.ctx, ast.Store):
                self._bind(code.text(node), 0, UNSEEN)
        for node in nodes_in(owner):
            named = isinstance(node, ast.Name) or is_own_attribute(node)
            if named and isinstance(node.ctx, ast.Load):
                name, statement = code.text(node), code.around(node)
                if not (isinstance(statement, ast.Assign) and _sets(statement, name)):
                    self.read.add(name)  # else it only feeds itself, as in `b = np.array(b)`
                if self.holds.get(name) is UNSEEN:
                    self.holds[name] = code.value(node)

    def _bind(self, name: str, line: int, value: Any) -> None:
        self.holds.setdefault(name, value)
        self.since.setdefault(name, line)

    @cached_property
    def unused(self) -> list[str]:
        return [name for name in self.holds if name not in self.read and "self" not in name]

    def is_read_after(self, name: str, at: Any) -> bool:
        loop = self.code.around(at, ast.For | ast.While)
        named = (n for n in nodes_in(self.owner) if getattr(n, "id", "") == name)
        reads = (n for n in named if isinstance(n.ctx, ast.Load))
        return name.startswith("self.") or any(n.lineno > (loop or at).lineno for n in reads)

    @cached_property
    def counters(self) -> list[str]:
        loops = (n for n in self.nodes if isinstance(n, ast.For | ast.comprehension))
        return sorted(
            {n.id for loop in loops for n in ast.walk(loop.target) if isinstance(n, ast.Name)}
        )

    def names(self, at: Any) -> dict[str, Any]:
        if (line := at.lineno) not in self._names:
            self._names[line] = {n: v for n, v in self.holds.items() if self.since[n] < line}
        return self._names[line]

    def sizes(self, at: Any) -> dict[str, int]:
        """One way to write each of the lengths and counts that are to hand."""
        if at.lineno in self._sizes:
            return self._sizes[at.lineno]
        names = self.names(at)
        found = self._sizes[at.lineno] = {
            name: value
            for name, value in names.items()
            if type(value) is int and (name not in self.counters or self.code.around(at, COUNTING))
        }
        for name, value in names.items():
            axes: dict[str, int] = {}
            if isinstance(value, list | tuple | np.ndarray) and getattr(value, "ndim", True):
                axes[f"len({name})"] = len(value)
            if isinstance(value, np.ndarray) and value.ndim > 1:
                axes |= {f"{name}.shape[{axis}]": value.shape[axis] for axis in (1, -1)}
                axes[f"{name}.size"] = value.size
            for text, size in axes.items():
                if size not in found.values() or (name in self.parameters and "-" not in text):
                    found[text] = size
        return found


def leading_names(nodes: list[Any]) -> list[str]:
    """What each is called, or is picked out of, whatever its letter case."""
    return [re.split(r"\W", ast.unparse(node).lower())[0] for node in nodes]


def is_called_by_name(code: Code, call: ast.Call) -> bool:
    """Each argument is named as its parameter is, so only what they hold can be mixed up."""
    function = vars(code.trace.learner.module).get(code.text(call.func))
    return isinstance(function, FunctionType) and leading_names(call.args) == [
        each.lower() for each in function.__code__.co_varnames[: len(call.args)]
    ]


def is_stored(node: Any, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)


def _sets(statement: ast.Assign, name: str) -> bool:
    return any(is_stored(node, name) for node in nodes_in(statement.targets[0]))


def is_own_attribute(node: Any) -> bool:
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"


def _working_parts(node: Any, inner: bool = True) -> Iterator[Any]:
    """Every node that bears on the answer: no prints, docstrings, annotations or messages."""
    yield node
    if isinstance(node, ast.JoinedStr | ast.Raise | ast.Assert | ast.arg):
        return
    for child in ast.iter_child_nodes(node):
        said = isinstance(child, ast.Expr) and (
            isinstance(child.value, ast.Constant) or callee(child.value) == "print"
        )
        typed = any(vars(node).get(f) is child for f in TYPES)
        foreign = isinstance(child, ast.FunctionDef | ast.ClassDef) and not inner
        if not (said or typed or foreign) and (child._fields or isinstance(child, ast.stmt)):
            yield from _working_parts(child, inner)
