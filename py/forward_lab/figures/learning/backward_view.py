"""A pass forwards and back as plain data for the diagram, in rows whatever the convention."""

from collections.abc import Callable
from typing import Any

import numpy as np

import backward
from forward_lab.figures.pass_view import MAX_SIDE, batch_grid, grid, pass_view
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import Network

NUDGE = 0.001
MAX_NUDGED = 100  # weights in a layer. A larger one is a heat map, with no weight to choose
DECIMALS = 12  # gradients can be tiny


def _nudged(array: Array, loss_now: Callable[[], float]) -> Array:
    """The loss with each entry in turn raised a little."""
    losses = np.empty(array.shape)
    for index, value in np.ndenumerate(array):
        array[index] = value + NUDGE
        losses[index] = loss_now()
        array[index] = value
    return losses


def _per_example(array: Array | None) -> dict[str, Any] | None:
    return None if array is None else batch_grid(array, DECIMALS)


def backward_view(
    network: Network, targets: Array | None, dA: Array | None = None, maths: Any = backward
) -> dict[str, Any]:
    """The pass starts back from the loss on `targets`, or else from a gradient `dA` handed to it.

    `maths` is `backward.py`, or the playground's edited copy.
    """
    layers = [(np.array(W), np.array(b), name) for W, b, name, *_ in network.layers]
    last = layers[-1][2]

    def forwards() -> tuple[list[Any], float, Array]:
        steps = maths.forward_pass(network.X, layers)
        if targets is not None:
            return steps, *maths.output_loss(steps[-1], last, targets)
        # Any loss with that gradient changes as this one does, under a small nudge.
        return steps, (dA * steps[-1].A).sum(), maths.through_activation(dA, steps[-1], last)

    steps, loss, dZ = forwards()
    gradients = maths.backward_pass(dZ, network.X, layers, steps)
    if targets is not None and last not in ("sigmoid", "softmax"):
        dA = maths.output_loss(steps[-1], "linear", targets)[1]
    arriving = [*(gradient.dX for gradient in gradients[1:]), dA]
    views = []
    for (W, _, name), step, gradient, each in zip(layers, steps, gradients, arriving, strict=True):
        has_slope = each is not None and name != "softmax"
        slopes = maths.through_activation(np.ones_like(step.Z), step, name) if has_slope else None
        views.append(
            {
                "dA": _per_example(each),
                "slopes": _per_example(slopes),
                "dZ": _per_example(gradient.dZ),
                "dW": grid(gradient.dW, MAX_SIDE, DECIMALS),
                "db": grid(gradient.db[None], decimals=DECIMALS),
                "nudged": _nudged(W, lambda: forwards()[1]) if W.size <= MAX_NUDGED else None,
            }
        )
    return {
        "pass": pass_view(network, steps),
        "backward": {
            "loss": loss,
            "targets": _per_example(targets),
            "nudge": NUDGE,
            "layers": views,
            "dX": _per_example(gradients[0].dX) if targets is None else None,
        },
    }
