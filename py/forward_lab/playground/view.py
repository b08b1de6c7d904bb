"""What the page draws of a state. Off is applied here, and nowhere else."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

import forward
from forward_lab.figures.digits import reading
from forward_lab.figures.pass_view import pass_view
from forward_lab.figures.state import number
from forward_lab.playground import function, slopes
from forward_lab.playground.descent import with_features
from forward_lab.playground.edited import BrokenEditError, EditedCode, raw_width
from forward_lab.playground.examples import Problem
from forward_lab.playground.health import health
from forward_lab.playground.numerals import shown_name
from forward_lab.playground.scores import scores
from forward_lab.playground.state import STOCK, Json, State
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import Network
from forward_lab.tutor.words import translated

LABELS = str.maketrans({"1": "₁", "2": "₂", "*": None, "(": " ", ")": None})


def _digit_shown(state: State, problem: Problem | None, look: Json) -> int | None:
    if not problem or state.data.source != "digits":
        return None
    return int(number(look, "example", 0, 0, len(problem.examples.X) - 1))


def point_of(state: State, network: Network, problem: Problem | None, look: Json) -> Array:
    """The one row of raw inputs that the diagram follows."""
    if problem and (at := _digit_shown(state, problem, look)) is not None:
        return problem.examples.X[at : at + 1]
    width = raw_width(network, state.features)
    X = np.zeros((1, width))
    X[0, :8] = 1
    if state.inputs:  # they may be from before the first layer changed
        X[0] = (state.inputs[0] + [0] * width)[:width]
    return X


def input_names(state: State, problem: Problem | None) -> list[str] | None:
    if problem and problem.examples.names:
        return [*map(shown_name, problem.examples.names[:-1])]
    return state.features and [
        name.replace("^2", "²").translate(LABELS).replace(" ₂", " 2") for name in state.features
    ]


def _peek(network: Network, pick: Any) -> Any:
    """One weight or bias. The view of a large layer holds only a sample of them."""
    with suppress(TypeError, KeyError, IndexError):
        W, b, *_ = network.layers[pick["layer"]]
        return W[pick["from"], pick["unit"]] if "from" in pick else b[pick["unit"]]
    return None


def _odd_sums(network: Network, steps: list[forward.Step]) -> bool:
    """An edited `dense` can give sums that are not what the diagram's captions spell out."""
    inputs = [network.X, *(step.A for step in steps)]
    return not all(
        np.allclose(step.Z, X @ layer.W + layer.b, equal_nan=True)
        for X, layer, step in zip(inputs, network.layers, steps, strict=False)
    )


def _data(problem: Problem, output: int) -> Json:
    examples = problem.examples
    classes, names = examples.classes, examples.names
    return {
        "classes": [*map(translated, classes)] if classes and not names else classes,
        "names": names and [*map(shown_name, names)],
        "rows": len(examples.X),
        "scale": problem.scale,
        "points": function.points(examples, output) if examples.X.shape[1] <= 2 else [],
    }


def view_of(
    state: State, network: Network, problem: Problem | None, code: EditedCode, look: Json
) -> Json:
    """`look["redraw"]` says what is out of date: the `inputs`, the `network` too, or `all`."""
    point, at = point_of(state, network, problem, look), _digit_shown(state, problem, look)
    label = int(problem.examples.targets[at]) if problem and at is not None else None
    activations = [e.activation for e in network.layers]
    shown = network = replace(network, X=with_features(point, state.features))
    steps = code.steps(network, network.X)  # even when Off: code that cannot run it is not accepted
    if look.get("linear"):
        shown = replace(network, layers=[e._replace(activation="linear") for e in network.layers])
        steps = code.steps(shown, shown.X)
    view = {
        "pass": pass_view(shown, steps) | {"inputNames": input_names(state, problem)},
        "example": None if label is None else reading(point[0], label, steps[-1].A[0]),
        "point": point[0, :2],
        "oddSums": state.code.forward != STOCK.forward and _odd_sums(shown, steps),
        "peek": _peek(network, look.get("peek")),
        "printed": code.printed + code.output.text(),
    }
    redraw = look.get("redraw", "all")
    if redraw == "inputs":
        return view
    output = int(number(look, "output", 0, 0, steps[-1].A.shape[1] - 1))
    moving = bool(look.get("moving"))
    view |= {
        "picture": function.picture(shown, state, problem, code, output, moving),
        "wiring": function.wiring(problem.standardised(network) if problem else network),
        "single": function.single_layer(shown) if look.get("linear") else None,
        "output": output,
        "scores": None,
        "health": None,
    }
    if problem and len(problem.train.X):
        with suppress(BrokenEditError):  # `faults` says what is wrong with the backward pass
            standardised = problem.standardised(network)
            view["scores"] = scores(standardised, problem, code, bool(look.get("thorough")))
            view["health"] = state.run and health(standardised, problem, code, state.run)
    if redraw == "all":
        view |= {
            "activations": activations,
            "known": code.activations,
            "optimisers": list(map(str, code.optimisers)),
            "faults": slopes.faults(activations, network.convention, code),
            "data": problem and _data(problem, output),
        }
    return view
