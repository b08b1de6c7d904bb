"""Runs an exercise's own `figure.py`, on the reference's code and the learner's."""

import errno
import inspect
from collections.abc import Callable
from functools import lru_cache, partial
from importlib import import_module
from traceback import walk_tb
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from forward_lab.figures import theirs
from forward_lab.tutor.grading.case import Array, Case
from forward_lab.tutor.grading.task import NotRecordedError, Task
from forward_lab.tutor.running.learner import Learner, Outcome, learner_frames
from forward_lab.tutor.tracing.trace import Trace
from forward_lab.tutor.values import NoPictureError, copy_of
from forward_lab.tutor.views.controls import Button, Control
from forward_lab.tutor.views.numbers import View, view, worded
from forward_lab.tutor.words import say, translated

TRAININGS_KEYS = ("rate", "seed", "side", "run", "advance", "batch", "length", "download")


class About(NamedTuple):
    """The `exercise` that a figure may ask for."""

    task: Task
    source: str | None  # the learner's code

    @property
    def function(self) -> str:
        return self.task.config.get("function", "")

    @property
    def functions(self) -> list[str]:
        return self.task.required_names()

    @property
    def cases(self) -> ModuleType:
        return self.task.hooks

    def example(self) -> dict[str, Any]:
        return copy_of(self.task.cases[0].args)

    def formed(self, function: str, **args: Any) -> list[Array]:
        """Every array that the learner's own lines make in that call, in order."""
        case = Case("figure", args, function)
        events = Trace(self.task, self.source, case).events if self.source else []
        return [each.value for each in events if each.value is not None and each.value.ndim]


class Reference:
    def __init__(self, task: Task) -> None:
        self._task = task

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._task.solution, name)
        if not self._task.solution_source:
            raise NotRecordedError("the solution is withheld, so a figure cannot call it")
        return partial(_called, found) if isinstance(found, FunctionType) else found


class Yours:
    """A call that fails, or a name that is not there, is a `NoPictureError` in their words."""

    def __init__(self, learner: Learner) -> None:
        self._learner = learner

    def __call__(self, action: Callable[[], Any]) -> Outcome:
        """Runs whatever may call their code."""
        return self._learner.attempt(action)

    def __getattr__(self, name: str) -> Any:
        if (found := vars(self._learner.module).get(name)) is None:
            raise NoPictureError(say("Your code does not define {name}.", name=name))
        if not isinstance(found, FunctionType):
            return found

        def call(*args: Any, **options: Any) -> Any:
            try:
                return _called(found, *args, **options)
            except Exception as error:
                raise NoPictureError(theirs.why_it_stopped(error)) from error

        return call


def _called(function: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
    """On copies, so that code which works in place spoils nothing."""
    return function(*copy_of(args), **copy_of(options))


@lru_cache(maxsize=8)
def _loaded(task: Task, name: str) -> tuple[ModuleType, Reference]:
    if not all(task.figure_imports.values()):
        raise NotRecordedError("the figure imports a solution that is withheld")
    imports = task.imports.in_any_order(task.figure_imports, {})
    return imports.authors_module("figure", task.figures[name]), Reference(task)


@lru_cache(maxsize=64)
def parameters_of(function: Callable[..., Any]) -> dict[str, bool]:
    """Each with whether it is required."""
    return {n: p.default is p.empty for n, p in inspect.signature(function).parameters.items()}


@lru_cache(maxsize=4)
def _yours(task: Task, source: str) -> Yours:
    """The same object for the same code, so that a figure can cache what it works out."""
    learner = task.learner()
    learner.load(theirs.compiled(source))
    return Yours(learner)


def as_view(part: Any) -> View:
    """A list is a row of views."""
    if isinstance(part, list | tuple):
        return view("grid", "", across=min(len(part), 2), views=list(map(as_view, part)))
    if isinstance(part, str):
        return view("nothing", "", note=part)
    if not isinstance(part, dict) or "kind" not in part:
        raise TypeError(f"`draw` gave a `{type(part).__name__}`, which is no view, row or text")
    return part


def _is_unfinished(shown: View) -> bool:
    return bool(shown.get("unfinished")) or any(map(_is_unfinished, shown.get("views", ())))


def _reason(error: BaseException, with_theirs: bool) -> str:
    """It is the learner's fault only if their code raised it."""
    if isinstance(error, NoPictureError):
        return translated(str(error))
    if learner_frames(error):
        return theirs.why_it_stopped(error)
    if isinstance(error, MemoryError):
        return say("There is not enough memory here for this. Your work is safe.")
    if isinstance(error, OSError) and error.errno == errno.EIO:
        return say("The file can no longer be read. It may have been moved, so open it again.")
    if isinstance(error, UnicodeDecodeError):
        return say("This file is not UTF-8 text. Save it as that, and open it again.")
    sentence = "This figure could not be drawn. Its figure.py, line {line}, raises {error}"
    if with_theirs:
        sentence = (
            "This figure could not use your results. Its figure.py, line {line}, raises {error}"
        )
    lines = [n for f, n in walk_tb(error.__traceback__) if f.f_code.co_filename == "<figure.py>"]
    return say(sentence, line=[1, *lines][-1], error=f"{type(error).__name__}: {error}")


class OwnFigure:
    """One request of it."""

    def __init__(self, name: str, task: Task, source: str | None, state: dict[str, Any]) -> None:
        self.task, (self.module, self.reference) = task, _loaded(task, name)
        self.source, self.yours = source, _yours(task, source) if source else None
        self.settings: dict[str, Any] = {}
        self.controls, self.kept = [], {}
        for key, control in getattr(self.module, "CONTROLS", {}).items():
            if key in TRAININGS_KEYS and hasattr(self.module, "STEPS"):
                raise TypeError(f"a control cannot be called {key!r}, which training uses")
            if callable(control):  # of the settings before it
                control = control(*(self.settings[name] for name in parameters_of(control)))
            if control is None:
                self.settings[key] = None
                continue
            if not isinstance(control, Control):
                raise TypeError(f"the control {key!r} must be a Slider, or another of `views`")
            self.settings[key], shown = control.read(state.get(key))
            self.controls.append({"key": key, **shown, "label": worded(control.label)})
            if isinstance(control, Button):
                self.kept[key] = self.settings[key]

    def call(self, name: str, yours: Yours | None, **more: Any) -> Any:
        """The function of that name is given whatever its parameters name."""
        function, about = (
            getattr(self.module, name),
            About(self.task, self.source if yours else None),
        )
        known = {"reference": self.reference, "yours": yours, "exercise": about}
        known |= {"code": yours or self.reference, **self.settings, **more}
        wanted = parameters_of(function)
        if unknown := [n for n, is_required in wanted.items() if is_required and n not in known]:
            raise TypeError(
                f"`{name}` asks for `{unknown[0]}`, and can have only {', '.join(known)}. "
                "Others come from `CONTROLS`, and with `STEPS` from training"
            )
        action = partial(function, **{each: known[each] for each in wanted if each in known})
        try:
            value, error = yours(action) if yours else (action(), None)
        except Exception as raised:
            error = raised
        if isinstance(error, NotRecordedError):
            raise error
        if error:
            raise NoPictureError(_reason(error, bool(yours))) from error
        return value

    def picture(self, **more: Any) -> dict[str, Any]:
        """Where their code gives nothing to draw, the reference's alone, and the reason."""
        drawn, problem = [], None
        for yours in dict.fromkeys([self.yours, None]):
            try:
                drawn = self.call("draw", yours, **more)
                break
            except NoPictureError as error:  # if both fail, it is not for anything of theirs
                problem = str(error)
        parts = list(drawn) if isinstance(drawn, list | tuple) else [drawn]
        caption = translated(parts.pop()) if parts and isinstance(parts[-1], str) else ""
        views = list(map(as_view, parts))
        shown = {"views": views, "caption": caption, "controls": self.controls}
        more = {"kept": self.kept, "unfinished": any(map(_is_unfinished, views))}
        return shown | more | {"problem": problem, "element": "own"}


def draw(name: str, task: Task, source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    figure = OwnFigure(name, task, source, state)
    if not hasattr(figure.module, "STEPS"):
        return figure.picture()
    training = import_module("forward_lab.figures.learning.own_training")  # few figures train
    return training.OwnTraining(figure, source, state).view()
