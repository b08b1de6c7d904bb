"""Runs changed copies of some code, quickly and within a budget.

Compiling a function costs far more than calling it. So the code is compiled once with a switch on
each statement's expression, and most changes compile only the expression that they touch.
"""

import ast
import re
import sys
from bisect import bisect_right
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import cached_property, lru_cache
from types import CodeType, ModuleType
from typing import Any, TypeVar

import numpy as np

from forward_lab.tutor.diagnosis.changes.code import Layout, Splice, callee, nodes_in, stored_in
from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.running.learner import Learner, Outcome
from forward_lab.tutor.running.limits import FILENAME, RunEnded, depth_limit
from forward_lab.tutor.values import copy_of

T = TypeVar("T")
MAX_TURNS = 50_000  # of all loops in one call
SPARE_ROUNDS = 120  # turns of `while` loops beyond the unchanged code's: a changed one may not end
SHALLOW = 200  # calls, where the unchanged code needs no more
TURNS_PER_UNIT = 24
MAX_CHARGE = 200  # units, so that one endless loop does not use up a search
COMPILING = 3  # units, for a change that needs its function compiled again
_LOOP = re.compile(r"^( *)(for|while) .*:$", re.MULTILINE)
_STORE = re.compile(r"^ +([\w.]+|\(?[\w., ]+\)?)(\[.*\])? [-+*/@]*= .*$", re.MULTILINE)
_NEEDS_ITS_FRAME = re.compile(rb":=|\blambda\b|\byield\b|\bsuper\(|\bawait\b")


class Budget:
    """Work, in units of about one call of a short function, so it is the same on any device."""

    def __init__(self, units: float) -> None:
        self.left = units

    def __bool__(self) -> bool:
        return self.left > 0


class TooManyTurns(BaseException):
    pass


class _Listener(set[int]):
    """Stands in for the switches, all of them off, and notes those that are asked about."""

    def __contains__(self, slot: Any) -> bool:
        self.add(slot)
        return False


@lru_cache(maxsize=256)
def _statement(text: str) -> CodeType:
    def counted(loop: re.Match[str]) -> str:
        return f"{loop[0]}\n{loop[1]}    __turn__({loop[2] == 'while'})"

    def noted(store: re.Match[str]) -> str:
        return f"{store[0]}; __note__(({store[1]},))"

    return compile(_STORE.sub(noted, _LOOP.sub(counted, text)), FILENAME, "exec", dont_inherit=True)


@lru_cache(maxsize=4096)
def _expression(text: str) -> CodeType:
    return compile(f"({text})", FILENAME, "eval", dont_inherit=True)


def _bound(function: ast.FunctionDef) -> set[str]:
    return {*stored_in([function]), *(n.arg for n in nodes_in(function) if isinstance(n, ast.arg))}


class Trials:
    def __init__(self, task: Task, layout: Layout, learner: Learner, budget: Budget) -> None:
        self.task, self.layout, self.budget = task, layout, budget
        self._learner = learner
        self._active: dict[int, CodeType] = {}
        self._turns = self._rounds = self._most_rounds = 0
        self._usual_rounds: dict[Case, int] = {}
        self._deep: set[Case] = set()
        functions = (n for n in layout.parent if isinstance(n, ast.FunctionDef))
        self._may_not_end = b"while " in layout.bytes or any(
            callee(node) == function.name for function in functions for node in nodes_in(function)
        )
        self._names: dict[str, Any] = {"__name__": "__main__", "__np__": np, "__on__": self._active}
        self.stored: list[Any] = []  # what each assignment of the last call left in its names
        self._names |= {"__changed__": self._evaluate, "__turn__": self._count}
        self._names |= {"__note__": self.stored.extend, **copy_of(task.given)}
        self._lines = self._switchable()
        self._slots = sorted(self._lines)
        switches = tuple(
            splice
            for n, (start, end) in enumerate(self._slots)
            for splice in (
                (start, start, f"(__changed__({n}{self._outer(start)}) if {n} in __on__ else ("),
                (end, end, "))"),
            )
        )
        switches += tuple(  # a `pass` has no slot, so it asks for minus its line
            (*layout.span(node), f"-{written.lineno} in __on__")
            for node, written in layout.written.items()
            if isinstance(node, ast.Pass)
        )
        self._parts = []  # each top-level statement but the imports and the demonstrations
        for node in layout.tree.body:
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
            span = layout.starts[first - 1], layout.span(node)[1]
            if isinstance(node, ast.Import | ast.ImportFrom):
                self.isolated(lambda s=span: self._run(layout.spliced((), *s), self._names))  # type: ignore[misc]
            elif not isinstance(node, ast.Expr | ast.If | ast.Assert | ast.For | ast.While):
                self._parts.append((span, layout.spliced(switches, *span)))

    def _switchable(self) -> dict[tuple[int, int], int]:
        """The span of each statement's expression, with the line that it was written on."""
        functions = (n for n in ast.walk(self.layout.tree) if isinstance(n, ast.FunctionDef))
        statements = {n for f in functions for n in ast.walk(f) if isinstance(n, ast.stmt)}
        return {
            self.layout.span(node): self.layout.written[statement].lineno
            for statement in statements
            for name in ("value", "test", "iter")
            if (node := getattr(statement, name, None))
            if not _NEEDS_ITS_FRAME.search(self.layout.bytes, *self.layout.span(node))
        }

    @cached_property
    def _closures(self) -> list[tuple[range, str]]:
        """The span of each inner function, innermost first, with the names around it."""
        functions = [n for n in self.layout.written if isinstance(n, ast.FunctionDef)]
        return [
            (range(*self.layout.span(inner)), ", ".join(sorted(_bound(outer) - _bound(inner))))
            for inner in functions[::-1]
            for outer in functions
            if inner is not outer and inner in nodes_in(outer)
        ]

    def _outer(self, at: int) -> str:
        """A closure holds only the names that it mentions, and a change may need another."""
        return next((f", lambda: [{names}]" for span, names in self._closures if at in span), "")

    def _evaluate(self, slot: int, _: object = None) -> Any:
        frame = sys._getframe(1)
        names = {**frame.f_globals}
        for name in frame.f_code.co_varnames:  # a local name hides a global one, even while unset
            names.pop(name, None)
        return eval(self._active[slot], {**names, **frame.f_locals})

    def _count(self, open_ended: bool) -> None:
        self._turns += 1
        self._rounds += open_ended
        if self._turns > MAX_TURNS or self._rounds > self._most_rounds:
            raise TooManyTurns

    @staticmethod
    def _run(text: str, names: dict[str, Any]) -> None:
        with suppress(Exception):  # as in grading, a demonstration that fails is passed over
            exec(_statement(text), names)

    def isolated(self, search: Callable[[], T]) -> T:
        """Isolation costs more than a trial, so a whole search shares it."""
        value, error = self._learner.attempt(search)
        if error:
            raise error
        return value

    def _load(self, splices: tuple[Splice, ...]) -> ModuleType:
        slots = [bisect_right(self._slots, (start, sys.maxsize)) - 1 for start, _, _ in splices]
        switched = all(
            slot >= 0 and end <= self._slots[slot][1] and not text.startswith("\n")
            for slot, (_, end, text) in zip(slots, splices, strict=True)
        )
        self._active.clear()
        try:
            for slot in slots if switched else ():
                self._active[slot] = _expression(self.layout.spliced(splices, *self._slots[slot]))
        except SyntaxError:  # an expression on a line of its own becomes another statement
            switched = False
            self._active.clear()
        module = ModuleType("__main__")
        vars(module).update(self._names)
        for (start, end), text in self._parts:
            if not switched and any(start <= splice[0] <= end for splice in splices):
                _statement(text := self.layout.spliced(splices, start, end))
                self.budget.left -= COMPILING
            self._run(text, vars(module))
        return module

    def call(self, splices: tuple[Splice, ...], case: Case) -> tuple[Outcome, dict[str, Any]]:
        """Only inside `isolated`. Gives the arguments too, as the call left them."""
        if self._may_not_end and case not in self._usual_rounds:
            self._usual_rounds[case] = MAX_TURNS
            if isinstance(self.call((), case)[0].error, RecursionError):
                self._deep.add(case)
            self._usual_rounds[case] = self._rounds
        args, self._turns, self._rounds = copy_of(case.args), 0, 0
        self.stored.clear()
        self._most_rounds = 2 * self._usual_rounds.get(case, 0) + SPARE_ROUNDS
        try:
            with (
                depth_limit(SHALLOW)
                if self._may_not_end and case not in self._deep
                else nullcontext()
            ):
                outcome = Outcome(self.task.call(self._load(splices), case, args))
        except RunEnded:
            raise
        except BaseException as error:
            outcome = Outcome(error=error)
        self.budget.left -= 1 + min(self._turns / TURNS_PER_UNIT, MAX_CHARGE)
        return outcome, args

    def lines_run(self, case: Case) -> set[int]:
        """By the unchanged code, inside its functions."""
        self._names["__on__"] = heard = _Listener()
        outcome, _ = self.call((), case)
        self._names["__on__"] = self._active
        if isinstance(outcome.error, TooManyTurns):  # it may go on to any of them
            return set(range(self.layout.written[self.layout.tree.body[-1]].end_lineno + 1))
        return {self._lines[self._slots[n]] if n >= 0 else -n for n in heard}
