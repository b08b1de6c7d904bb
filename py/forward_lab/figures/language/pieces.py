"""A model put together from the learner's answers, with the solution for any that cannot serve.

Each answer is tried on a small job. Its work is counted and not timed, so that every device makes
the same choice.
"""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from traceback import walk_tb
from types import FrameType
from typing import Any

import numpy as np

from forward_lab.figures.own import About
from forward_lab.figures.theirs import compiled
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.task import NotRecordedError
from forward_lab.tutor.running.imports import module_name
from forward_lab.tutor.running.learner import Learner, error_message
from forward_lab.tutor.running.limits import FILENAME, IMPORTED, LEARNERS_FILES
from forward_lab.tutor.words import all_of, listed, say, shorten
from tensor import Tensor

# What each exercise gives. None imports a later one.
GIVES = {
    "array-gradients": ("unbroadcast", "matmul_backward", "lookup_backward"),
    "adam": ("adam_step",),
    "sampling": ("next_probabilities", "generate"),
    "attention": ("attention",),
    "multi-head": ("multi_head",),
    "block": ("layer_norm", "block"),
    "gpt": ("gpt",),
    "gpt-train": ("make_batch", "gpt_loss"),
}
STANDS_FOR = {"gpt-bug": "gpt"}
LINE = 3  # a line of theirs counts as that many calls
SLOWER, SPARE = 2, 3000  # the work allowed: that many times the solution's, and some more
CLOSE = 1e-3  # of the largest number, in float32

Job = Callable[["Code", bool], list[Array]]  # the second argument asks for Tensors


class _TooSlow(BaseException):
    pass


class _AnyFloat(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, float)


class _Float(metaclass=_AnyFloat):
    """Their `float`, since `return float(loss)` is a habit that must not lose the gradient."""

    dtype = np.dtype(float)

    def __new__(cls, value: Any = 0.0) -> Any:
        return value if isinstance(value, Tensor) else float(value)


class Code:
    """The functions of some exercises, by name."""

    def __init__(self, exercise: About, ids: list[str], answers: Mapping[str, str]) -> None:
        task = exercise.task
        if not task.solution_source:
            raise NotRecordedError("the solution is withheld, so a figure cannot call it")
        solutions = {task.id: task.solution_source, **task.figure_imports}
        imports = task.imports.in_any_order(solutions, answers)
        if (own := STANDS_FOR.get(task.id, task.id)) in answers:  # so that an error names its line
            imports.compiled[own] = compiled(answers[own])
        learner, importing = Learner(imports), f"import {', '.join(map(module_name, ids))}"
        if error := learner.load(compile(importing, "<pieces>", "exec")).error:
            raise error
        for module in learner.modules.values():
            vars(module).setdefault("float", _Float)
        self._modules = {name: learner.modules[module_name(i)] for i in ids for name in GIVES[i]}
        self.theirs = [id for id in ids if id in answers]
        self.replaced: dict[str, str] = {}  # by id, with the reason
        self.unpassed: list[str] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._modules[name], name)

    @property
    def credits(self) -> str:
        """Whose code it is."""
        sentences = list(self.replaced.values())
        for ids, sentence in (
            (self.theirs, "Your own code is running for {names}."),
            (self.unpassed, "The solution stands in for {names}, until you pass there."),
        ):
            names = all_of([f"`{module_name(id)}`" for id in ids])
            sentences += [say(sentence, names=names)] * bool(ids)
        return " ".join(sentences)


@contextmanager
def _counting(most: float) -> Iterator[list[int]]:
    work, before = [0], sys.gettrace()

    def count(frame: FrameType, event: str, _: Any) -> Any:
        work[0] += {"call": 1, "line": LINE}.get(event, 0)
        if work[0] > most:
            raise _TooSlow
        return count if frame.f_code.co_filename.startswith(LEARNERS_FILES) else None

    sys.settrace(count)
    try:
        yield work
    finally:
        sys.settrace(before)


def _where(error: BaseException, id: str) -> int | None:
    files = (FILENAME, f"{IMPORTED}{module_name(id)}>")
    lines = [n for frame, n in walk_tb(error.__traceback__) if frame.f_code.co_filename in files]
    return lines[-1] if lines else None


def _objection(
    make: Callable[[], Code], job: Job, wanted: list[Array] | None, most: int, id: str
) -> str | None:
    """Why the answer to `id` cannot serve, in code whose other pieces can."""
    names = listed(GIVES[id])
    try:
        code = make()
        with _counting(most):
            found = job(code, True)
    except _TooSlow:
        why = "Your code for {names} loops too much to be quick here, so the solution stands in."
        return say(why, names=names)
    except Exception as error:
        line, reason = _where(error, id), shorten(error_message(error))
        why = "The solution stands in for {names}. Line {line} of yours stops here with “{reason}”."
        why = why if line else "The solution stands in for {names}. Yours stops with “{reason}”."
        return say(why, names=names, line=line, reason=reason)
    for own, right in zip(found, wanted or [], strict=False):
        if np.shape(own) != right.shape or not abs(own - right).max() <= CLOSE * abs(right).max():
            why = "The solution stands in for {names}. Yours gives other numbers here, in float32."
            if not np.isfinite(own).all():
                why = "The solution stands in for {names}. Yours gives NaN or infinity in float32."
            return say(why, names=names)
    return None


@lru_cache(maxsize=4)
def assembled(exercise: About, job: Job) -> Code:
    """From the exercises that a figure has imported, and any that they import.

    The code in the editor is used even if it is wrong: that is what the figure is there to show.
    """
    task = exercise.task
    own = STANDS_FOR.get(task.id, task.id)
    ids = [id for id in GIVES if id == own or id in task.figure_imports]
    answers = {**task.imports.answers, own: exercise.source} if exercise.source else {}
    offered = [id for id in ids if id in answers]
    taken = {id: source for id, source in answers.items() if id not in offered}
    if not offered:
        return Code(exercise, ids, {})
    reference = Code(exercise, ids, {})
    with _counting(np.inf) as work:
        wanted = job(reference, True)
    most, replaced = SLOWER * work[0] + SPARE, {}

    def objection(tried: dict[str, str], id: str, is_compared: bool) -> str | None:
        return _objection(
            lambda: Code(exercise, ids, tried), job, wanted if is_compared else None, most, id
        )

    if not objection(answers, own if own in ids else offered[-1], True):
        taken = answers
    for id in sorted(set(offered) - taken.keys(), key=lambda id: (id == own, ids.index(id))):
        tried = taken | {id: answers[id]}
        if not (why := objection(tried, id, id != own)):
            taken = tried
            continue
        replaced[id] = why
        if id == own:  # an error that plain arrays raise too is a mistake, and is shown as one
            with suppress(_TooSlow), _counting(most):
                job(Code(exercise, ids, tried), False)
    code = Code(exercise, ids, taken)
    code.replaced, code.unpassed = replaced, [id for id in ids if id not in answers]
    return code
