import numpy as np

from forward_lab.tutor import Case, Numbers, live_layers, transposed, wide_layers

numbers = Numbers(seed=5)


def faint(*shape):
    return numbers.floats(*shape, scale=0.3)


def named(X, layers):
    (W1, b1, _), (W2, b2, _) = layers
    return {"X": X, "W1": W1, "b1": b1, "W2": W2, "b2": b2}


def arguments(n, d, h, c, draw=numbers.decimals, **fixed):
    return named(*live_layers(draw, n, [d, h, c], "relu softmax")) | fixed


WHOLE = arguments(2, 3, 4, 3, lambda *shape: numbers.integers(*shape, scale=2))


def with_fractions_in(name):
    return WHOLE | {name: WHOLE[name] + np.linspace(0.1, 0.7, WHOLE[name].shape[-1])}


def identity(X, sign=1):
    """A network whose logits are its (non-negative) inputs, or their negatives."""
    size = len(X[0])
    zeros = np.zeros(size)
    return {"X": X, "W1": np.eye(size), "b1": zeros, "W2": sign * np.eye(size), "b2": zeros.copy()}


EXAMPLES = [
    Case(
        "Two examples, two classes",
        {
            "X": [[1.0, 0.0], [0.0, 1.0]],
            "W1": [[2.0, -1.0], [-1.0, 2.0]],
            "b1": [0.5, 0.5],
            "W2": [[1.0, -1.0], [-1.0, 1.0]],
            "b2": [0.0, 0.1],
        },
    ),
    Case("Identity weights", identity([[1.0, 2.0]])),
    Case("Every hidden unit off", identity([[-1.0, -1.0]])),
]

TESTS = [
    Case("Every size different", arguments(4, 2, 5, 3)),
    Case("Square weights", arguments(3, 3, 3, 3)),
    Case("A batch of one", arguments(1, 3, 4, 3)),
    Case("One input, one hidden unit", arguments(3, 1, 1, 2)),
    Case("Only the biases speak", arguments(2, 2, 3, 3, b1=[-20.0, -30.0, -25.0])),
    Case("Negative logits", arguments(2, 2, 3, 3, b2=[-21.0, -20.0, -22.5])),
    Case("Whole numbers in", arguments(3, 2, 3, 2, lambda *s: numbers.integers(*s, scale=2))),
    *(
        Case(f"Fractions in {name} alone", with_fractions_in(name))
        for name in ("X", "W1", "b1", "W2", "b2")
    ),
    Case("Plain lists as input", arguments(3, 2, 4, 2), lists=True),
    Case("Large logits", identity([[1000.0, 1001.0]])),
    Case("Rows far apart", identity([[1.0, 2.0], [900.0, 903.0]])),
    Case("Very negative logits", identity([[1000.0, 1001.0], [1.0, 3.0]], sign=-1)),
    Case("Logits up to a million", identity([[0.0, 1e6, 1e6 - 1], [1e6, 2.0, 1e6 - 2]])),
    Case("A larger network", arguments(9, 7, 12, 5, lambda *s: numbers.floats(*s, scale=1))),
    Case("As many examples as inputs", arguments(3, 3, 4, 2)),
    Case("A large batch", arguments(67, 2, 3, 2)),
    Case("Logits down to minus a million", identity([[1e6, 1e6 - 2], [0.5, 1e6]], sign=-1)),
    Case("Sums from tiny to huge", named(*wide_layers(numbers, 4, [3, 11, 11], "relu softmax"))),
    Case("The most examples", arguments(256, 2, 3, 2)),
    Case("The most hidden units", arguments(2, 2, 128, 3, faint)),
    Case("The most inputs and classes", arguments(2, 128, 3, 32, faint)),
    Case("Pixels from 0 to 255", arguments([[0, 255, 128], [17, 3, 240]], 3, 4, 3, faint)),
    Case("Transposed arrays", transposed(arguments(4, 2, 5, 3))),
]
