"""Changes to the operations of a network, which are known by the values that they work on."""

import ast
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from forward_lab.tutor.diagnosis.changes.code import Code, Edit, Scope, callee, nodes_in

CURVES = ("1 / (1 + __np__.exp(-{}))", "__np__.tanh({})")
VALUES = re.compile(r"[A-Za-z_][\w.]*$|(np\.)?(max|relu)")
RATES = ("learning_rate", "lr", "rate", "alpha", "eta", "step_size")


def edits(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    if isinstance(node, ast.BinOp | ast.AugAssign):
        is_formula = isinstance(node, ast.BinOp)
        left, _, right = ast.iter_child_nodes(node)
        if isinstance(node.op, ast.Sub | ast.Mult):
            for one, other in [(left, right), (right, left)][: 1 + is_formula]:
                yield from _factor(code, node, one, other)
        if isinstance(node.op, ast.Add) and any(_is_rate(n) for n in nodes_in(right)):
            text = f"{code.text(left)} -{'=' * (not is_formula)} ({code.text(right)})"
            yield code.mend(node, text, "ascent")
        if isinstance(node.op, ast.Sub) and getattr(left, "value", None) == 1:
            yield from _slope(code, node, right)
        if isinstance(node.op, ast.FloorDiv) and is_formula:
            ceiling = f"int(__np__.ceil(({code.text(left)}) / ({code.text(right)})))"
            yield code.mend(node, ceiling, "rounds-down")
    if callee(node) == "int" and node.args:
        yield code.mend(node, f"int(__np__.ceil({code.text(node.args[0])}))", "rounds-down")
    if callee(node) == "exp" and node.args and code.rank(node.args[0]) > 0:
        yield from _shifts(code, node.args[0])
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and code.rank(node) > 0:
        yield from _shuffle(code, scope, node)
    if isinstance(node, ast.Assign) and code.rank(node.value) >= 0:
        yield from _masks(code, scope, node.value)


def _is_rate(node: Any) -> bool:
    return getattr(node, "id", getattr(node, "attr", "")) in RATES


def _is_labels(value: Any) -> bool:
    whole = isinstance(value, np.ndarray) and value.dtype.kind in "iu"
    return whole and value.size == max(value.shape, default=0)


def _factor(code: Code, node: Any, one: Any, other: Any) -> Iterator[Edit]:
    """Class numbers where one-hot rows belong, or values where ReLU's slope does."""
    text = code.text(other)
    if _is_labels(code.value(other)):
        one_hot = f"__np__.eye(({code.text(one)}).shape[-1])[__np__.ravel({text})]"
        yield code.mend(other, one_hot, "not-one-hot", text)
    elif isinstance(node.op, ast.Mult) and text != code.text(one) and VALUES.match(text):
        if code.rank(one) < code.rank(other):
            return  # a gradient has an entry for each value
        inner = next(
            (each for each in getattr(other, "args", [])[:1] if code.rank(each) > 0), other
        )
        yield code.mend(other, f"({code.text(inner)}) > 0", "value-for-slope", text)


def _slope(code: Code, node: Any, right: Any) -> Iterator[Edit]:
    """`1 - a` and `1 - a ** 2` are parts of a slope only when `a` is an activation."""
    whole = code.parent[node] if isinstance(code.parent[node], ast.BinOp) else node
    names = (n.id for n in nodes_in(right) if isinstance(n, ast.Name) and code.rank(n) >= 0)
    for name in dict.fromkeys(names):
        uses = [n for n in nodes_in(whole) if getattr(n, "id", "") == name]
        for form in CURVES:
            splices = tuple(code.put(use, form.format(name))[0] for use in uses)
            yield Edit("sums-in-slope", node, splices, name, spoils=False)


def _masks(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    """A gradient that goes back through ReLU without its slope."""
    shape, text = np.shape(code.value(node)), code.text(node)
    if re.match(r"d[A-Za-z_]|grad|delta|err|g_", code.target(code.parent[node])):
        for name, held in scope.names(node).items():
            if isinstance(held, np.ndarray | float) and np.shape(held) == shape and name != text:
                yield code.mend(node, f"({text}) * ({name} > 0)", "no-slope", text)


def _shifts(code: Code, sums: Any) -> Iterator[Edit]:
    text = code.text(sums)
    for axis in ("-1", "0"):
        shifted = f"{text} - __np__.max({text}, axis={axis}, keepdims=True)"
        if isinstance(sums, ast.Name):
            yield code.mend(sums, shifted, "unshifted", text)


def _shuffle(code: Code, scope: Scope, node: ast.Name) -> Iterator[Edit]:
    value, parent = code.value(node), code.parent[node]
    is_given = isinstance(value, np.ndarray) and node.id in scope.parameters
    if not is_given or not isinstance(parent, ast.Subscript | ast.Call | ast.Assign):
        return
    for name, order in scope.names(node).items():
        fits = name != node.id and _is_labels(order) and order.shape == value.shape[:1]
        if fits and np.array_equal(np.sort(order), np.arange(len(order))):
            yield code.mend(node, f"{node.id}[{name}]", "not-shuffled", node.id)
            if isinstance(parent, ast.Subscript) and parent.value is node:
                picked = f"{node.id}[{name}[{code.text(parent.slice)}]]"
                yield code.mend(parent, picked, "not-shuffled", node.id)
