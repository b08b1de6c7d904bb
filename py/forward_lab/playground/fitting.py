"""Whether weights suit the data's scale. Those for points within ±3 learn nothing from prices."""

import numpy as np

from forward_lab.playground.descent import Layers, unflattened
from forward_lab.playground.edited import EditedCode, laid_out
from forward_lab.playground.examples import Problem
from forward_lab.playground.scores import sample_size
from forward_lab.playground.state import Json, taken_up
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import Network
from forward_lab.tutor.words import say

# The size of a unit's weights. On standardised rows, those from the seed have about 1.
FOR_A_TABLE = (0.05, 5)
FOR_POINTS = (0.003, 300)  # a network that is made by hand for these may have steep steps
FAR_TOO_LARGE = 30


def _size(*arrays: Array, units: int) -> float:
    return float(np.sqrt(sum(np.square(array).sum() for array in arrays) / units))


def _largest(layers: Layers) -> float:
    """Of the two layers that a change of scale reaches."""
    return max(_size(W, b, units=b.size) for W, b, _ in (layers[0], layers[-1]))


def _has_learnt(network: Network, problem: Problem, code: EditedCode) -> bool:
    X, Y = problem.train.sample(sample_size(network))
    return bool(len(X) and np.square(code.outputs(network, X) - Y).mean() < Y.var(0).mean() / 2)


def suits(network: Network, problem: Problem, code: EditedCode) -> bool:
    """Training can start from these weights, or they already predict the data."""
    network = problem.standardised(network)
    layers = laid_out(network)
    (W, b, _), (least, most) = layers[0], FOR_A_TABLE if problem.scale else FOR_POINTS
    heeds_inputs = _size(W, units=b.size) / max(_size(b, units=b.size), 1)
    in_scale = not 0 < heeds_inputs < least and _largest(layers) < most
    bounded = problem.scale and not problem.examples.classes and problem.activation != "linear"
    return (in_scale and not bounded) or _has_learnt(network, problem, code)


def oversized(record: Json | None, network: Network, problem: Problem) -> str | None:
    """A cause of trouble that no usual learning rate mends."""
    if not record or not problem.scale:
        return None
    if _largest(unflattened(taken_up(record["start"]), laid_out(network))) < FAR_TOO_LARGE:
        return None
    return say(
        "The weights that this run began with are far too large for the values in this table. "
        "Press Re-initialise, under More settings, for weights that suit them."
    )
