"""Lets code import the exercises that come before its own."""

import builtins
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any

from forward_lab.tutor.running.limits import IMPORTED, RunEnded
from forward_lab.tutor.words import say

HIDDEN = ("forward", "backward", "forward_lab")  # they hold the answers
UNGRADED = ("tensor",)  # so does this, but a lesson has learners try it in the console
WITHHELD = "raise ImportError\n"  # what is published in place of such a solution


class SolutionNeeded(RunEnded):
    """The code imports an earlier exercise that the request did not bring. `args[0]` is its id."""


class OutOfOrderError(ImportError):
    """The code imports its own exercise, or a later one."""


def module_name(id: str) -> str:
    """`two-layer` is imported as `two_layer`, and `01-intro` as `_01_intro`."""
    return re.sub(r"\W|^(?=\d)", "_", id)


@lru_cache(maxsize=32)
def _compiled(source: str, filename: str) -> CodeType:
    return compile(source.removeprefix("\ufeff"), filename, "exec", dont_inherit=True)


@contextmanager
def registered(module: ModuleType) -> Iterator[None]:
    """Dataclasses and pickle look a class's module up by its name."""
    name = module.__name__  # a notebook's solution is called `__main__`
    displaced, sys.modules[name] = sys.modules.get(name), module
    try:
        yield
    finally:
        sys.modules.pop(name, None)
        if displaced:
            sys.modules[name] = displaced


class Imports:
    """`course` lists ids in order. `solutions` and the learner's `answers` are code, by id."""

    def __init__(
        self,
        own: str = "",
        course: Sequence[str] = (),
        solutions: Mapping[str, str] | None = None,
        answers: Mapping[str, str] | None = None,
    ) -> None:
        self._own, self._solutions, self.answers = own, solutions or {}, answers or {}
        self.compiled: dict[str, CodeType] = {}  # answers that keep a file name of their own
        self._ids = {module_name(id): id for id in course}
        self._earlier = course[: course.index(own)] if own in course else course

    def __contains__(self, name: str) -> bool:
        return name in self._ids

    def names(self) -> list[str]:
        return list(self._ids)

    def shipped_solution(self, name: str) -> str:
        """Empty where the request did not bring it."""
        return self._solutions.get(self._ids[name], "")

    def solutions_only(self) -> "Imports":
        """For running the solution as if it were a learner's code."""
        return Imports(self._own, list(self._ids.values()), self._solutions)

    def in_any_order(self, solutions: Mapping[str, str], answers: Mapping[str, str]) -> "Imports":
        """For a figure, which may use later exercises too."""
        course = [*self._ids.values(), *solutions]
        return Imports("", course, {**self._solutions, **solutions}, answers)

    def code(self, name: str) -> CodeType:
        """What a learner gets: their own passing answer, or else the solution."""
        id = self._earlier_id(name)
        if id in self.compiled:
            return self.compiled[id]
        source = self.answers[id] if id in self.answers else self._solution(id)
        return _compiled(source, f"{IMPORTED}{name}>")

    def origin(self, name: str) -> dict[str, str]:
        id = self._ids[name]
        return {"id": id, "module": name, "source": "answer" if id in self.answers else "solution"}

    def authors_module(self, name: str, source: str) -> ModuleType:
        """Runs an author's file. Whenever it imports an exercise, it gets the solution."""
        loaded: dict[str, ModuleType] = {}

        def importing(wanted: str, *args: Any, **options: Any) -> ModuleType:
            if wanted not in self or (name in ("cases", "figure") and wanted in HIDDEN):
                return builtins.__import__(wanted, *args, **options)
            if wanted not in loaded:
                id = self._earlier_id(wanted)
                loaded[wanted] = self.authors_module(f"{id}/solution", self._solution(id))
            return loaded[wanted]

        module = ModuleType(name)
        module.__file__ = "./" + name.rpartition("/")[2] + ".py"  # beside `data/`
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": importing}
        with registered(module):
            exec(_compiled(source, f"<{name}.py>"), vars(module))
        return module

    def _solution(self, id: str) -> str:
        if id not in self._solutions:
            raise SolutionNeeded(id)
        if self._solutions[id] != WITHHELD:
            return self._solutions[id]
        why = say(
            "The solution of `{name}` is withheld. Once you have passed that exercise, this "
            "imports your own answer.",
            name=module_name(id),
        )
        return f"raise ImportError({why!r})\n"

    def _earlier_id(self, name: str) -> str:
        id = self._ids[name]
        if id in self._earlier:
            return id
        why = "`{name}` comes later in the course, and only earlier exercises can be imported."
        if id == self._own:
            why = "`{name}` is this exercise, and only earlier exercises can be imported."
        raise OutOfOrderError(say(why, name=name), name=name)
