import numpy as np

from forward_lab.tutor import Case, Numbers, live_layers, transposed, wide_layers

numbers = Numbers(seed=10)


def small(*shape):
    return numbers.integers(*shape, scale=2)


def faint(*shape):
    return numbers.floats(*shape, scale=0.3)


def named(X, layers):
    (W1, b1, _), (W2, b2, _) = layers
    return {"W1": W1, "b1": b1, "W2": W2, "b2": b2, "X": X}


def arguments(d, h, k, m, draw=numbers.decimals, **fixed):
    return named(*live_layers(draw, m, [d, h, k], "relu softmax", "columns")) | fixed


WHOLE = arguments(3, 4, 3, 2, small)


def with_fractions_in(name):
    return WHOLE | {name: WHOLE[name] + np.linspace(0.1, 0.7, len(WHOLE[name]))[:, None]}


EXAMPLES = [
    Case(
        "Two tiny images, two classes",
        {
            "W1": [[1, -1, 0.5], [-0.5, 1, 1], [0.5, 0.5, -2], [-1, 0, 1]],
            "b1": [[0.1], [-0.2], [0.3], [0.0]],
            "W2": [[1, -1, 0.5, 1], [-0.5, 1, 1, -1]],
            "b2": [[0.2], [-0.1]],
            "X": [[1, 0], [0.2, 0.8], [0.6, 0.1]],
        },
    ),
]

TESTS = [
    Case("Every size different", arguments(2, 5, 3, 4)),
    Case("Square weights", arguments(3, 3, 3, 3)),
    Case("A single image", arguments(3, 4, 2, 1)),
    Case("A single class", arguments(3, 2, 1, 4)),
    Case("One hidden unit", arguments(2, 1, 3, 4)),
    Case("Every hidden unit off", arguments(2, 3, 3, 2, b1=[[-20.0], [-30.0], [-25.0]])),
    Case("Negative sums in the last layer", arguments(2, 3, 3, 2, b2=[[-21.0], [-20.0], [-22.5]])),
    Case("Whole numbers in", arguments(2, 3, 2, 3, small)),
    *(
        Case(f"Fractions in {name} alone", with_fractions_in(name))
        for name in ("W1", "b1", "W2", "b2", "X")
    ),
    Case(
        "Ten units, ten images", arguments(16, 10, 10, 10, lambda *s: numbers.floats(*s, scale=1))
    ),
    Case(
        "The real size: 784 pixels",
        arguments(784, 10, 10, 2, lambda *shape: numbers.floats(*shape, scale=0.5)),
    ),
    Case("As many images as pixels", arguments(3, 4, 2, 3)),
    Case("A large batch", arguments(2, 3, 2, 67)),
    Case("Large sums in the last layer", arguments(2, 3, 3, 2, b2=[[201.0], [200.0], [198.5]])),
    Case("Very negative sums", arguments(2, 3, 3, 2, b2=[[-201.0], [-200.0], [-198.5]])),
    Case(
        "Sums from tiny to huge",
        named(*wide_layers(numbers, 4, [3, 11, 11], "relu softmax", "columns")),
    ),
    Case("Over a thousand images", arguments(2, 3, 2, 1100)),
    Case("Many hidden units", arguments(2, 300, 3, 2, faint)),
    Case("Many classes", arguments(2, 3, 70, 1)),
    Case("Pixels from 0 to 255", arguments(3, 4, 3, [[0, 255, 128], [17, 3, 240]], faint)),
    Case("Transposed arrays", transposed(arguments(2, 5, 3, 4))),
]
