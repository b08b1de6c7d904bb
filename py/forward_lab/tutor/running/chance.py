"""Where a run's random numbers come from."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any


def _reseed(seed: int | None) -> None:
    for name in ("random", "numpy.random"):
        if module := sys.modules.get(name):
            module.seed(seed)


@contextmanager
def chance(repeatable: bool) -> Iterator[None]:
    """Neither an earlier run's seed nor the start-up snapshot's carries over.

    A check may measure random numbers. So that the same code gets the same verdict from it, a
    `repeatable` run draws the same ones every time.
    """
    if not repeatable:
        _reseed(None)
        yield
        return
    generators: Any = import_module("numpy.random.bit_generator")
    entropy = generators.randbits  # what `default_rng()` takes its seed from
    generators.randbits = random.Random(0).getrandbits
    _reseed(1)
    try:
        yield
    finally:
        generators.randbits = entropy
        _reseed(None)
