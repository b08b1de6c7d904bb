"""The `parameters` that the `gpt` exercise takes: new ones, and ones from a file."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from forward_lab.tutor.grading.case import Array

Parameters = dict[str, Any]


def shapes(vocabulary: int, context: int, d: int, blocks: int) -> dict[str, tuple[int, ...]]:
    """Of every array, by its path."""
    layers = {"_qkv": (d, 3 * d), "_out": (d, d), "1": (d, 4 * d), "2": (4 * d, d)}
    block: dict[str, tuple[int, ...]] = dict.fromkeys(("gain1", "shift1", "gain2", "shift2"), (d,))
    for name, shape in layers.items():
        block |= {f"W{name}": shape, f"b{name}": shape[1:]}
    inner = {f"blocks.{n}.{name}": shape for n in range(blocks) for name, shape in block.items()}
    ends = {"gain": (d,), "shift": (d,)}
    return {"tokens": (vocabulary, d), "positions": (context, d), **inner, **ends}


def nested(arrays: Mapping[str, Array]) -> Parameters:
    """From arrays by their paths."""
    parameters: Parameters = {}
    blocks: dict[int, Parameters] = {}
    for path, array in arrays.items():
        *within, name = path.split(".")
        (blocks.setdefault(int(within[1]), {}) if within else parameters)[name] = array
    return parameters | {"blocks": [blocks[n] for n in sorted(blocks)]}


def new_parameters(vocabulary: int, context: int, d: int, blocks: int, random: Any) -> Parameters:
    """The branches and the last gain start small, so that at first it guesses about evenly."""

    def drawn(name: str, shape: tuple[int, ...]) -> Array:
        if len(shape) == 1:
            return np.full(shape, {"gain1": 1, "gain2": 1, "gain": 0.2}.get(name, 0), np.float32)
        spread = shape[0] ** -0.5 / (4 if name in ("W_out", "W2") else 1)
        spread = d**-0.5 if name in ("tokens", "positions") else spread
        return random.normal(0, spread, shape).astype(np.float32)

    sizes = shapes(vocabulary, context, d, blocks)
    return nested({path: drawn(path.rpartition(".")[2], shape) for path, shape in sizes.items()})
