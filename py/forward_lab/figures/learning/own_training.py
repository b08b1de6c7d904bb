"""The training that an exercise's own `figure.py` describes, for any named arrays."""

import base64
import io
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from forward_lab.figures.learning.training import Run, Training
from forward_lab.figures.own import parameters_of
from forward_lab.training.first_steps import Named, moved, named
from forward_lab.training.loop import stretched
from forward_lab.tutor.values import count_numbers

SLICE = 0.08  # seconds


@lru_cache(maxsize=4)
def _checksum(file: Path) -> int:
    return zlib.crc32(file.read_bytes())


def _paths(setting: Any) -> list[Path]:
    listed = setting if isinstance(setting, list) else [setting]
    return [each for each in listed if isinstance(each, Path)]


class OwnTraining(Training):
    points = 16

    def __init__(self, figure: Any, source: str | None, state: dict[str, Any]) -> None:
        self.figure, module = figure, figure.module
        self.default_rate, self.length = getattr(module, "RATE", 0.1), module.STEPS
        self.stride = getattr(module, "EVERY", 1)
        super().__init__(figure.task, source, state)
        figure.yours = figure.yours if self.source else None
        # A run goes on only with the controls that its steps depend on as they were.
        used = {n for f in (module.start, module.step) for n in parameters_of(f)}
        shaping = {name: value for name, value in figure.settings.items() if name in used}
        files = {
            n: list(map(_checksum, paths)) for n, each in shaping.items() if (paths := _paths(each))
        }
        self.fixed["shapedBy"] = zlib.crc32(ascii(shaping | files).encode())
        self.fixed |= shaping | {name: list(map(str, _paths(shaping[name]))) for name in files}

    @property
    def _origin(self) -> list[Any]:
        return super()._origin[:3]  # the rest is kept so that a reload can set the controls again

    def start(self) -> Any:
        random = np.random.default_rng(self.seed)
        return self.figure.call("start", self.figure.yours, random=random)

    def seconds(self, run: Run) -> float:
        return stretched(SLICE, count_numbers([run.arrays, run.memory]))

    def _step(self, run: Run, yours: Any) -> None:
        run.position += 1
        random = np.random.default_rng([self.seed, run.position])
        given = {"arrays": run.arrays, "memory": run.memory, "rate": self.rate, "random": random}
        moved = self.figure.call("step", yours, number=run.position, **given)
        if not yours and isinstance(moved, dict) != isinstance(run.arrays, dict):
            raise TypeError(
                "its `step` must return the next arrays alone, in the form of `start`'s"
            )
        run.arrays = moved

    def step(self, run: Run) -> None:
        self._step(run, self.figure.yours)

    def measure(self, run: Run) -> dict[str, float]:
        found = self.figure.call("measure", self.figure.yours, arrays=run.arrays)
        if not isinstance(found, dict) or "loss" not in found:
            raise TypeError('its `measure` must return a dict with a "loss" in it')
        return {name: float(value) for name, value in found.items()}

    def move(self, is_theirs: bool, steps: int) -> Named:
        run = Run(self.start(), [])
        for _ in range(steps):
            self._step(run, self.figure.yours if is_theirs else None)
        return moved(self.start(), run.arrays)

    def picture(self, run: Run | None) -> dict[str, Any]:
        if run and self.state.get("download"):
            np.savez(file := io.BytesIO(), allow_pickle=False, **named(run.arrays))
            return {"file": base64.b64encode(file.getvalue()).decode()}
        is_set_aside = bool(run and run.origin[1:] != self._origin[1:])
        shown = run if run and not is_set_aside else Run(None, [])
        view = self.figure.picture(arrays=shown.arrays, curves=shown.curves)
        return (
            view | {"element": "own-training"} | ({"outdated": "settings"} if is_set_aside else {})
        )
