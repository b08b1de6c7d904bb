"""How widely the activations spread down ten layers, for each scale of starting weights."""

from functools import lru_cache

import numpy as np

import forward
from forward_lab.tutor.views import Axis, Choice, Line, lines, shaped
from forward_lab.tutor.words import listed, say, say_count, wording

WIDTHS = {n: say_count(n, "{count} unit", "{count} units") for n in (25, 100, 200)}
METHODS = {name: say("Yours with “{method}”", method=name) for name in ("he", "xavier")}
CONTROLS = {
    "activation": Choice(wording("Activation"), {"relu": "ReLU", "tanh": "tanh"}),
    "width": Choice("Units in each layer", WIDTHS, value=100),
    "method": Choice("Your method", METHODS),
}
DEPTH, EXAMPLES = 10, 32


def spreads(weights, activation):
    width = len(weights[0])
    X = np.random.default_rng(0).normal(size=(width, EXAMPLES))
    layers = [(W, np.zeros((width, 1)), activation) for W in weights]
    return [X.std(), *(step.A.std() for step in forward.forward_pass(X, layers, "columns"))]


@lru_cache(maxsize=8)
def references(width, activation):
    random = np.random.default_rng(1)
    draws = {
        say("too large"): lambda: random.normal(0, 1, (width, width)),
        "He": lambda: forward.init_weights(width, width, "he", random),
        "Xavier": lambda: forward.init_weights(width, width, "xavier", random),
        say("too small"): lambda: random.normal(0, 0.01, (width, width)),
    }
    return {name: spreads([f() for _ in range(DEPTH)], activation) for name, f in draws.items()}


def draw(yours, exercise, activation, width, method):
    layers = range(DEPTH + 1)
    drawn = [Line(layers, each, name) for name, each in references(width, activation).items()]
    if yours:
        found = getattr(yours, exercise.function)([width] * (DEPTH + 1), method)
        weights = [shaped(found.get(f"W{n}"), (width, width)) for n in layers[1:]]
        drawn.append(Line(layers, spreads(weights, activation), say("yours"), role="yours"))
    plot = lines(
        *drawn,
        title="Standard deviation of the activations, layer by layer",
        x=Axis(ticks=layers, names=[say("input"), *layers[1:]]),
        y=Axis(low=1e-12, high=1e10, log=True),
    )
    last = listed([f"{each.name} {each.ys[-1]:.2g}" for each in drawn], "{}")
    return [plot, say("After ten layers: {spreads}.", spreads=last)]
