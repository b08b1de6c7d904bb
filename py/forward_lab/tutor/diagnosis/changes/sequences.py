"""Changes to work on sequences: masks, shares, streams, and lists of items."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from forward_lab.tutor.diagnosis.changes.code import Code, Edit, Scope, Splice, callee, nodes_in

CALLS = {"cumsum": "not-cumulative", "sort": "not-sorted"}


def edits(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq):
        yield from _list_for_tuple(code, node.left, node.comparators[0])
    if callee(node) == "get" and len(node.args) == 1 and _is_a_condition(code, node):
        yield code.mend(node, f"{code.text(node)} is not None", "zero-is-false", code.text(node))
    if isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        if code.rank(node) > 0 and not isinstance(code.parent[node], ast.Attribute):
            yield from _masks(code, node)
            yield from _arrays(code, scope, node)
    elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
        yield from _stream(code, node)


def _is_a_condition(code: Code, node: Any) -> bool:
    parent = code.parent[node]
    return node in (getattr(parent, "test", None), *getattr(parent, "ifs", ()))


def _list_for_tuple(code: Code, *sides: Any) -> Iterator[Edit]:
    if {type(code.value(side)) for side in sides} == {list, tuple}:
        side = next(each for each in sides if type(code.value(each)) is list)
        yield code.mend(side, f"tuple({code.text(side)})", "list-for-tuple", code.text(side))


def _is_a_mask(value: Any) -> bool:
    return isinstance(value, np.ndarray) and set(value.flat[:400]) == {0, 1}


def _masks(code: Code, node: Any) -> Iterator[Edit]:
    """Zeros where `exp` has to give nothing, and shares that no longer add up."""
    if "exp" not in code.calls:
        return
    text, sides = code.text(node), list(ast.iter_child_nodes(node))[::2]
    is_product = isinstance(getattr(node, "op", None), ast.Mult)
    hidden = [
        f"__np__.where({code.text(mask)}, {code.text(other)}, -__np__.inf)"
        for mask, other in (sides, sides[::-1]) * is_product
        if _is_a_mask(code.value(mask))
    ]
    if callee(node) == "tril" and len(node.args) == 1 and not _is_a_mask(code.value(node)):
        inner = code.text(node.args[0])
        hidden.append(f"__np__.where(__np__.tri(({inner}).shape[-1]), {inner}, -__np__.inf)")
    for each in hidden:
        yield code.mend(node, each, "masked-by-zero", text)
    value = code.value(node)  # dividing by the total would make up for any wrong factor
    has_gaps = isinstance(value, np.ndarray) and value.dtype == np.float64 and not value.all()
    if hidden or callee(node) == "where" or (has_gaps and code.is_handed_back(node)):
        shares = f"({text}) / ({text}).sum(axis=-1, keepdims=True)"
        yield code.mend(node, shares, "not-shares", text, "masked" * bool(hidden))


def _arrays(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    text, value, parent = code.text(node), code.value(node), code.parent[node]
    own = {callee(each) for each in scope.nodes}
    for name in sorted(CALLS.keys() & code.calls.keys() - own):
        yield code.mend(node, f"__np__.{name}({text})", CALLS[name], text)
    if getattr(getattr(value, "dtype", None), "kind", "") == "i" and code.around(
        parent, ast.Subscript
    ):
        for sign in "+-":
            yield code.edit(node, f"({text}) {sign} 1", "off-by-one", text, "places")
        places = f"__np__.arange(({text}).shape[-1])"
        yield code.mend(node, places, "id-for-place", text)
        if value.ndim == 1 and isinstance(parent, ast.Tuple):
            yield code.mend(node, f"({text})[:, None]", "missing-column", text, "places")
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        tiny, root = code.value(node.right), code.text(node.left)
        if type(tiny) is float and 0 < tiny < 1e-3:
            inside = f"__np__.sqrt(({root}) ** 2 + {code.text(node.right)})"
            yield code.mend(node, inside, "outside-root", code.text(node.right))


def _stream(code: Code, node: ast.Assign) -> Iterator[Edit]:
    """`X = f(X)`, where the next line that adds to `X` needs the old one."""
    name, block = code.target(node), code.siblings(node)
    if name not in (code.text(each) for each in node.value.args):  # type: ignore[attr-defined]
        return
    splices: tuple[Splice, ...] = ((*code.span(node.targets[0]), f"new_{name}"),)
    for later in block[block.index(node) + 1 :]:
        uses = [n for n in nodes_in(later) if isinstance(n, ast.Name) and n.id == name]
        added = [n for n in uses if isinstance(getattr(code.parent[n], "op", None), ast.Add)]
        read = (n for n in uses if isinstance(n.ctx, ast.Load) and n not in added)
        splices += tuple((*code.span(n), f"new_{name}") for n in read)
        if added:
            yield Edit("overwritten", node, splices, name, "stream", spoils=False)
            return
