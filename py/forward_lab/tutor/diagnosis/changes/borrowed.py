"""The solution's own lines, put into the learner's names, as changes of the learner's code.

They mend what no small change does: another formula, or a step that is not there at all.
"""

import ast
import re
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from forward_lab.tutor.diagnosis.changes.code import (
    UNSEEN,
    Code,
    Edit,
    Scope,
    callee,
    is_same,
    nodes_in,
)
from forward_lab.tutor.tracing.alignment import is_telling
from forward_lab.tutor.values import numeric

BORROWED = ("formula", "missing-last-step", "missing-line")
MAX_LENGTH = 110  # characters
MAX_DEPTH = 2  # of the solution's names that are written out
MAX_PLACES = 8  # for one new line


class _Translator:
    """From one function of the solution to one of the learner's."""

    def __init__(self, code: Code, scope: Scope, solution: Code, theirs: Scope) -> None:
        self.code, self.scope, self.solution = code, scope, solution
        self._made = {
            solution.target(n): n.value for n in reversed(theirs.nodes) if isinstance(n, ast.Assign)
        }
        self.shared = {*self._made} & {*scope.holds} - {*scope.parameters}
        self._values = theirs.holds
        same_job = scope.name == theirs.name
        self._parameters = dict(zip(theirs.parameters * same_job, scope.parameters, strict=False))
        self._equal: dict[str, list[str]] = {}

    def _equals(self, name: str) -> list[str]:
        if name not in self._equal:
            value = self._values.get(name, UNSEEN)
            found = [own for own, held in self.scope.holds.items() if is_same(held, value)]
            self._equal[name] = found[::-1]
        return self._equal[name]

    def _name(self, name: str, at: Any, depth: int) -> str | None:
        here = self.scope.names(at)
        alike = [own for own in (self._parameters.get(name), name) if own in here]
        equal = [own for own in self._equals(name) if own in here]
        if found := [own for own in alike if own in equal] or equal:
            return found[0]
        value = self._values.get(name, UNSEEN)
        is_number = not isinstance(value, str) and is_same(self.code.value(at), value)
        if is_number and is_telling(np.asarray(value, float)):
            return f"({self.code.text(at)})"  # the step that is missing comes after theirs
        if alike:
            return alike[0]
        if name in self._made and depth < MAX_DEPTH:
            written = self.text(self._made[name], at, depth + 1)
            return written and f"({written})"
        return "__np__" if name == "np" else name if name in self.code.defined else None

    def text(self, node: Any, at: Any, depth: int = 0, longest: int = MAX_LENGTH) -> str | None:
        """None if it needs a value that the learner's code has no name for at that place."""
        names = [each for each in nodes_in(node) if isinstance(each, ast.Name)]
        loops = (n.target for n in nodes_in(node) if isinstance(n, ast.comprehension | ast.For))
        local = {n.id for target in loops for n in nodes_in(target) if isinstance(n, ast.Name)}
        splices = []
        for each in (each for each in names if each.id not in local):
            if not (own := self._name(each.id, at, depth)):
                return None
            splices.append((*self.solution.span(each), own))
        text = self.solution.layout.spliced(tuple(splices), *self.solution.span(node))
        return text if len(text.replace("__np__", "np")) <= longest else None

    def leaves_the_loop(self, text: str, piece: Any) -> bool:
        """Whether their formula is about one turn of a loop, and this one is not."""
        texts = self.code.text(piece), text
        own, other = ({*self.scope.counters} & {*re.findall(r"\w+", each)} for each in texts)
        return bool(self.code.around(piece, ast.For) and own and not other)

    def does_their_work(self, text: str, line: Any) -> bool:
        """Whether it does again what another line does, or the whole job of the loop it is in."""
        code = self.code
        others = (n.value for n in self.scope.nodes if isinstance(n, ast.Assign) and n is not line)
        calls = (code.text(n) for n in others if isinstance(n, ast.Call) and len(n.args) > 2)
        if any(call in text for call in calls):
            return True
        is_conditional = line and code.around(code.around(line, ast.If), ast.For)
        return bool(is_conditional) and self.leaves_the_loop(text, line.value)


def _statements(scope: Scope) -> list[Any]:
    kinds = ast.Assign | ast.AugAssign | ast.Return | ast.Expr
    return [node for node in scope.nodes if isinstance(node, kinds) and node.value]


def _pieces(statement: Any) -> list[Any]:
    """What it works out: the whole, or each item of a tuple or a dict, or what it appends."""
    value = statement.value
    if isinstance(statement, ast.Expr):
        return list(getattr(value, "args", []))[-1:]
    return list(value.values if isinstance(value, ast.Dict) else getattr(value, "elts", [value]))


def _is_akin(code: Code, piece: Any, text: str) -> bool:
    """Whether the two work on the same things. Else the line was meant for something else."""
    names = {n.id for n in nodes_in(piece) if isinstance(n, ast.Name) and code.rank(n) >= 0} - {
        "np"
    }
    return not names or bool(names & set(re.findall(r"\w+", text)))


def _builds_on(code: Code, piece: Any, text: str) -> bool:
    own = code.text(piece)
    if isinstance(piece, ast.Call | ast.Subscript) and f"+ {own} +" in f"+ {text} +":
        return True
    return f"({own})" in text or f"({own}," in text or own in re.findall(r"\w+", text)


def _formulas(translator: _Translator, line: Any, model: Any) -> Iterator[Edit]:
    code, solution = translator.code, translator.solution
    target = code.target(line)
    named = target.lower() == solution.target(model).lower()
    names = {target, solution.target(model)}
    if not named and names <= translator.shared and code.trace.attempt.error:
        return  # another line's formula, with no value here to show that it spoils this one
    for piece in _pieces(line):
        for other in _pieces(model):
            own, wanted = code.value(piece), solution.value(other)
            if isinstance(other, ast.Name) or is_same(own, wanted) or type(own) is int:
                continue
            known = code.rank(piece) >= 0 and own is not UNSEEN and wanted is not UNSEEN
            fits = known and solution.rank(other) >= 0 and np.shape(own) == np.shape(wanted)
            text = translator.text(other, piece)
            if not text or text == code.text(piece) or translator.does_their_work(text, line):
                continue
            if known and not fits and translator.leaves_the_loop(text, piece):
                continue
            if named or _is_akin(code, piece, text):
                slip = "missing-last-step" if _builds_on(code, piece, text) else "formula"
                sign = "named" if named else "fits" * fits or "unknown" * (not known)
                yield code.mend(piece, text, slip, code.text(piece), sign)
    in_place = isinstance(model, ast.AugAssign) and not isinstance(model.target, ast.Name)
    is_like = isinstance(line, ast.Assign | ast.AugAssign) and not target.isidentifier()
    if in_place and is_like and (text := translator.text(model, line)):
        yield code.mend(line, text, "formula", code.text(line), "statement")


def _inner_formulas(translator: _Translator, line: Any, model: Any) -> Iterator[Edit]:
    """The learner may give a line of its own to what is only a part of one in the solution."""
    code, solution = translator.code, translator.solution
    own, whole = code.value(line.value), _pieces(model)
    if not isinstance(line, ast.Assign) or code.rank(line.value) < 0 or own is UNSEEN:
        return
    for other in nodes_in(model.value):
        wanted = solution.value(other)
        if not isinstance(other, ast.BinOp | ast.Call | ast.Subscript) or other in whole:
            continue
        numbers = numeric(wanted) if isinstance(wanted, np.ndarray | float) else None
        if numbers is None or numbers.shape != np.shape(own) or code.trace.find(numbers):
            continue
        text = translator.text(other, line.value)
        if text and _is_akin(code, line.value, text) and not translator.does_their_work(text, line):
            yield code.mend(line.value, text, "formula", code.text(line.value), "inner")


def _conditions(translator: _Translator, theirs: Scope) -> Iterator[Edit]:
    code = translator.code
    branches = (n for n in translator.scope.nodes if isinstance(n, ast.If | ast.While))
    for own, model in product(branches, theirs.nodes):
        if type(own) is type(model):
            text, written = translator.text(model.test, own.test), code.text(own.test)
            if text and text not in (written, "True") and _is_akin(code, own.test, text):
                yield code.mend(own.test, text, "formula", written, "condition")


def _reads(statement: str) -> list[str]:
    """The names, and the indexed names, to the right of its `=`."""
    value = statement.partition(" = ")[2]
    return re.findall(r"[\w.]+", value) + re.findall(r"[\w.]+\[[^]]*\]", value)


def _new_lines(translator: _Translator, model: Any) -> Iterator[Edit]:
    """A step that changes something in place, or gives a name another value."""
    code, scope = translator.code, translator.scope
    lines = [n for n in scope.nodes if isinstance(n, ast.stmt) and n is not scope.owner]
    target = getattr(model, "targets", [getattr(model, "target", model.value)])[0]
    places = 0
    for line in reversed(lines):
        is_last = line is code.siblings(line)[-1] and not isinstance(line, ast.Return)
        text = translator.text(model, line)
        if not text or text in code.text(scope.owner) or code.text(line).startswith("elif"):
            continue
        if translator.does_their_work(text, None):
            continue
        part = translator.text(target, line) or ""
        if text.startswith("(") or (places := places + 1) > MAX_PLACES:
            return
        if isinstance(line, ast.Pass):
            yield code.mend(line, text, "missing-line", part, "pass")
            continue
        if callee(model.value) in ("asarray", "array") and part in scope.parameters:
            yield Edit("not-converted", line, code.before(line, text), part, spoils=False)
            continue
        names = part.strip("()").split(", ")
        is_set = not scope.names(line).keys().isdisjoint(names) or part in map(code.target, lines)
        if is_set and part not in _reads(text) and isinstance(model, ast.Assign):
            continue  # it would only throw away what an earlier line got wrong
        yield Edit("missing-line", line, code.before(line, text), part, spoils=False)
        if is_last:
            yield Edit("missing-line", line, code.after(line, text), part, "end", spoils=False)


def _new_loops(translator: _Translator, theirs: Scope) -> Iterator[Edit]:
    """A whole loop that goes on with a value, just before that is returned."""
    code, last = translator.code, translator.scope.owner.body[-1]
    loops = (each for each in theirs.owner.body if isinstance(each, ast.For | ast.While))
    if any(isinstance(each, ast.For | ast.While) for each in translator.scope.owner.body):
        return  # the step belongs in the loop that is there
    for loop in loops if isinstance(last, ast.Return) and isinstance(last.value, ast.Name) else ():
        text = translator.text(loop, last, longest=2 * MAX_LENGTH)
        if text and loop.col_offset == last.col_offset and text not in code.text(code.parent[last]):
            part = code.text(last.value)
            yield Edit("missing-line", last, code.before(last, text), part, "loop", spoils=False)


def borrowed_edits(code: Code, solution: Code, lines: dict[int, str] | None) -> Iterator[Edit]:
    """Only for `lines` and what is returned, if those are known to be all that may be wrong."""
    names = {scope.name for scope in solution.scopes}
    for scope in (each for each in code.scopes if isinstance(each.owner, ast.FunctionDef)):
        for theirs in solution.scopes:
            if theirs.name != scope.name and scope.name in names and len(names) > 3:
                continue
            translator = _Translator(code, scope, solution, theirs)
            own = [
                n
                for n in _statements(scope)
                if lines is None or code.line(n) in lines or isinstance(n, ast.Return)
            ]
            if theirs.name == scope.name:
                yield from _new_loops(translator, theirs)
                yield from _conditions(translator, theirs)
            for model in _statements(theirs):
                for line in own:
                    yield from _formulas(translator, line, model)
                    if lines and lines.get(code.line(line)) in ("first", "second"):
                        yield from _inner_formulas(translator, line, model)
                if not isinstance(model, ast.Return):
                    yield from _new_lines(translator, model)
