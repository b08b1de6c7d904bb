"""The function that a network computes: a map for two inputs, a curve for one, or one matrix."""

from typing import Any

import numpy as np

import forward
from forward_lab.figures.pass_view import MAX_SIDE, grid
from forward_lab.figures.plane import pixel_centres, shades
from forward_lab.playground.descent import with_features
from forward_lab.playground.edited import EditedCode, raw_width
from forward_lab.playground.examples import Examples, Problem, sampled
from forward_lab.playground.export import parameter_count
from forward_lab.playground.shapes import REACH
from forward_lab.playground.state import Json, State
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import Network

SIDES = (96, 48, 24, 12)  # a larger network, or one that is training, gets a coarser map
MAP_BUDGET = 3e7  # multiplications
TILE_SIDE, MAX_TILES = 24, 10
CURVE_POINTS, MAX_PIECES, MAX_POINTS = 241, 32, 2000
MIDPOINTS = {"sigmoid": 0.5, "softmax": 0.5}


def _reach(values: Array) -> Array:
    """The largest size in each column."""
    sizes = np.abs(values)
    largest = sizes.max(axis=0, initial=0, where=np.isfinite(sizes))
    return np.where(largest > 1e-12, largest, 1.0)


def box_of(examples: Examples | None, width: int) -> Array:
    """The lowest and highest value of each input in the picture. It holds every point."""
    X = examples.X if examples else np.zeros((0, width))
    if examples and examples.names:
        low, high = X.min(axis=0), X.max(axis=0)
        margin = np.where(high > low, (high - low) / 20, 1)
        return np.column_stack([low - margin, high + margin])
    reach = max(np.ceil(np.abs(X).max(initial=0)), REACH)
    return np.tile([-reach, reach], (width, 1))


def _span(examples: Examples, output: int) -> tuple[float, float]:
    """The middle of the targets' colours, and how far they reach from it."""
    values = examples.targets[:, output]
    middle = (values.min() + values.max()) / 2 if examples.names or values.min() >= 0 else 0
    return middle, float(_reach(values - middle))


def points(examples: Examples, output: int) -> Array:
    """Rows of x, y, a class or a shade, and 1 if held out. With one input, y is the target."""
    taken = sampled(len(examples.X), MAX_POINTS)
    targets = examples.targets if examples.classes else examples.targets[:, output]
    middle, reach = (0, 1) if examples.classes else _span(examples, output)
    up = examples.X[:, 1] if examples.X.shape[1] == 2 else targets
    rows = [examples.X[:, 0], up, (targets - middle) / reach, examples.held_out]
    return np.column_stack([column[taken] for column in rows])


def _tiles(network: Network, X: Array, steps: list[forward.Step], chosen: Any) -> list[Json]:
    """For each column of the diagram, its first units' values, one unit after another."""

    def tiles(values: Array, bound: float = 0) -> str:
        some = values[chosen, :MAX_TILES]
        return shades(some.T, np.maximum(_reach(some), bound)[:, None])

    columns: list[Json] = [{"values": tiles(X)}]
    for layer, (Z, A) in zip(network.layers, steps, strict=True):
        switches = layer.activation == "relu"
        middle = MIDPOINTS.get(layer.activation, 0)
        values = tiles(A - middle, 1 if layer.activation == "tanh" else middle)
        columns.append({"values": values, "sums": tiles(Z) if switches else None})
    return columns


def _colours(last: Array, activation: str, problem: Problem | None, output: int) -> Json:
    if problem and problem.examples.classes and last.shape[1] > 1:
        second, first = np.sort(last, axis=1)[:, -2:].T
        lead = first - second
        classes = shades(last.argmax(axis=1), 127)
        return {"values": shades(lead, max(float(_reach(lead)), 1)), "classes": classes}
    values = last[:, output]
    if problem and problem.examples.classes:
        middle, reach = problem.threshold, 1 - problem.threshold
        if activation != problem.activation and problem.activation == "sigmoid":
            middle, reach = 0, float(_reach(values))  # Off shows the sum, whose sign is the class
    elif problem:
        middle, reach = _span(problem.examples, output)
    else:
        middle = MIDPOINTS.get(activation, 0)
        reach = max(float(_reach(values - middle)), middle)
    return {
        "values": shades(values - middle, reach),
        "range": [middle - reach, middle, middle + reach],
    }


def picture(
    network: Network,
    state: State,
    problem: Problem | None,
    code: EditedCode,
    output: int,
    moving: bool,
) -> Json | None:
    features, last = state.features, network.layers[-1]
    width = raw_width(network, features)
    if width > 2:
        return None
    box = box_of(problem.examples if problem else None, width)
    if not problem and len(state.box or ()) == width:
        box = np.array(state.box, float)
    if width == 1:
        X = np.linspace(box[0, 0], box[0, 1], CURVE_POINTS)[:, None]
        steps = code.first_units(network, X, MAX_PIECES)
        assert last.W is not None
        adds_up = len(steps) > 1 and last.activation == "linear"
        return {
            "kind": "curve",
            "box": box,
            "ys": steps[-1].A[:, output],
            "pieces": (steps[-2].A * last.W[:MAX_PIECES, output]).T[:, ::4] if adds_up else [],
            "tiles": _tiles(network, X - box.mean(), steps, slice(None, None, 10)),
        }
    cost = parameter_count(network)
    side = next((side for side in SIDES[moving:] if cost * side**2 < MAP_BUDGET), SIDES[-1])
    raw = pixel_centres(box, side)
    steps = code.first_units(network, with_features(raw, features), MAX_TILES)
    every = max(side // TILE_SIDE, 1)
    chosen = np.arange(side**2).reshape(side, side)[every // 2 :: every, every // 2 :: every]
    inputs = with_features(raw - box.mean(axis=1), features)
    return {
        "kind": "map",
        "box": box,
        "tiles": _tiles(network, inputs, steps, chosen.ravel()),
        **_colours(steps[-1].A, last.activation, problem, output),
    }


def wiring(network: Network) -> list[Array]:
    """The weights between the units that have a tile."""
    return [layer.W[:MAX_TILES, :MAX_TILES] for layer in network.layers if layer.W is not None]


def single_layer(network: Network) -> dict[str, Any]:
    """What the layers amount to without activations. From the output back, it stays small."""
    *earlier, (W, b, *_) = network.layers
    assert W is not None and b is not None
    for layer in reversed(earlier):
        W, b = layer.W @ W, layer.b @ W + b
    return {"weights": grid(W, MAX_SIDE), "bias": grid(b[None])}
