"""The training that an exercise's own `figure.py` describes, for any named arrays."""

import inspect
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from forward_lab.figures.learning.training import Run, Training
from forward_lab.training.first_steps import Named, moved
from forward_lab.training.loop import stretched
from forward_lab.tutor.values import count_numbers

SLICE = 0.05  # seconds


@lru_cache(maxsize=4)
def _checksum(file: Path) -> int:
    return zlib.crc32(file.read_bytes())


class OwnTraining(Training):
    points = 16

    def __init__(self, figure: Any, source: str | None, state: dict[str, Any]) -> None:
        self.figure, module = figure, figure.module
        self.default_rate, self.length = getattr(module, "RATE", 0.1), module.STEPS
        super().__init__(figure.task, source, state)
        figure.yours = figure.yours if self.source else None
        # A run goes on only with the controls that its steps depend on as they were.
        used = {n for f in (module.start, module.step) for n in inspect.signature(f).parameters}
        shaping = {name: value for name, value in figure.settings.items() if name in used}
        files = {n: _checksum(value) for n, value in shaping.items() if isinstance(value, Path)}
        self.fixed["shapedBy"] = zlib.crc32(ascii(shaping | files).encode())
        self.fixed |= {name: value for name, value in shaping.items() if name not in files}

    @property
    def _origin(self) -> list[Any]:
        return super()._origin[:3]  # the rest is kept so that a reload can set the controls again

    def start(self) -> Any:
        random = np.random.default_rng(self.seed)
        arrays = self.figure.call("start", self.figure.yours, random=random)
        self.seconds = stretched(SLICE, count_numbers(arrays))
        return arrays

    def _received(self) -> Run | None:
        run = super()._received()
        self.seconds = stretched(SLICE, count_numbers(run.arrays) if run else 0)
        return run

    def _step(self, run: Run, yours: Any) -> None:
        run.position += 1
        random = np.random.default_rng([self.seed, run.position])
        given = {"arrays": run.arrays, "memory": run.memory, "rate": self.rate, "random": random}
        moved = self.figure.call("step", yours, number=run.position, **given)
        if not yours and isinstance(moved, dict) != isinstance(run.arrays, dict):
            raise TypeError("`step` must return the next arrays alone, in the form of `start`'s")
        run.arrays = moved

    def step(self, run: Run) -> None:
        self._step(run, self.figure.yours)

    def measure(self, run: Run) -> dict[str, float]:
        found = self.figure.call("measure", self.figure.yours, arrays=run.arrays)
        if not isinstance(found, dict) or "loss" not in found:
            raise TypeError('`measure` must return a dict with a "loss" in it')
        return {name: float(value) for name, value in found.items()}

    def move(self, is_theirs: bool, steps: int) -> Named:
        run = Run(self.start(), [])
        for _ in range(steps):
            self._step(run, self.figure.yours if is_theirs else None)
        return moved(self.start(), run.arrays)

    def picture(self, run: Run | None) -> dict[str, Any]:
        is_set_aside = bool(run and run.origin[1:] != self._origin[1:])
        shown = run if run and not is_set_aside else Run(None, [])
        view = self.figure.picture(arrays=shown.arrays, curves=shown.curves)
        return (
            view | {"element": "own-training"} | ({"outdated": "settings"} if is_set_aside else {})
        )
