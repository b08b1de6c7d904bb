"""Trains for a moment, so that the page can draw and answer in between.

Nothing depends on where those moments end: the same seed gives the same run on a slow machine.
"""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

QUICK_TO_SEND, MAX_LONGER = 20_000, 20  # a run with more numbers trains for longer at a time


class DivergedError(Exception):
    pass


@dataclass
class Loop:
    steps: int  # taken so far, in the whole run
    limit: float = math.inf  # a loss this high means that the run has diverged
    stride: int = 1  # steps between two measurements, at first
    points: int = 64  # measurements, each time that the run doubles in length
    last_loss: float | None = None  # the one that passed the limit

    def check(self, loss: float) -> None:
        """A step calls this before it takes effect, and a measurement after."""
        if not loss < self.limit:
            self.last_loss = loss
            raise DivergedError

    def run(self, steps: Iterator[object], measure: Callable[[], None], seconds: float) -> None:
        """Takes one of `steps` at least. It measures ever less often, so a curve stays short."""
        clock = time.monotonic
        deadline = clock() + seconds
        try:
            for _ in steps:
                self.steps += 1
                if not self.steps % self.stride:
                    count = self.steps // self.stride
                    if not count % (1 << (count // (2 * self.points)).bit_length()):
                        measure()
                if clock() >= deadline:
                    return
        except DivergedError:
            return


def stretched(seconds: float, numbers: int) -> float:
    """The page is handed the whole run after each moment, so that it can lose nothing."""
    return seconds * min(max(numbers / QUICK_TO_SEND, 1), MAX_LONGER)
