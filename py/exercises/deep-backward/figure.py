"""The size of the weights' gradient down ten layers, for sigmoid beside ReLU."""

import numpy as np

import backward
import forward
from forward_lab.tutor import Numbers
from forward_lab.tutor.views import Axis, Line, NoPictureError, Slider, agree, lines, shaped
from forward_lab.tutor.words import say

CONTROLS = {"scale": Slider("Scale of the weights", 0.25, 4, value=1, step=0.25)}
DEPTH, WIDTH, EXAMPLES = 10, 24, 8
LAYERS = range(1, DEPTH + 1)

numbers = Numbers(1)
X = numbers.floats(WIDTH, EXAMPLES)
WEIGHTS = numbers.floats(DEPTH, WIDTH, WIDTH, scale=1) * np.sqrt(6 / WIDTH)  # as wide as He's
LAST_GRADIENT = numbers.floats(WIDTH, EXAMPLES) / EXAMPLES


def sizes(gradients):
    return np.abs(gradients).mean(axis=(1, 2))


def their_gradients(function, layers, steps):
    inputs = [X, *(step.A for step in steps[:-1])]
    caches = [(A, W, b, step.Z) for A, (W, b, _), step in zip(inputs, layers, steps, strict=True)]
    found = function(LAST_GRADIENT, caches, [activation for *_, activation in layers])
    if missing := [n for n in LAYERS if not isinstance(found, dict) or f"dW{n}" not in found]:
        raise NoPictureError(
            say("Your result is not a dict with {key} in it.", key=f"dW{missing[-1]}")
        )
    return np.array([shaped(found[f"dW{n}"], (WIDTH, WIDTH)) for n in LAYERS])


def series(function, activation, title, scale):
    """The plot, and how large layer 1's gradient is beside the last layer's."""
    layers = [(W * scale, np.zeros((WIDTH, 1)), activation) for W in WEIGHTS]
    steps = forward.forward_pass(X, layers, "columns")
    dZ = backward.through_activation(LAST_GRADIENT, steps[-1], activation, "columns")
    wanted = np.array([g.dW for g in backward.backward_pass(dZ, X, layers, steps, "columns")])
    found = their_gradients(function, layers, steps) if function else wanted
    reach = np.abs(wanted).max(axis=(1, 2), keepdims=True)  # a vanished gradient can be wrong too
    wrong = np.flatnonzero(~agree(1 + found / reach, 1 + wanted / reach).all(axis=(1, 2)))
    plot = lines(
        *[Line(LAYERS, sizes(wanted), role="reference")] * bool(function),
        Line(LAYERS, sizes(found), role="wrong" if wrong.size else "yours"),
        title=title,
        x=Axis(say("layer"), low=1, high=DEPTH, ticks=[1, 4, 7, 10]),
        y=Axis(low=1e-10, high=1e6, log=True),
        right=not wrong.size if function else None,
        note=say("Yours first differs at {key}.", key=f"dW{wrong[-1] + 1}") if wrong.size else "",
    )
    return plot, sizes(wanted)[0] / sizes(wanted)[-1]


def draw(yours, exercise, scale):
    function = yours and getattr(yours, exercise.function)
    relu, relu_share = series(function, "relu", "Size of dW: ReLU", scale)
    sigmoid, share = series(function, "sigmoid", "Size of dW: sigmoid", scale)
    caption = (
        "The gradient travels from right to left. Layer 1's is {relu:.2g} times layer 10's with "
        "ReLU, and {sigmoid:.2g} times with a sigmoid, whose slope is never above 0.25."
    )
    return [[relu, sigmoid], say(caption, relu=relu_share, sigmoid=share)]
