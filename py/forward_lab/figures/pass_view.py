"""A forward pass as plain data for the diagram, in rows whatever the convention."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import forward
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import Network

MAX_SIDE = 48  # of a weight matrix or a batch
MAX_UNITS = 1024


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def _shortened(cells: Array, decimals: int) -> Array:
    """A small number keeps three digits, since it may multiply a large one."""
    sizes = np.nan_to_num(abs(cells), nan=1).clip(1e-15, 1)
    shift = 10.0 ** np.maximum(2 - np.floor(np.log10(sizes)), decimals)
    return np.round(cells * shift) / shift


def grid(array: Array, max_columns: int = MAX_UNITS, decimals: int = 4) -> dict[str, Any]:
    """A matrix with its true shape. A large one is sampled evenly, for a heat map."""
    rows, columns = array.shape
    steps = -(-rows // MAX_SIDE), -(-columns // max_columns)
    cells = array[:: steps[0], :: steps[1]]
    return {
        "shape": array.shape,
        "steps": steps,
        "cells": _shortened(cells, decimals) if cells.size > 400 else cells,
    }


def batch_grid(array: Array, decimals: int = 4) -> dict[str, Any]:
    """The first examples of a batch, with the whole batch's shape."""
    return grid(array[:MAX_SIDE], decimals=decimals) | {"shape": array.shape}


def pass_view(network: Network, steps: Sequence[forward.Step]) -> dict[str, Any]:
    """`steps` are in rows too."""
    layers = []
    for layer, (Z, A) in zip(network.layers, steps, strict=True):
        assert layer.W is not None
        layers.append(
            {
                "activation": layer.activation,
                "weightsName": layer.weights_name,
                "biasName": layer.bias_name,
                "weights": grid(layer.W, MAX_SIDE),
                "bias": None if layer.b is None else grid(layer.b[None]),
                "sums": batch_grid(Z),
                "values": batch_grid(A),
            }
        )
    return {
        "convention": network.convention,
        "inputName": network.input_name,
        "inputs": batch_grid(network.X),
        "layers": layers,
    }


def reference_steps(network: Network) -> list[forward.Step]:
    layers = [
        (W, np.zeros(W.shape[1]) if b is None else b, activation)
        for W, b, activation, *_ in network.layers
        if W is not None
    ]
    return forward.forward_pass(network.X, layers)
