"""Single steps of the solution's, such as `.lower()`, that the learner's code has nowhere."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from forward_lab.tutor.diagnosis.changes.code import UNSEEN, Code, Edit, callee, is_same, nodes_in
from forward_lab.tutor.diagnosis.changes.formulas import STEPS

LACKING = ("missing-call", "other-call")
# These only hold or count values, and do no step of a task.
PLUMBING = {"array", "asarray", "float", "int", "len", "range", "list", "tuple", "zip", "enumerate"}
PLUMBING |= {"append", "zeros", "empty", "ones", "arange", "copy", "items", "reshape"}


class Step(NamedTuple):
    before: str
    after: str
    given: Any  # what the solution applies it to

    def on(self, text: str) -> str:
        return f"{self.before}({text}){self.after}"


def _operands(solution: Code, node: Any) -> list[Any]:
    """Its parts that depend on the arguments."""
    parts = [getattr(node.func, "value", None), *node.args, *node.keywords] if callee(node) else []
    parts = parts or list(ast.iter_child_nodes(node))
    flat = (n for part in filter(None, parts) for n in getattr(part, "elts", [part]))
    variables = {name for scope in solution.scopes for name in scope.holds}
    return [n for n in flat if any(getattr(each, "id", "") in variables for each in nodes_in(n))]


def _kind(node: Any) -> object:
    return type(node.ops[0]) if isinstance(node, ast.Compare) else callee(node)


def _lacking(code: Code, solution: Code) -> Iterator[Step]:
    own = {_kind(node) for node in code.parent}
    for node in (n for scope in solution.scopes for n in scope.nodes if _kind(n) not in own):
        is_plain_name = isinstance(getattr(node, "func", None), ast.Name)
        if _kind(node) in PLUMBING or (is_plain_name and callee(node) not in code.defined):
            continue
        operands = _operands(solution, node)
        if len(operands) == 1 and not isinstance(operands[0], ast.keyword | ast.Starred):
            (start, end), (first, last) = solution.span(node), solution.span(operands[0])
            sides = (solution.layout.spliced((), *span) for span in ((start, first), (last, end)))
            before, after = (each.replace("np.", "__np__.") for each in sides)
            yield Step(before, after, solution.value(operands[0]))


def _fit(own: Any, given: Any) -> str:
    if own is UNSEEN or type(own) is not type(given):
        return ""
    if is_same(own, given):
        return "same"
    is_other = isinstance(own, np.ndarray) and (own.ndim, own.dtype) != (given.ndim, given.dtype)
    return "" if is_other or isinstance(own, int | float) else "alike"


def lacking_steps(code: Code, solution: Code) -> Iterator[Edit]:
    """Each is put around a value of the learner's, and in the place of a call of theirs."""
    for step in {each[:2]: each for each in _lacking(code, solution)}.values():
        for node in (n for scope in code.scopes for n in scope.nodes if isinstance(n, ast.expr)):
            fit, text = _fit(code.value(node), step.given), code.text(node)
            if not fit or isinstance(getattr(node, "ctx", None), ast.Store):
                continue
            is_made_above = isinstance(node, ast.Name) and code.makers(node)  # it belongs there
            if not (is_made_above or f"{step.before}{{}}{step.after}" in STEPS):
                yield code.mend(node, step.on(text), "missing-call", text, fit)
            holder = code.parent[node]
            call = code.parent[holder] if isinstance(holder, ast.Attribute) else holder
            if callee(call):
                yield code.mend(call, step.on(text), "other-call", callee(call), fit)
