"""Changes to which value is meant: a name, a key, an index, a slice or a size."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from forward_lab.tutor.diagnosis.changes.code import (
    UNSEEN,
    Code,
    Edit,
    Scope,
    callee,
    is_called_by_name,
    is_own_attribute,
    leading_names,
    nodes_in,
)

MAX_EXCHANGED = 8  # names of one line
MODES = ("left right", "same valid full", "constant edge reflect symmetric wrap", "ij xy")


def edits(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    if isinstance(node, ast.Name) or is_own_attribute(node):
        yield from _names(code, scope, node)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield from _texts(code, scope, node)
    elif isinstance(node, ast.JoinedStr):
        yield from _keys(code, node)
    elif isinstance(node, ast.Slice):
        yield from _slices(code, node)
    elif isinstance(node, ast.Tuple | ast.List | ast.Dict):
        yield from _orders(code, node)
    elif isinstance(node, ast.Assign | ast.AugAssign | ast.Return | ast.Expr) and node.value:
        yield from _exchanges(code, node) if not isinstance(node.value, ast.Tuple) else ()
    value = code.value(node)
    counted = isinstance(node, ast.BinOp | ast.Call) and isinstance(value, int | np.integer)
    if _is_size(node):
        yield from _from_the_end(code, node)
    if _is_size(node) or counted:
        for other, size in scope.sizes(node).items():
            if other != code.text(node):
                sign = "equal" if size == value else "size" * _is_size(node)
                yield code.edit(node, other, "size", code.text(node), sign)
    elif isinstance(node, ast.Subscript):
        yield from _indices(code, scope, node)


def _is_size(node: Any) -> bool:
    if isinstance(node, ast.Subscript):
        return getattr(node.value, "attr", "") == "shape" and not isinstance(node.slice, ast.Slice)
    return callee(node) == "len" or getattr(node, "attr", "") == "size"


def _from_the_end(code: Code, node: Any) -> Iterator[Edit]:
    """A size that is right until there is a batch in front."""
    array = node.args[0] if callee(node) == "len" else getattr(node.value, "value", None)
    is_from_front = callee(node) == "len" or (array and code.text(node)[-3:] in ("[0]", "[1]"))
    for back in (-1, -2) if is_from_front and code.rank(array) > 1 else ():
        text = f"({code.text(array)}).shape[{back}]"
        yield code.mend(node, text, "size", code.text(node), "from the end")


def _likeness(a: Any, b: Any) -> str | None:
    """Of two values, as candidates for one place."""
    if a is UNSEEN or b is UNSEEN:
        return "unknown"
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return "alike" if a.shape == b.shape else "other shape"
    if type(a) is type(b) or (isinstance(a, float) and isinstance(b, float)):
        return "alike"
    numbers = (np.ndarray, np.generic, int, float, list)
    return "unlike" if isinstance(b, numbers) and (isinstance(a, numbers) or callable(a)) else None


def _names(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    name, parent = code.text(node), code.parent[node]
    stores = isinstance(node.ctx, ast.Store)
    value = scope.holds.get(name, UNSEEN) if stores else code.value(node)
    if isinstance(value, type(np)) or name == "np" or getattr(parent, "func", None) is node:
        return
    if stores and not isinstance(parent, ast.Assign | ast.AugAssign):
        return
    is_written = stores or isinstance(getattr(parent, "ctx", None), ast.Store)
    fills = callee(getattr(code.around(node), "value", node)) in ("append", "extend", "insert")
    for other, held in scope.names(node).items():
        likeness = _likeness(value, held)
        if other == name or not likeness or (stores and not scope.is_read_after(other, node)):
            continue
        if (fills or is_written) and (isinstance(held, list) or held is UNSEEN) and not stores:
            continue  # a list that holds itself takes NumPy for ever to convert
        if isinstance(parent, ast.Assign) and {name, other} == {*code.text(parent).split(" = ")}:
            continue  # `q = q` only does away with the line
        if "self" in (name, other) and not isinstance(parent, ast.Attribute | ast.Tuple):
            continue
        idle = not scope.is_read_after(name, node) if stores else other not in scope.read
        splices, sign = ((*code.span(node), other),), likeness + " unused" * idle
        yield Edit("target" if stores else "name", node, splices, name, sign, spoils=not is_written)
    if not stores:
        yield from _other_forms(code, scope, node, value)
    if not stores and name in scope.parameters and isinstance(scope.owner, ast.FunctionDef):
        arguments = scope.owner.args
        for argument, default in zip(arguments.args[::-1], arguments.defaults[::-1], strict=False):
            if argument.arg == name:
                yield code.spoil(node, code.text(default))


def _exchanges(code: Code, line: Any) -> Iterator[Edit]:
    """Two like values in each other's places, which no swap of two neighbours puts right."""
    names = [n for n in nodes_in(line.value) if isinstance(n, ast.Name)]
    names = [n for n in names if code.rank(n) >= 0 or isinstance(code.value(n), str)]
    calls = (n for n in nodes_in(line.value) if isinstance(n, ast.Call))
    if any(is_called_by_name(code, call) for call in calls):
        return
    for a, b in combinations(names[:MAX_EXCHANGED], 2):
        values = code.value(a), code.value(b)
        is_alike = _likeness(*values) == "alike" and type(values[0]) is not int
        if is_alike and a.id != b.id and code.parent[a] is not code.parent[b]:
            splices = (*code.span(a), b.id), (*code.span(b), a.id)
            yield Edit("exchanged", line.value, splices, a.id, spoils=False)


def _other_forms(code: Code, scope: Scope, node: Any, value: Any) -> Iterator[Edit]:
    """The name stands where something made from it, or from another name, is needed."""
    name, parent, names = code.text(node), code.parent[node], scope.names(node)
    in_position = code.around(node, ast.Subscript) or callee(code.around(node, ast.Call)) == "slice"
    if code.rank(node) > 0:
        for other in (each for each in scope.unused if each in names and name in scope.parameters):
            kind = getattr(getattr(names[other], "dtype", None), "kind", "")
            if isinstance(names[other], slice) or kind in ("b", "i"):
                yield code.mend(node, f"{name}[{other}]", "missing-selection", name)
        for counter in scope.counters if code.around(node, ast.For | ast.ListComp) else ():
            if not isinstance(parent, ast.Subscript | ast.Attribute):
                yield code.mend(node, f"{name}[{counter}]", "missing-selection", name, "entry")
        if isinstance(parent, ast.Call) and _is_changed_by(code, parent, node):
            yield code.mend(node, f"{name}.copy()", "changed-by-helper", name)
        if isinstance(parent, ast.Call) and code.trace.attempt.error:
            for size in (f"{name}.shape", f"len({name})"):
                yield code.mend(node, size, "size-meant", name)
    elif type(value) is int and name in scope.counters and in_position:
        for step, held in names.items():
            if type(held) is int and step not in scope.counters:
                yield code.mend(node, f"{name} * {step}", "no-stride", name)
    elif isinstance(value, float) and code.around(node, ast.For | ast.GeneratorExp | ast.ListComp):
        vectors = (n for n, held in names.items() if getattr(held, "ndim", 0) == 1)
        for entry in (f"{vector}[{counter}]" for vector in vectors for counter in scope.counters):
            yield code.mend(node, entry, "name", name, "entry")
    elif callable(value) and isinstance(parent, ast.Compare):
        yield code.mend(node, repr(name), "unquoted", name)
    for call in nodes_in(code.around(node)) if code.rank(node) > 0 else ():
        if callee(call) and call is not parent and [*map(code.text, call.args)] == [name]:
            yield code.mend(node, code.text(call), "name", name, "as beside it")
    made = [n for n in scope.nodes if isinstance(n, ast.Assign) and code.target(n) == name]
    if len(made) == 1 and made[0].lineno + 1 < node.lineno:
        yield code.mend(node, code.text(made[0].value), "stale", name)


def _is_changed_by(code: Code, call: ast.Call, argument: Any) -> bool:
    """Whether a function of their own hands back that very array, with other numbers in it."""
    if code.value(call) is not code.value(argument):
        return False
    given = code.events(argument)
    is_own = callee(call) in (scope.name for scope in code.scopes)
    return is_own and any(e.value is not None and not np.array_equal(e.value, e.raw) for e in given)


def _texts(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    text, written = node.value, code.text(node)
    if "->" in text:
        for subscripts in _respelt(text):
            yield code.edit(node, repr(subscripts), "einsum", written)
        return
    if re.search(r"\{\w", text):
        yield code.mend(node, f"f{written}", "no-f", written)
    for unused in (name for name in scope.unused if name in scope.parameters):
        yield code.mend(node, unused, "argument-unused", unused, "text")
    for counter in scope.counters if text[-1:].isdigit() else ():
        for number in (counter, f"{counter} + 1"):
            yield code.mend(
                node, f'f"{text.rstrip("0123456789")}{{{number}}}"', "fixed-key", written
            )
    modes = [mode for family in map(str.split, MODES) if text in family for mode in family]
    known = [each for each in code.constants if isinstance(each, str) and len(each) < 24]
    for other in dict.fromkeys([text.lower(), *_words_in(code.trace.args), *modes, *known[:16]]):
        if other != text:
            slip = "spelling" if other.lower().strip() == text.lower().strip() else "text"
            yield code.edit(node, repr(other), slip, written)


def _words_in(value: Any) -> list[str]:
    if isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value[:24]
        return [word for item in items for word in _words_in(item)]
    return [value] if isinstance(value, str) else []


def _respelt(subscripts: str) -> Iterator[str]:
    """Each operand with two neighbouring letters exchanged."""
    text = subscripts.replace(" ", "")
    for at in range(len(text) - 1):
        if text[at : at + 2].isalpha():
            yield text[:at] + text[at + 1] + text[at] + text[at + 2 :]
    yield "ij,jk->ik"


def _keys(code: Code, node: ast.JoinedStr) -> Iterator[Edit]:
    text = code.text(node)
    for step in (" + 1", " - 1"):
        undone = text.replace(f"{step}}}", "}")
        yield code.edit(
            node, undone if undone != text else text.replace("}", f"{step}}}", 1), "key", text
        )
    for other in dict.fromkeys(ast.unparse(n) for n in code.known if isinstance(n, ast.JoinedStr)):
        if other != text:
            yield code.edit(node, other, "key", text, "other")


def _slices(code: Code, node: ast.Slice) -> Iterator[Edit]:
    text = code.text(node)
    low, high, step = (code.text(n) if n else "" for n in (node.lower, node.upper, node.step))
    options = [("", high, step), (low, "", step), (low, high, ""), (high, low, step)]
    options += [(low or "1", high, step), (low, high or "-1", step)]
    options += [(low, f"{low} + {high}", step)] * bool(low and high)
    options += [(f"-({high})", "", step)] * bool(high and not low)
    options += [("", low[1:], step)] * (low[:1] == "-" and not high)
    options += [("", "-1", "")] * (text == "1:") + [("1", "", "")] * (text == ":-1")
    for bounds in dict.fromkeys(options):
        if (other := ":".join(bounds if bounds[2] else bounds[:2])) != text:
            yield code.edit(node, other, "slice", text, "all" * (text == ":"))


def _orders(code: Code, node: ast.Tuple | ast.List | ast.Dict) -> Iterator[Edit]:
    slip = "indices" if isinstance(code.parent[node], ast.Subscript) else "order"
    items = (node.values if isinstance(node, ast.Dict) else node.elts)[:5]
    if isinstance(line := code.parent[node], ast.Assign):
        left, right = (getattr(side, "elts", []) for side in (line.targets[0], line.value))
        if left and leading_names(left) == leading_names(right):
            return  # each name gets its namesake, as in `q, k = Q[b], K[b]`
    for first, second in combinations(items, 2):
        splices = (*code.span(first), code.text(second)), (*code.span(second), code.text(first))
        yield Edit(slip, node, splices, code.text(node), type(code.parent[node]).__name__)
    for turn in (1, -1) if isinstance(getattr(node, "ctx", 0), ast.Store) and items[2:] else ():
        moved = zip(items, items[turn:] + items[:turn], strict=True)
        turned = tuple((*code.span(place), code.text(item)) for place, item in moved)
        yield Edit(slip, node, turned, code.text(node), "turned")


def _indices(code: Code, scope: Scope, node: ast.Subscript) -> Iterator[Edit]:
    text, whole, index = code.text(node), code.text(node.value), code.text(node.slice)
    if isinstance(inner := node.value, ast.Subscript):
        other = f"{code.text(inner.value)}[{index}][{code.text(inner.slice)}]"
        yield code.edit(node, other, "indices", text)
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    for part in parts:
        written = code.text(part)
        if type(code.value(part)) is int:
            options = [f"{name}{step}" for name in scope.counters for step in ("", " - 1", " + 1")]
            for other in (each for each in (*options, "0", "-1") if each != written):
                yield code.edit(part, other, "index", text, "shifted" * (" " in other))
            yield code.edit(part, f"-1 - ({written})", "reversed", whole, "index")
            if not isinstance(part, ast.Constant) and written not in scope.counters:
                yield code.mend(part, f":{written.removesuffix(' - 1')}", "one-entry", text)
        elif written == ":" and len(parts) == 2:
            yield code.edit(part, f"__np__.arange(len({whole}))", "pairing", text)
        elif "range(" in written:
            yield code.edit(part, ":", "pairing", text)
    if getattr(code.value(node.slice), "dtype", None) == np.bool_:
        yield code.mend(node, f"{whole} * ({index})", "filters", text)
    flags = code.value(node.slice)
    if isinstance(flags, np.ndarray) and flags.dtype != bool and {*flags.flat[:400]} <= {0, 1}:
        yield code.mend(node.slice, f"({index}) == 1", "flags-as-places", index)
    if index in ("0", "-1") and code.rank(node.value) > 1:
        for total in ("sum", "mean"):
            yield code.mend(node, f"{whole}.{total}(axis=0)", "one-row", whole)
    if len(parts) == 1 and code.rank(node.value) > 1:
        yield code.edit(node, f"{whole}[:, {index}]", "row", text)
        if not isinstance(node.slice, ast.Slice):
            paired = f"{whole}[__np__.arange(len({whole})), {index}]"
            yield code.edit(node, paired, "pairing", text, "rows")
    elif len(parts) == 2 and code.text(parts[0]) == ":":
        yield code.edit(node, f"{whole}[{code.text(parts[1])}]", "row", text)
    if isinstance(node.ctx, ast.Load):
        for name, held in scope.names(node).items() if code.rank(node) == 0 else ():
            if isinstance(held, float) and name != code.target(code.around(node)):
                yield code.mend(node, name, "name", text, "for an entry")
        is_axis = "None" in index or "newaxis" in index
        slip = "extra-column" if is_axis else "reversed" if index == "::-1" else "extra-selection"
        yield code.edit(node, whole, slip, text)
