"""Changes to classes, closures and walks through a graph."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from forward_lab.tutor.diagnosis.changes.code import (
    EMPTY,
    UNSEEN,
    Code,
    Edit,
    Scope,
    callee,
    is_own_attribute,
    nodes_in,
)


def edits(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    if isinstance(node, ast.Attribute):
        yield from _attributes(code, scope, node)
    elif isinstance(node, ast.Name):
        yield from _names(code, scope, node)
    elif isinstance(node, ast.Call) and not node.args and not node.keywords:
        # A method of one of NumPy's random classes, called with no object, corrupts the memory.
        is_maker = callee(node)[:1].isupper()
        if isinstance(code.parent[node], ast.Assign | ast.Return) and not is_maker:
            yield code.edit(node, code.text(node.func), "called", code.text(node.func))
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Attribute | ast.Name):
        yield code.mend(node, f"{code.text(node)}()", "not-called", code.text(node))
    elif isinstance(node, ast.Global) and "." in scope.name:
        outer = code.around(code.parent[scope.owner], ast.FunctionDef)
        others = (n for n in outer.body if isinstance(n, ast.Global))
        splices = code.put(node, code.text(node).replace("global", "nonlocal", 1))
        splices += tuple(code.put(each, "pass")[0] for each in others)
        yield Edit("global", node, splices, node.names[0], spoils=False)
    elif isinstance(node, ast.Lambda):
        yield from _unused_factor(code, node)
        yield from _late_binding(code, node)
    elif isinstance(node, ast.For):
        yield from _unseeded(code, scope, node)
    elif isinstance(node, ast.If):
        yield from _visits(code, scope, node)
    elif isinstance(node, ast.AugAssign) and "." in scope.name:
        yield from _factors(code, scope, node)
    elif node is scope.owner and isinstance(node, ast.FunctionDef):
        yield from _shared_defaults(code, node)
        yield from _never_stored(code, node)
        yield from _late_binding(code, node)
        yield from _walk(code, scope, node)
        yield from _bypassed(code, scope)


def _stored_attributes(code: Code) -> list[str]:
    stored = (n for n in code.known if is_own_attribute(n) and isinstance(n.ctx, ast.Store))
    return list(dict.fromkeys(node.attr for node in stored))


def _attributes(code: Code, scope: Scope, node: ast.Attribute) -> Iterator[Edit]:
    text, owner, parent = code.text(node), code.text(node.value), code.parent[node]
    stores = isinstance(node.ctx, ast.Store)
    if callable(code.value(node)) and getattr(parent, "func", None) is not node and owner != "np":
        yield code.mend(node, f"{text}()", "not-called", text)
    known = _stored_attributes(code) if callable(code.trace.case.function) else []
    for other in known if node.attr in known and owner != "self" else ():
        if other != node.attr:
            yield Edit("attribute", node, ((*code.span(node), f"{owner}.{other}"),), text)
    classes = [n.name for n in code.layout.tree.body if isinstance(n, ast.ClassDef)]
    if stores and "self" in scope.holds and owner in (*classes, "type(self)", "self.__class__"):
        yield Edit("class-kept", node, ((*code.span(node), f"self.{node.attr}"),), text)
    if stores and owner == "self":  # the tests set and read attributes by the task's names
        own = [n for n in code.known if is_own_attribute(n) and n in code.parent]
        for other in (name for name in known if all(n.attr != name for n in own)):
            splices = tuple((*code.span(n), f"self.{other}") for n in own if n.attr == node.attr)
            yield Edit("attribute-name", node, splices, node.attr, spoils=False)


def _names(code: Code, scope: Scope, node: ast.Name) -> Iterator[Edit]:
    name, parent, value = node.id, code.parent[node], code.value(node)
    if not isinstance(node.ctx, ast.Store):
        is_object = value is not UNSEEN and type(value).__module__ == "__main__"
        is_object &= name != "self" and not isinstance(parent, ast.Attribute)
        for attribute in _stored_attributes(code) if is_object else ():
            if isinstance(getattr(value, attribute, None), float | int | np.ndarray):
                yield code.mend(node, f"{name}.{attribute}", "whole-object", name)
        if (
            isinstance(code.trace.attempt.error, TypeError)
            and callee(parent)
            and node in parent.args
        ):
            yield code.mend(node, f"{name},", "no-comma", name)
        if "self" in scope.holds and name not in scope.holds and name in _stored_attributes(code):
            yield code.mend(node, f"self.{name}", "not-kept", name)
        return
    if not isinstance(parent, ast.Assign | ast.AugAssign):
        return
    if name in scope.inherited and name not in scope.parameters:
        first = scope.owner.body[0]
        reads = (n for n in scope.nodes if getattr(n, "id", "") == name and n is not node)
        at = next(reads, node) if isinstance(code.trace.attempt.error, UnboundLocalError) else node
        declared = code.before(first, f"nonlocal {name}")
        yield Edit("not-nonlocal", code.around(at), declared, name, spoils=False)
    if "self" in scope.holds:
        uses = (n for n in scope.nodes if isinstance(n, ast.Name) and n.id == name)
        later = [n for n in uses if n is node or n.lineno > node.lineno]
        read = (code.text(n) for n in nodes_in(parent) if is_own_attribute(n))
        for kept in dict.fromkeys([f"self.{name}", *read]):
            splices = tuple((*code.span(n), kept) for n in later)
            yield Edit("not-kept", node, splices, name, spoils=False)


def _factors(code: Code, scope: Scope, node: ast.AugAssign) -> Iterator[Edit]:
    """A closure that adds to an attribute may lack another object's, as a gradient's does."""
    if isinstance(node.target, ast.Attribute):
        text, factors = code.text(node.value), (f"{n}.{node.target.attr}" for n in scope.holds)
        for factor in (each for each in factors if each not in code.text(node)):
            yield code.mend(node.value, f"({text}) * {factor}", "not-chained", text)


def _unused_factor(code: Code, function: ast.Lambda) -> Iterator[Edit]:
    used = {getattr(node, "id", "") for node in nodes_in(function.body)}
    for name in (each.arg for each in function.args.args if each.arg not in used):
        for node in getattr(function.body, "elts", [function.body]):
            text = code.text(node)
            yield code.mend(node, f"({text}) * {name}", "missing-factor", text, "lambda")


def _late_binding(code: Code, function: ast.Lambda | ast.FunctionDef) -> Iterator[Edit]:
    """A function that is made on each turn of a loop, and reads a name that the loop changes."""
    loop = code.around(function, ast.For | ast.ListComp | ast.DictComp)
    inside = [n for n in nodes_in(function) if isinstance(n, ast.Name)]
    named = (n for n in nodes_in(loop) if isinstance(n, ast.Name)) if loop else ()
    changed = {n.id for n in named if isinstance(n.ctx, ast.Store) and n not in inside}
    given = [each.arg for each in function.args.args]
    if names := sorted(changed & {each.id for each in inside} - {*given}):
        start = code.span(function)[0]
        at = code.layout.bytes.index(b":" if isinstance(function, ast.Lambda) else b"):", start)
        kept = ("," * bool(given)) + ",".join(f" {name}={name}" for name in names)
        yield Edit("late-binding", function, ((at, at, kept),), names[0], spoils=False)


def _unseeded(code: Code, scope: Scope, loop: ast.For) -> Iterator[Edit]:
    """A walk that hands on an attribute of its object, which nothing has set going."""
    stored = {code.text(n) for n in scope.nodes if isinstance(getattr(n, "ctx", 0), ast.Store)}
    added = (n.target for n in code.parent if isinstance(n, ast.AugAssign))
    for name in sorted({f"self.{n.attr}" for n in added if isinstance(n, ast.Attribute)} - stored):
        if "self" in scope.parameters and code.parent[loop] is scope.owner:
            yield Edit(
                "missing-start", loop, code.before(loop, f"{name} = 1.0"), name, spoils=False
            )


def _shared_defaults(code: Code, function: ast.FunctionDef) -> Iterator[Edit]:
    pairs = zip(function.args.args[::-1], function.args.defaults[::-1], strict=False)
    shared = {a.arg: d for a, d in pairs if code.text(d) in EMPTY}
    if shared:
        lines = (f"{n} = {code.text(d)} if {n} is None else {n}" for n, d in shared.items())
        text = f"\n{' ' * function.body[0].col_offset}".join(lines)
        splices = tuple((*code.span(default), "None") for default in shared.values())
        name, default = shared.popitem()
        splices += code.before(function.body[0], text)
        yield Edit("shared-default", default, splices, name, spoils=False)


def _never_stored(code: Code, function: ast.FunctionDef) -> Iterator[Edit]:
    """A closure that nothing refers to, stored as its namesakes in other methods are."""
    outer = code.around(code.parent[function], ast.FunctionDef)
    if outer and all(getattr(node, "id", "") != function.name for node in nodes_in(outer)):
        assignments = (node for node in code.parent if isinstance(node, ast.Assign))
        stores = (code.text(n) for n in assignments if code.text(n.value) == function.name)
        for text in dict.fromkeys(stores):
            yield Edit(
                "never-stored", function, code.after(function, text), function.name, spoils=False
            )


def _visits(code: Code, scope: Scope, node: ast.If) -> Iterator[Edit]:
    """It asks whether something has been seen, and never records that it has."""
    test = node.test
    if isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.In | ast.NotIn):
        item, seen = code.text(test.left), code.text(test.comparators[0])
        method = "append" if isinstance(scope.holds.get(seen), list) else "add"
        record = f"{seen}.{method}({item})"
        is_new = isinstance(test.ops[0], ast.NotIn)
        splices = code.before(node.body[0], record) if is_new else code.after(node, record)
        yield Edit("not-marked", node, splices, seen, spoils=False)


def _walk(code: Code, scope: Scope, function: ast.FunctionDef) -> Iterator[Edit]:
    """A function that calls itself and lists what it meets, however often it meets it."""
    calls = [node for node in scope.nodes if isinstance(node, ast.Call)]
    if not any(callee(call) == function.name for call in calls):
        return
    for call in (call for call in calls if callee(call) == "append" and len(call.args) == 1):
        listed, item = code.text(call.func.value), code.text(call.args[0])  # type: ignore[attr-defined]
        pad = " " * (function.body[0].col_offset + 4)
        guard = code.before(function.body[0], f"if {item} in {listed}:\n{pad}return")
        yield Edit("revisited", line := code.around(call), guard, function.name, spoils=False)
        if (last := code.siblings(line)[-1]) is not line:
            moved = code.put(line, "pass") + code.after(last, f"{listed}.insert(0, {item})")
            yield Edit("listed-too-soon", line, moved, item, spoils=False)


def _bypassed(code: Code, scope: Scope) -> Iterator[Edit]:
    """A method reads what an attribute was first set from, and not the attribute."""
    sources = {}
    for node in (n for n in code.parent if isinstance(n, ast.Assign) and "self" in scope.holds):
        sides = (getattr(side, "elts", [side]) for side in (node.targets[0], node.value))
        for target, value in zip(*sides, strict=False):
            if is_own_attribute(target) and node not in scope.nodes:
                sources[code.text(value)] = code.text(target)
    uses = [n for n in scope.nodes if isinstance(n, ast.Subscript) and code.text(n) in sources]
    if uses:
        splices = tuple(code.put(use, sources[code.text(use)])[0] for use in uses)
        yield Edit("bypassed", uses[0], splices, code.text(uses[0]), spoils=False)
