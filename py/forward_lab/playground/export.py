"""A network as JSON or as .npz."""

import io
import json
from dataclasses import replace
from typing import Any

import numpy as np

from forward_lab.playground.edited import EditedCode, edited_code, laid_out, sizes_of
from forward_lab.playground.editing import Draft
from forward_lab.playground.state import STOCK
from forward_lab.playground.weights.json_file import FORMAT, VERSION
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import Network
from forward_lab.tutor.words import say

SMALL = 3000  # parameters: up to here a network is written out as readable numbers
MAX_JSON = 1_000_000


def parameter_count(network: Network) -> int:
    return sum(W.size + b.size for W, b, _ in laid_out(network))


def as_numbers(network: Network) -> dict[str, Any]:
    layers = [
        {"weights": W.tolist(), "bias": b.ravel().tolist(), "activation": activation}
        for W, b, activation in laid_out(network)
    ]
    return {
        "format": FORMAT,
        "version": VERSION,
        "convention": network.convention,
        "layers": layers,
    }


def _stated(features: list[str] | None) -> dict[str, Any]:
    return {"features": features} if features else {}


def as_json(network: Network, features: list[str] | None = None) -> bytes:
    if parameter_count(network) > MAX_JSON:
        raise ValueError(
            say(
                "JSON is limited to {limit:,} parameters. Export this network as .npz.",
                limit=MAX_JSON,
            )
        )
    return json.dumps(as_numbers(network) | _stated(features)).encode()


def as_npz(network: Network, features: list[str] | None = None) -> bytes:
    arrays: dict[str, Any] = {
        "convention": network.convention,
        "activations": [layer.activation for layer in network.layers],
        **_stated(features),
    }
    for number, (W, b, _) in enumerate(laid_out(network), start=1):
        arrays |= {f"W{number}": W, f"b{number}": b}
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def check_stands_alone(network: Network, code: EditedCode, X: Array, embedded: bool) -> None:
    """Weights leave without the code, so the original forward.py has to give the same outputs.

    A file may name an added activation: it then opens only where that has been added too.
    """
    if code.text.forward == STOCK.forward:
        return
    stock, random = edited_code(STOCK), np.random.default_rng(0)
    added = [each.activation for each in network.layers if each.activation not in stock.activations]
    if added and embedded:
        raise ValueError(
            say(
                "An embed runs the original forward.py, which has no `{name}`. Use Share or the "
                "NumPy script: they carry your code.",
                name=added[0],
            )
        )
    sizes = np.repeat(10.0 ** np.arange(-3, 7), 8)[:, None]
    probes = np.vstack([X, sizes * random.normal(size=(len(sizes), sizes_of(network)[0]))])
    layers = [
        e._replace(activation="linear") if e.activation in added else e for e in network.layers
    ]
    compared = replace(network, layers=layers)
    # Each activation by itself too, as no probe may reach the part of it that was changed.
    alone = [
        Draft([(np.eye(4), np.zeros(4), name)], network.convention).network()
        for name in {layer.activation for layer in layers}
    ]
    sums = sizes * random.normal(size=(len(sizes), 4))
    for each, rows in [(compared, probes), *((each, sums) for each in alone)]:
        theirs, original = code.outputs(each, rows), stock.outputs(each, rows)
        if not np.allclose(theirs, original, rtol=1e-9, atol=1e-12, equal_nan=True):
            raise ValueError(
                say(
                    "Your edit of forward.py changes this network's outputs, and this export "
                    "holds only weights, so it would give other numbers than the page. Use the "
                    "NumPy script or Share, which carry your code, or reset forward.py and run it."
                )
            )
