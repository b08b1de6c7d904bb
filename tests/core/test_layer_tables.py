"""Each row of the layer tables predicts a value, and has words that can be filled in."""

import numpy as np
import pytest

from forward_lab.tutor.diagnosis.layers import guesses
from forward_lab.tutor.diagnosis.layers.guess import Spot
from forward_lab.tutor.grading.network import Layer, Network
from forward_lab.tutor.words import say

X, W1, W2, (b1, b2, _) = np.random.default_rng(0).normal(size=(4, 3, 3))
Z = X @ W1 + b1


def table(activation, index, extra=False):
    layers = [Layer(W1, b1, activation, "W1", "b1"), Layer(W2, b2, "linear", "W2", "b2")]
    spot = Spot(Network(X, layers), index, [0.1])
    return spot, [(guess, guess.make(spot)) for guess in guesses(spot, extra, lambda _: True)]


@pytest.mark.parametrize("activation", ["relu", "sigmoid", "tanh", "softmax"])
@pytest.mark.parametrize("extra", [False, True])
def test_every_row_is_a_whole_sentence(activation, extra):
    for index in range(6):
        spot, rows = table(activation, index, extra)
        for guess, _ in rows:
            assert say(guess.what, line=7, **spot.blanks | guess.blanks).startswith("Line 7 ")
            assert say(guess.why, line=7, **spot.blanks | guess.blanks).endswith(".")


@pytest.mark.parametrize(
    ("activation", "index", "value", "id"),
    [
        ("relu", 1, X @ W1.T, "weights-transposed"),
        ("relu", 1, (X + b1) @ W1, "bias-before-product"),
        ("relu", 1, X @ W2, "wrong-weights"),
        ("softmax", 3, np.exp(Z - Z.max(1)[:, None]), "softmax-not-normalised"),
        ("softmax", 3, np.exp(Z - Z.max(1)[:, None]) / Z.sum(1)[:, None], "softmax-denominator"),
        ("softmax", 3, (E := np.exp(np.minimum(Z, 0))) / E.sum(1)[:, None], "softmax-wrong-shift"),
        ("relu", 2, np.maximum(X @ W1, 0) + b1, "bias-after-activation"),
        ("relu", 3, np.maximum(Z, 0.1 * Z), "relu-leaky"),
        ("relu", 4, Z @ W2, "wrong-variable"),
        ("softmax", 3, np.exp(Z) / np.exp(Z).sum(), "softmax-whole-matrix"),
        ("softmax", 3, np.exp(Z) / np.exp(Z).sum(1), "softmax-keepdims"),
    ],
)
def test_a_mistake_is_named_by_its_value(activation, index, value, id):
    _, rows = table(activation, index)
    fitting = (g.id for g, made in rows if made.shape == value.shape and np.allclose(made, value))
    assert next(fitting) == id
