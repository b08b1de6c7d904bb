"""One step of a GPT's training, by the course's own functions."""

from itertools import accumulate, pairwise
from typing import Any

import numpy as np

import tensor
from forward_lab.figures.language.weights import Parameters
from forward_lab.tutor.grading.case import Array

RULES = ("unbroadcast", "matmul_backward", "lookup_backward")
WARM_UP = 30  # steps


def share_of_rate(number: int, steps: int) -> float:
    """It rises while Adam's means settle, and then falls to nothing, most quickly at first."""
    done = (number - 1) / steps
    return min(number / WARM_UP, 1) * (1 - done) / (1 + 3 * done)


def _in_a_row(tree: Any) -> Array:
    return np.concatenate([array.ravel() for array in tensor.leaves(tree)])


def _laid_out(row: Array, like: Parameters) -> Parameters:
    spans = pairwise(accumulate((array.size for array in tensor.leaves(like)), initial=0))
    return tensor.mapped(lambda array: row[slice(*next(spans))].reshape(array.shape), like)


def loss_and_gradient(
    code: Any, parameters: Parameters, batch: Any, heads: int
) -> tuple[float, Array]:
    with tensor.replaced(vars(tensor), {name: getattr(code, name) for name in RULES}):
        loss, slopes = tensor.gradients(lambda p: code.gpt_loss(p, *batch, heads), parameters)
    return loss, _in_a_row(slopes)


def descend(
    code: Any, parameters: Parameters, slope: Array, memory: dict[str, Any], t: int, rate: float
) -> Parameters:
    """Adam treats each weight alone, so one call does for them all."""
    p = _in_a_row(parameters)
    m, v = (memory.get(name, np.zeros_like(p)) for name in "mv")
    moved = (np.asarray(each, p.dtype) for each in code.adam_step(p, slope, m, v, t, rate))
    p, memory["m"], memory["v"] = moved
    return _laid_out(p, parameters)
