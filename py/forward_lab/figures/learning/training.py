"""A figure that trains: whose code it is, the run that the page holds, and one slice of it."""

import base64
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from forward_lab.figures.state import number
from forward_lab.training import checkpoint
from forward_lab.training.advice import Signs, advice
from forward_lab.training.first_steps import Named, wrong_step
from forward_lab.training.loop import DivergedError, Loop
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.values import NoPictureError
from forward_lab.tutor.words import say, spoken

MAX_SEED = 999_999
DIVERGED = 20  # times the first loss
HELD_OUT = "held-out loss"


@dataclass
class Run:
    arrays: Any  # by name
    origin: list[Any]  # the code and the settings that cannot change in the middle of a run
    memory: dict[str, Any] = field(default_factory=dict)  # the optimiser's
    curves: dict[str, list[float]] = field(default_factory=dict)  # "at" is the position
    position: int = 0  # in the figure's own unit, such as examples
    steps: int = 0

    def record(self, **values: float) -> None:
        for name, value in values.items():
            self.curves.setdefault(name, []).append(value)


class Training(ABC):
    """One request. The page sends the run with it, so a new sandbox can carry that on."""

    default_rate: float
    length: int  # the position at which a run ends
    batch: int | None = None  # the examples in one step
    stride, points = 1, 64  # as in `Loop`

    def __init__(self, task: Task, source: str | None, state: dict[str, Any]) -> None:
        self.task, self.state, self.has_code = task, state, bool(source)
        self.side = "yours" if state.get("side") == "yours" else "reference"
        self.source = source if self.side == "yours" else None
        self.rate = float(number(state, "rate", self.default_rate, 1e-4, 1e3))
        self.seed = int(number(state, "seed", 1, 0, MAX_SEED))
        self.one_step = state.get("advance") == "step"
        self.fixed: dict[str, Any] = {"seed": self.seed}

    @abstractmethod
    def start(self) -> Any:
        """The first arrays."""

    @abstractmethod
    def step(self, run: Run) -> None:
        """Moves its arrays and its position on."""

    @abstractmethod
    def move(self, is_theirs: bool, steps: int) -> Named:
        """How far a run's first steps take each array."""

    @abstractmethod
    def measure(self, run: Run) -> dict[str, float]:
        """The "loss", and whatever else the figure draws."""

    @abstractmethod
    def picture(self, run: Run | None) -> dict[str, Any]: ...

    def seconds(self, run: Run) -> float:
        """Of a slice, which has one step at least."""
        return 0

    def signs(self, run: Run, diverged: bool) -> Signs:
        losses, held_out = run.curves["loss"], run.curves.get(HELD_OUT, ())
        fault = partial(wrong_step, self.move, self.batch) if self.source else None
        done = run.position / self.length
        return Signs(losses, self.rate, diverged, held_out=held_out, done=done, fault=fault)

    def _received(self) -> Run | None:
        """It may have been stored by another version of the exercise."""
        try:
            sent = self.state["run"]
            # Version 0.2.0 kept the arrays alone, in the order of the first ones.
            layout = sent.get("layout") or checkpoint.written((self.start(), {}))[1]
            arrays, memory = checkpoint.read(base64.b64decode(sent["parameters"]), layout)
            curves = {name: list(map(float, each)) for name, each in sent["curves"].items()}
            position = int(sent.get("position", curves["at"][-1]))
            return Run(arrays, list(sent["origin"]), memory, curves, position, sent.get("steps", 0))
        except (AttributeError, LookupError, TypeError, ValueError):
            return None

    @property
    def _origin(self) -> list[Any]:
        return [zlib.crc32(ascii(self.source).encode()), *self.fixed.values()]

    def _advance(self, run: Run) -> bool:
        """Gives whether it has diverged."""
        loop = Loop(run.steps, stride=self.stride, points=self.points)

        def measure() -> None:
            if run.curves.get("at", [None])[-1] != run.position:
                run.record(at=run.position, **self.measure(run))
                loop.limit = DIVERGED * abs(run.curves["loss"][0])
                loop.check(run.curves["loss"][-1])

        def steps() -> Iterator[None]:
            if not run.curves:
                measure()
            while run.position < self.length:
                self.step(run)
                run.steps += 1
                yield

        loop.run(steps(), measure, 0 if self.one_step else self.seconds(run))
        if self.one_step or run.position >= self.length:
            with suppress(DivergedError):
                measure()
        return loop.last_loss is not None

    def _slice(self, run: Run | None) -> tuple[Run, dict[str, Any]]:
        if self.side == "yours" and not self.source:
            raise NoPictureError(say("Press Run first, so that it has the code in the editor."))
        if not run or run.origin != self._origin or run.position >= self.length:
            run = Run(self.start(), self._origin)
        diverged = self._advance(run)
        parameters, layout = checkpoint.written((run.arrays, run.memory))
        held = {name: getattr(run, name) for name in ("origin", "curves", "position", "steps")}
        return run, held | {
            "parameters": base64.b64encode(parameters).decode(),
            "layout": layout,
            "settings": self.fixed,
            "length": self.length,
            "over": diverged or run.position >= self.length,
            "diverged": diverged,
            "trouble": " ".join(advice(self.signs(run, diverged))) or None,
            "toldWith": {"language": spoken().tag, "rate": self.rate},
        }

    def _trouble_reworded(self, run: Run) -> str | None:
        """The page keeps the advice with the run, so it outlasts a change of language."""
        sent = self.state["run"]
        with suppress(LookupError, TypeError, ValueError, NoPictureError):
            told = sent.get("toldWith", {"language": "en", "rate": self.rate})
            # Without the code that made the run, a proved fault would turn into a guess.
            if sent["trouble"] and told["language"] != spoken().tag and run.origin == self._origin:
                as_it_was = copy(self)
                as_it_was.rate = float(told["rate"])
                return " ".join(advice(as_it_was.signs(run, sent["diverged"])))
        return None

    def view(self) -> dict[str, Any]:
        view = self.fixed | {"rate": self.rate, "length": self.length}
        run = self._received()
        if self.state.get("advance"):
            try:
                run, view["run"] = self._slice(run)
            except NoPictureError as problem:
                return {"problem": str(problem)}
        elif run and (trouble := self._trouble_reworded(run)):
            view["trouble"] = trouble
        outdated = bool(run and self.source and run.origin[:1] != self._origin[:1])
        view |= {"side": self.side, "hasCode": self.has_code, "outdated": outdated}
        return view | self.picture(run)
