"""The first output over the first two inputs, with the hidden activations on and off."""

from typing import Any

import numpy as np

from forward_lab.figures.network import shown_case
from forward_lab.figures.pass_view import reference_steps
from forward_lab.tutor.grading.network import Network
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.words import say

REACH, POINTS = 3, 19


def draw(task: Task, _source: str | None, _state: dict[str, Any]) -> dict[str, Any]:
    _, network = shown_case(task, {})
    if network.X.shape[1] != 2:
        raise ValueError(say("The surface figure needs a first example with two inputs."))
    axis = np.linspace(-REACH, REACH, POINTS)
    X = np.stack(np.meshgrid(axis, axis, indexing="ij"), axis=-1).reshape(-1, 2)
    flat = [layer._replace(activation="linear") for layer in network.layers]
    return {
        name: reference_steps(Network(X, layers))[-1].A[:, 0].reshape(POINTS, POINTS).round(2)
        for name, layers in {"bent": network.layers, "flat": flat}.items()
    }
