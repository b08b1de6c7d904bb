"""The training that an exercise's own `figure.py` describes, for any named arrays."""

import inspect
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from forward_lab.figures.learning.training import Run, Training
from forward_lab.training.loop import stretched
from forward_lab.tutor.values import count_numbers

SLICE = 0.05  # seconds


class OwnTraining(Training):
    points = 16

    def __init__(self, figure: Any, source: str | None, state: dict[str, Any]) -> None:
        self.figure, module = figure, figure.module
        self.default_rate, self.length = getattr(module, "RATE", 0.1), module.STEPS
        super().__init__(figure.task, source, state)
        figure.yours = figure.yours if self.source else None
        # A run cannot go on once a control has changed that its steps depend on.
        used = {
            name for f in (module.start, module.step) for name in inspect.signature(f).parameters
        }
        shaping = {name: value for name, value in figure.settings.items() if name in used}
        self.shaping = list(shaping)
        self.fixed["shapedBy"] = zlib.crc32(ascii(shaping).encode())
        self.fixed |= {
            name: value for name, value in shaping.items() if not isinstance(value, Path)
        }

    @property
    def _origin(self) -> list[Any]:
        return super()._origin[:3]  # the rest is kept so that a reload can set the controls again

    def start(self) -> Any:
        arrays = self.figure.call(self.figure.module.start, random=np.random.default_rng(self.seed))
        self.seconds = stretched(SLICE, count_numbers(arrays))
        return arrays

    def _received(self) -> Run | None:
        run = super()._received()
        self.seconds = stretched(SLICE, count_numbers(run.arrays) if run else 0)
        return run

    def step(self, run: Run) -> None:
        run.position += 1
        random = np.random.default_rng([self.seed, run.position])
        given = {"arrays": run.arrays, "memory": run.memory, "rate": self.rate, "random": random}
        run.arrays = self.figure.call(self.figure.module.step, number=run.position, **given)

    def measure(self, run: Run) -> dict[str, float]:
        found = self.figure.call(self.figure.module.measure, arrays=run.arrays)
        return {name: float(value) for name, value in found.items()}

    def picture(self, run: Run | None) -> dict[str, Any]:
        given = (
            {"arrays": run.arrays, "curves": run.curves} if run else {"arrays": None, "curves": {}}
        )
        return {**self.figure.picture(**given), "element": "own-training", "shaping": self.shaping}
