"""Changes to what runs, and when: branches, loops and the order of statements."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import product, takewhile
from typing import Any

import numpy as np

from forward_lab.tutor.diagnosis.changes.code import (
    Code,
    Edit,
    Scope,
    callee,
    is_own_attribute,
    nodes_in,
    stored_in,
)
from forward_lab.tutor.tracing.instrument import SYMBOLS
from forward_lab.tutor.values import numeric

MAX_MOVE = 6  # statements
Loop = ast.For | ast.While


def edits(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    if isinstance(node, ast.If | ast.IfExp):
        yield from _branches(code, node)
    elif isinstance(node, ast.BoolOp):
        yield from _conditions(code, node)
    elif callee(node) in ("range", "arange") and node.args and not node.keywords:
        yield from _ranges(code, scope, node)
    if isinstance(node, ast.For | ast.comprehension):
        over = code.text(node.iter)
        is_sequence = isinstance(code.value(node.iter), list | range | tuple)
        backwards = f"reversed({over})" if is_sequence else f"reversed(list({over}))"
        if callee(node.iter) == "reversed":
            backwards = code.text(node.iter.args[0])  # type: ignore[attr-defined]
        grows = any(code.text(n.func).startswith(f"{over}.") for n in nodes_in(node) if callee(n))
        if not grows and _has_a_direction(code, node):
            yield code.edit(node.iter, backwards, "direction", over)
        yield code.mend(node.iter, f"list({over})", "changing-collection", over)
    if isinstance(node, ast.stmt) and node is not scope.owner:
        yield from _statements(code, scope, node)
        yield from _updates(code, scope, node)
        yield from _overwrites(code, node)
        if not code.text(node).startswith("elif"):
            yield from _other_blocks(code, node)
            yield from _other_orders(code, node)
            yield from _crossed(code, node)


def _has_a_direction(code: Code, loop: Any) -> bool:
    """Else turning it round only changes which turn has the last word."""
    if isinstance(code.value(loop.iter), dict | set):
        return False
    body = [n for each in getattr(loop, "body", ()) for n in nodes_in(each)]
    read = {n.id for n in body if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    stores = (n for n in body if isinstance(getattr(n, "ctx", None), ast.Store))
    acts = any(isinstance(n, ast.Expr | ast.AugAssign | ast.Break | ast.Return) for n in body)
    return not body or acts or any(not isinstance(n, ast.Name) or n.id in read for n in stores)


def _branches(code: Code, node: ast.If | ast.IfExp) -> Iterator[Edit]:
    test = code.text(node.test)
    yield code.edit(node.test, f"not ({test})", "negated")
    if isinstance(node.test, ast.Name | ast.Attribute | ast.Subscript):
        yield code.mend(node.test, f"{test} is not None", "zero-is-false", test)
    elif isinstance(getattr(node.test, "op", None), ast.Not) and not test.endswith(")"):
        yield code.mend(node.test, f"{test[4:]} is None", "zero-is-false", test[4:])
    for kept, dropped in ((node.orelse, node.body), (node.body, node.orelse)):
        if isinstance(node, ast.IfExp):
            yield code.edit(node, code.text(kept), "special-case", test)
        elif not code.text(node).startswith("elif"):
            pad = "\n" + " " * node.col_offset
            lines = (ast.unparse(each).replace("\n", pad) for each in kept)  # type: ignore[union-attr]
            slip = "special-case" if dropped else "needless-condition"
            yield code.edit(node, pad.join(lines) or "pass", slip, test)
    if isinstance(node, ast.If):
        block, start = code.siblings(node), code.span(node)[0]
        if isinstance(code.parent[node], Loop) and isinstance(last := node.body[-1], ast.Assign):
            yield Edit("no-break", last, code.after(last, "break"), spoils=False)
        if code.text(node).startswith("elif"):
            yield Edit("elif", node, ((start, start + 2, ""),))
        elif node is not block[0] and isinstance(block[block.index(node) - 1], ast.If):
            yield Edit("new-chain", node, ((start, start, "el"),))


def _conditions(code: Code, node: ast.BoolOp) -> Iterator[Edit]:
    parts = [f"({code.text(value)})" for value in node.values]
    word, other = ("or", "and") if isinstance(node.op, ast.Or) else ("and", "or")
    first = node.values[0]
    for value in node.values[1:]:
        if isinstance(value, ast.Constant) and isinstance(first, ast.Compare):
            asked = code.layout.spliced((), code.span(first)[0], code.span(first.comparators[0])[0])
            yield code.mend(value, asked + code.text(value), "always-true", code.text(value))
    for value in (each for each in node.values if isinstance(each, ast.Name)):
        yield code.mend(value, f"{value.id} is not None", "zero-is-false", value.id)
    yield code.edit(node, f" {other} ".join(parts), "operator", word, word)
    for at, part in enumerate(parts):
        rest = f" {word} ".join(parts[:at] + parts[at + 1 :])
        yield code.edit(node, rest, "extra-condition", part[1:-1])


def _ranges(code: Code, scope: Scope, node: ast.Call) -> Iterator[Edit]:
    bounds = [*map(code.text, node.args)]
    start, stop, step = [*["0"] * (len(bounds) == 1), *bounds, "1"][:3]

    def ranged(sign: str, *new: str, slip: str = "range") -> Edit:
        shown = new[: 3 - (new[2] == "1")]
        text = f"{code.text(node.func)}({', '.join(shown[shown[0] == '0' and len(shown) == 2 :])})"
        return code.edit(node, text, slip, code.text(node), sign)

    # One more than a count that was rounded down is one too many when it divides evenly.
    counts = (code.target(n) for n in scope.nodes if type(n) is ast.Assign and "//" in code.text(n))
    is_rounded = len(bounds) == 1 and stop in counts
    for first, last in ((0, 1), (0, -1), (-1, 0), (1, 0), (1, 1), (-1, -1))[is_rounded:]:
        slip = "one-short" if (first, last) in ((0, 1), (-1, 0)) and step[0] != "-" else "range"
        yield ranged("by one", _moved_by(start, first), _moved_by(stop, last), step, slip=slip)
    yield ranged("start", "0", stop, step)
    for size in scope.sizes(node):
        yield ranged("stop", start, size, step, slip="last-batch" if step in stop[1:] else "range")
        if step == "1":
            yield ranged("step", start, stop, size)
    for name, held in scope.names(node).items() if len(bounds) == 1 else ():
        if isinstance(held, np.ndarray) and name in stop:
            yield code.mend(node, f"__np__.ndindex({name}.shape)", "first-axis-only", name)
    if step not in ("1", "-1"):
        yield ranged("step", start, stop, "1")
        yield code.spoil(node, f"{code.text(node.func)}({start}, ({stop}) - ({step}) + 1, {step})")


def _moved_by(bound: str, step: int) -> str:
    if bound.lstrip("-").isdigit():
        return str(int(bound) + step)
    undone, done = (" - 1", " + 1") if step > 0 else (" + 1", " - 1")
    return (
        bound.removesuffix(undone) if step and bound.endswith(undone) else bound + done * abs(step)
    )


def _statements(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    text, target = code.text(node).partition("\n")[0], code.target(node)
    if isinstance(node, ast.Assign):
        value, is_name = code.text(node.value), isinstance(node.targets[0], ast.Name)
        if (code.around(node, Loop) or not is_name) and value not in ("0", "0.0"):
            yield code.edit(node, f"{target} += {value}", "missing-total", target)
        if is_name and (
            target in scope.counters or getattr(scope.holds[target], "base", None) is not None
        ):
            yield code.mend(node, f"{target}[...] = {value}", "rebound", target)
        if len(node.targets) > 1:
            apart = "; ".join(f"{code.text(each)} = {value}" for each in node.targets)
            yield code.mend(node, apart, "shared", target)
        yield code.edit(node, "pass", "extra-assignment", target)
        if isinstance(node.value, ast.Call) and code.value(node.value) is None:
            yield code.mend(node, value, "none-stored", callee(node.value))
    elif isinstance(node, ast.Expr):
        yield code.mend(node, f"return {text}", "not-returned", text)
        yield code.edit(node, "pass", "extra-statement", text)
        given = (
            n for n in nodes_in(node) if code.rank(n) >= 0 or type(code.value(n)) in (list, str)
        )
        for name in dict.fromkeys(n.id for n in given if isinstance(n, ast.Name)):
            yield code.mend(node, f"{name} = {text}", "not-stored", text)
    elif isinstance(node, ast.Break | ast.Continue):
        yield code.edit(node, "continue" if text == "break" else "break", text)
    if isinstance(node, ast.Break | ast.Continue | ast.Assert | ast.Return | Loop):
        yield code.mend(node, "pass", "extra-statement", text, "flow")
    if isinstance(node, ast.While):
        yield code.spoil(node, "if" + code.text(node)[5:])
    elif isinstance(node, ast.If) and not node.orelse and text.startswith("if"):
        yield code.mend(node, "while" + code.text(node)[2:], "once")
    if node is getattr(scope.owner, "body", [None])[-1] and not isinstance(node, ast.Return):
        stored = [target] * isinstance(node, ast.Assign)
        for name in dict.fromkeys([*scope.unused, *stored]):
            yield Edit("no-return", node, code.after(node, f"return {name}"), spoils=False)
    if node is getattr(scope.owner, "body", [None])[0] and code.trace.case.lists:
        lists = [name for name in scope.parameters if isinstance(scope.holds[name], list)]
        lines = [f"{name} = __np__.asarray({name}, dtype=float)" for name in lists]
        text = f"\n{' ' * node.col_offset}".join(lines)
        yield from [Edit("lists", node, code.before(node, text), spoils=False)] * bool(lists)


def _named_in(node: Any) -> Iterator[Any]:
    return (n for n in nodes_in(node) if isinstance(n, ast.Name) or is_own_attribute(n))


def _updates(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    """A value that has to be brought up to date, and is not."""
    loop, names = code.around(node, Loop), scope.names(node)
    if isinstance(node, ast.Pass) and isinstance(branch := code.parent[node], ast.If):
        for name, other in product(stored_in([code.around(branch, Loop) or branch]), names):
            yield code.mend(node, f"{name} = {other}", "not-updated", name, "branch")
    elif loop and loop is not node and node is code.siblings(node)[-1]:
        changing = stored_in([loop])
        read = {n.id for n in nodes_in(loop) if isinstance(n, ast.Name)}
        for name, other in product((n for n in names if n in read and n not in changing), changing):
            values = numeric(names[name]), numeric(scope.holds.get(other))
            fits = values[0] is not None and (values[1] is None or values[0].ndim == values[1].ndim)
            if fits or type(names[name]) is dict is type(scope.holds.get(other)):
                yield Edit(
                    "not-updated", node, code.after(node, f"{name} = {other}"), name, spoils=False
                )
    if isinstance(node, ast.If) and not node.orelse and code.text(node).startswith("elif"):
        for name, other in product(stored_in(node.body), names):
            added = code.after(node, f"else:\n{' ' * node.col_offset}    {name} = {other}")
            yield Edit("no-else", node, added, name, spoils=False)


def _overwrites(code: Code, node: Any) -> Iterator[Edit]:
    """A line that replaces a value whose old self is needed later."""
    target, block = code.target(node), code.siblings(node)
    is_update = isinstance(node, ast.AugAssign)
    if not (is_update or isinstance(node, ast.Assign)) or "[" in target or "," in target:
        return
    rest, value = block[block.index(node) + 1 :], code.text(node.value)
    if not is_update and target not in map(code.text, _named_in(node.value)):
        return
    value = f"{target} {SYMBOLS.get(type(node.op))} ({value})" if is_update else value
    fresh = f"new_{target.rpartition('.')[2]}"
    for users in dict.fromkeys(
        [tuple(rest), tuple(n for n in rest if not isinstance(n, ast.Return)), tuple(rest[:1])]
    ):
        uses = [n for each in users for n in _named_in(each) if code.text(n) == target]
        if uses:
            renamed = tuple((*code.span(n), fresh) for n in uses)
            splices, sign = (
                code.put(node, f"{fresh} = {value}") + renamed,
                str(len(users) < len(rest)),
            )
            yield Edit("overwritten", node, splices, target, sign, spoils=False)
    run = [node]
    for later in rest[:2]:  # each of these may need the old values of all
        if not isinstance(later, ast.Assign | ast.AugAssign):
            break
        run.append(later)
        if all(isinstance(each, ast.Assign) for each in run) and code.around(node, Loop):
            values = ", ".join(f"({code.text(each.value)})" for each in run)
            together = code.put(later, f"{', '.join(map(code.target, run))} = {values}")
            gone = tuple(code.put(each, "pass")[0] for each in run[:-1])
            readers = (n for n in run[1:] if target in map(code.text, _named_in(n.value)))
            if user := next(readers, None):
                yield Edit("new-for-old", user, gone + together, target, spoils=False)


def _moved(code: Code, slip: str, nodes: list[Any], after: int, column: int) -> Edit:
    """`nodes` put after the line `after`, at some depth."""
    starts, first = code.layout.starts, nodes[0]
    lines = code.layout.spliced((), starts[first.lineno - 1], starts[nodes[-1].end_lineno])
    block = "".join(f"\n{' ' * column}{line[first.col_offset :]}" for line in lines.splitlines())
    gone = (code.span(first)[0], code.span(nodes[-1])[1], "pass")
    put = (starts[after] - 1, starts[after] - 1, block)
    return Edit(slip, first, (gone, put), code.target(first), "several" * (len(nodes) > 1))


def _other_blocks(code: Code, node: Any) -> Iterator[Edit]:
    """A statement, with or without those after it, that is inside or outside the wrong block."""
    block, owner = code.siblings(node), code.parent[node]
    at, returns = block.index(node), isinstance(node, ast.Return)
    rest = [node, *(each for each in block[at + 1 :] if not isinstance(each, ast.Return))]
    if isinstance(owner, Loop | ast.If) and len(block) > 1:
        slip = "return-in-loop" if returns and isinstance(owner, Loop) else "too-deep"
        for nodes in ([node], rest)[: 1 + (at > 0 and len(rest) > 1)]:
            yield _moved(code, slip, nodes, owner.end_lineno or 0, owner.col_offset)
        if isinstance(node, ast.Assign) and isinstance(owner, Loop):
            yield _moved(code, "reset-in-loop", [node], owner.lineno - 1, owner.col_offset)
    is_closure = isinstance(owner, ast.FunctionDef) and isinstance(code.parent[owner], type(owner))
    is_start = isinstance(node, ast.Assign) and not any(_named_in(node.value))
    if is_closure and is_start and len(block) > 1:
        yield _moved(code, "reset-in-call", [node], owner.lineno - 1, owner.col_offset)
    if at and isinstance(loop := block[at - 1], Loop):
        for count in range(1, len(rest) + 1):
            edit = _moved(
                code, "after-loop", rest[:count], loop.end_lineno or 0, loop.body[0].col_offset
            )
            edit.mends = not returns
            yield edit
    if at and isinstance(branch := block[at - 1], ast.If) and not (branch.orelse or returns):
        inside = branch.end_lineno or 0, branch.body[0].col_offset
        yield replace(_moved(code, "after-branch", [node], *inside), spoils=False)
    loops = (n for each in block[at + 1 :] for n in nodes_in(each) if isinstance(n, Loop))
    is_plain = isinstance(node, ast.Assign) and {".", "["}.isdisjoint(code.target(node))
    value = code.text(node.value) if is_plain else ""
    for loop in loops if is_plain else ():
        twins = takewhile(lambda n: code.text(n).partition(" = ")[2] == value, block[at + 1 :])
        for starts in dict.fromkeys([(node,), (node, *twins)]):
            yield _moved(code, "not-reset", [*starts], loop.lineno, loop.body[0].col_offset)


def _crossed(code: Code, node: Any) -> Iterator[Edit]:
    """Two lines in a row, each of which has the other's formula."""
    block = code.siblings(node)
    pair = [n.value for n in block[block.index(node) :][:2] if isinstance(n, ast.Assign)]
    if len(pair) == 2 and len({*map(len, map(nodes_in, pair))}) == 1 and code.rank(pair[0]) >= 0:
        one, other = map(code.text, pair)
        if one != other:
            splices = code.put(pair[0], other) + code.put(pair[1], one)
            yield Edit("crossed", node, splices, str(code.line(pair[1])), spoils=False)


def _other_orders(code: Code, node: Any) -> Iterator[Edit]:
    def names(nodes: list[Any]) -> set[str]:
        return {code.text(n) for each in nodes for n in _named_in(each)} - {"self"}

    def changed(each: Any) -> set[str]:
        is_store = isinstance(each, ast.Assign | ast.AugAssign)
        return names(
            getattr(each, "targets", [getattr(each, "target", each)]) if is_store else [each]
        )

    def past(other: Any, slip: str, nodes: list[Any], after: int) -> Edit:
        edit = _moved(code, slip, nodes, after, node.col_offset)
        return replace(edit, part=str(code.line(other)))

    block = code.siblings(node)
    at = block.index(node)
    # Past its last reader, a plain assignment has not been moved but done away with.
    is_update = isinstance(node, ast.AugAssign) and code.rank(node.value) == 0
    is_plain = (is_update and code.target(node).isidentifier()) or isinstance(node, ast.Assign)
    is_plain &= isinstance(code.parent[node], ast.FunctionDef)
    is_plain &= not any(isinstance(each, ast.Nonlocal | ast.Global) for each in block)
    for count in (1, 2, 3) if not isinstance(node, ast.If) else ():  # a step and its companions
        group = block[at : at + count]
        for other in block[at + count : at + count + MAX_MOVE]:
            # The message names these two, so it is they that have to bear on each other.
            matters = changed(other) & names([node]) or changed(node) & names([other])
            is_used = not is_plain or changed(node) & names(block[block.index(other) + 1 :])
            if matters and is_used and not isinstance(other, ast.Return):
                yield past(other, "too-early", group, other.end_lineno)
    for other in block[max(at - MAX_MOVE, 0) : at]:
        if (other is not block[at - 1] or isinstance(other, ast.If)) and changed(node) & names(
            [other]
        ):
            yield past(other, "too-late", [node], other.lineno - 1)
    pair = block[at : at + 2]  # a value, and the line that records it
    if len(pair) == 2 and not isinstance(pair[1], Loop) and changed(node) & names(pair[1:]):
        for other in block[max(at - MAX_MOVE, 0) : at]:
            if changed(other) & names([node]):
                yield past(other, "too-late", pair, other.lineno - 1)
                break
