"""Changes to work on Python's own lists, tuples, dicts and sets, and on the loops over them."""

import ast
from collections.abc import Iterator
from typing import Any

from forward_lab.tutor.diagnosis.changes.code import (
    EMPTY,
    Code,
    Edit,
    Scope,
    callee,
    nodes_in,
    receiver,
    stored_in,
)

JOINERS = ("concatenate", "stack", "hstack", "vstack", "column_stack", "array")
IN_PLACE = {"reverse": "{}[::-1]", "sort": "sorted({})"}
MAX_RETURNED = 4  # values


def edits(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    parent = code.parent[node]
    if isinstance(node, ast.Call):
        yield from _calls(code, node)
    elif isinstance(node, ast.For):
        yield from _side_by_side(code, node)
    elif isinstance(node, ast.If) and code.around(node, ast.For | ast.While):
        yield from _records(code, scope, node)
    elif isinstance(node, ast.Assign | ast.AugAssign) and code.around(node, ast.For | ast.While):
        yield from _extremes(code, node)
    elif isinstance(node, ast.BinOp) and getattr(parent, "lower", None) is node:
        yield code.mend(node, f"max(0, {code.text(node)})", "negative-start", code.text(node))
    elif isinstance(node, ast.List) and not node.elts and isinstance(parent, ast.Assign):
        yield from _first_entries(code, scope, node)
    if isinstance(parent, ast.Return) and type(code.value(node)) is list:
        for name in (each for each in scope.parameters if type(scope.holds[each]) is list):
            yield code.mend(node, f"{name} + ({code.text(node)})", "no-first-entry", name, "given")
    is_listed = callee(parent) in ("list", "array") or getattr(parent, "iter", None) is node
    if is_listed and isinstance(code.value(node), set):
        yield code.mend(node, f"sorted({code.text(node)})", "not-sorted", code.text(node), "set")


def _calls(code: Code, node: ast.Call) -> Iterator[Edit]:
    name, called, given = callee(node), code.text(node.func), [*map(code.text, node.args)]
    value, parent = code.value(node), code.parent[node]
    if name == "pop" and given in ([], ["0"]):
        yield code.edit(node, f"{called}({'' if given else 0})", "wrong-end", called[:-4])
    if name in IN_PLACE and not (given or isinstance(parent, ast.Expr)) and receiver(node):
        yield code.mend(node, IN_PLACE[name].format(code.text(receiver(node))), "none-stored", name)
    if name == "fromkeys" and len(given) == 2 and given[1] in EMPTY:
        yield code.mend(node, f"{{key: {given[1]} for key in {given[0]}}}", "shared-item", given[1])
    if name in JOINERS and len(given) > 1:
        together = (
            code.span(node.args[0])[0],
            code.span(node.args[-1])[1],
            f"[{', '.join(given)}]",
        )
        yield Edit("one-by-one", node, (together,), name, spoils=False)
    is_taken_apart = isinstance(parent, ast.Subscript | ast.Expr) or (
        isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Tuple)
    )
    if isinstance(value, tuple) and len(value) <= MAX_RETURNED and not is_taken_apart:
        for at in range(len(value)) if name != "tuple" else ():
            yield code.mend(node, f"{code.text(node)}[{at}]", "whole-tuple", name)


def _first_entries(code: Code, scope: Scope, start: ast.List) -> Iterator[Edit]:
    """A record that begins after the first step, and not before it."""
    name = code.target(code.parent[start])
    for call in (n for n in scope.nodes if callee(n) == "append" and len(n.args) == 1):
        if code.text(call.func) == f"{name}.append":
            entry = code.text(call.args[0])
            yield code.mend(start, f"[{entry}]", "no-first-entry", entry)


def _side_by_side(code: Code, outer: ast.For) -> Iterator[Edit]:
    inner = outer.body[0]
    if isinstance(inner, ast.For) and len(outer.body) == 1 and not callee(inner.iter):
        items = f"{code.text(outer.target)}, {code.text(inner.target)}"
        over = f"{code.text(outer.iter)}, {code.text(inner.iter)}"
        pad = "\n" + " " * inner.col_offset
        body = "".join(pad + ast.unparse(each).replace("\n", pad) for each in inner.body)
        yield code.mend(outer, f"for {items} in zip({over}):{body}", "nested")


def _records(code: Code, scope: Scope, node: ast.If) -> Iterator[Edit]:
    """A branch that does not renew what its condition asks about: a best, a flag or a batch."""
    stored = stored_in(node.body)
    new = []
    for part in nodes_in(node.test):
        if isinstance(part, ast.Compare) and not isinstance(part.ops[0], ast.In | ast.NotIn):
            sides = code.text(part.left), code.text(part.comparators[0])
            new += [sides, sides[::-1]]
        elif isinstance(part, ast.Name):
            lines = filter(None, (code.around(each, ast.Assign) for each in code.makers(part)))
            starts = dict.fromkeys(code.text(line.value) for line in lines)
            new += [(part.id, start) for start in starts if start in ("True", "False", *EMPTY)]
    last = node.body[-1]
    place = code.before if isinstance(last, ast.Continue | ast.Break) else code.after
    for name, value in new:
        is_own = name in scope.holds and name not in (*scope.parameters, *scope.counters, *stored)
        if is_own and value != "None":
            splices = place(last, f"{name} = {value}")
            yield Edit("not-updated", last, splices, name, "asked about", spoils=False)


def _extremes(code: Code, node: ast.Assign | ast.AugAssign) -> Iterator[Edit]:
    target, value = code.target(node), node.value
    if code.rank(value) == 0 and not isinstance(value, ast.Constant):
        for name in sorted({"max", "min"} & code.calls.keys() - {callee(value)}):
            text = f"{target} = {name}({target}, {code.text(value)})"
            yield code.mend(node, text, f"not-the-{name}", target)
