"""The catalogue of small changes. In a learner's code they may mend, and in a solution spoil."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import Any

from forward_lab.tutor.diagnosis.changes import (
    calls,
    containers,
    flow,
    formulas,
    learning,
    names,
    objects,
    sequences,
)
from forward_lab.tutor.diagnosis.changes.code import WORD, Code, Edit, Scope

MAX_NODES = 1500  # about 100 lines that run


def edits_of(code: Code) -> list[Edit]:
    if sum(len(scope.nodes) for scope in code.scopes) > MAX_NODES:
        return []
    edits = [
        edit
        for scope in code.scopes
        for node in scope.nodes
        if _was_reached(code, node)
        for edit in _edits_at(code, scope, node)
    ]
    return edits + list(_repeated(code, edits))


def _edits_at(code: Code, scope: Scope, node: Any) -> list[Edit]:
    kinds = (learning, objects, sequences, containers, flow, calls, names, formulas)
    edits = [edit for kind in kinds for edit in kind.edits(code, scope, node)]
    if _counts_whole_parts(code, scope, node):
        return [edit for edit in edits if not edit.mends or edit.slip == "rounds-down"]
    return edits


def _counts_whole_parts(code: Code, scope: Scope, node: Any) -> bool:
    """For a loop. Where an empty part does no harm, any larger count would pass as a mend."""
    is_floor = isinstance(getattr(node, "op", None), ast.FloorDiv)
    counts = (code.text(node), code.target(code.around(node))) if is_floor else ()
    return any(f"range({count})" in code.text(scope.owner) for count in counts)


def _was_reached(code: Code, node: Any) -> bool:
    """A change inside a branch that the call never took cannot alter its result."""
    statement = code.around(node)
    branch = code.around(code.parent[statement], ast.If)
    if not branch or code.trace.attempt.error:
        return True
    return code.line(statement) in code.reached or isinstance(
        statement, ast.If | ast.Break | ast.Continue | ast.Pass
    )


def _role(code: Code, node: Any) -> tuple[str, str]:
    """The same for a place in lines that differ only in their words, as copied ones do."""
    (start, end), at = code.span(code.around(node)), code.span(node)
    before, after = code.layout.bytes[start : at[0]], code.layout.bytes[at[1] : end]
    return WORD.sub("_", before.decode()), WORD.sub("_", after.decode())


def _repeated(code: Code, edits: list[Edit]) -> Iterator[Edit]:
    """One slip in several places: in all of them, in one block, line or index, or in like lines."""
    groups: dict[Any, dict[Any, Edit]] = {}
    role = cache(partial(_role, code))
    for edit in edits:
        if edit.mends and (len(edit.splices) == 1 or edit.slip == "overwritten"):
            gone, added = code.difference(edit)
            words = (gone, added) if len(edit.splices) == 1 else ()
            key = edit.slip, words, "" if any(words) else edit.sign
            groups.setdefault(key, {}).setdefault(edit.node, edit)
    for group in dict.fromkeys(tuple(each.values()) for each in groups.values() if len(each) > 1):
        near: dict[Any, list[Edit]] = {}
        for edit in group:
            statement = code.around(edit.node)
            picked = code.around(edit.node, ast.Subscript | ast.stmt)
            holders = picked, statement, code.parent[statement], role(edit.node)
            for holder in dict.fromkeys(holders):
                near.setdefault(holder, []).append(edit)
        for chosen in dict.fromkeys([group, *(tuple(e) for e in near.values() if len(e) > 1)]):
            splices = sorted(splice for edit in chosen for splice in edit.splices)
            if all(a[1] <= b[0] for a, b in pairwise(splices)):
                first, *others = sorted(chosen, key=lambda edit: edit.splices)
                yield replace(first, splices=tuple(splices), others=tuple(e.node for e in others))
