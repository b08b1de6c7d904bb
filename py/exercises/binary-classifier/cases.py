from forward_lab.tutor import Case, Numbers, live_layers, transposed, wide_layers

numbers = Numbers(seed=4)


def small(*shape):
    return numbers.integers(*shape, scale=2)


def faint(*shape):
    return numbers.floats(*shape, scale=0.3)


def named(X, layers):
    (W1, b1, _), (W2, b2, _) = layers
    return {"X": X, "W1": W1, "b1": b1[None], "W2": W2, "b2": b2[None]}


def arguments(n, d, h, k, draw=numbers.decimals, **fixed):
    return named(*live_layers(draw, n, [d, h, k], "relu sigmoid")) | fixed


WHOLE = arguments(2, 3, 4, 1, small)

EXAMPLES = [
    Case(
        "One example, one probability",
        {
            "X": [[0.8, 0.2]],
            "W1": [[0.5, -0.2, 0.8], [-0.3, 0.7, -0.1]],
            "b1": [[0.1, -0.4, 0.2]],
            "W2": [[0.6], [-0.4], [0.9]],
            "b2": [[-0.1]],
        },
    ),
]

TESTS = [
    Case("A batch of four", arguments(4, 2, 3, 1)),
    Case("Square weights", arguments(3, 3, 3, 3)),
    Case("Two separate yes-or-no outputs", arguments(4, 3, 5, 2)),
    Case("One hidden unit", arguments(3, 2, 1, 1)),
    Case("Every hidden unit off", arguments(2, 2, 3, 1, b1=[[-20.0, -30.0, -25.0]])),
    Case("A confident no", arguments(2, 2, 3, 1, b2=[[-12.0]])),
    Case("Negative inputs", arguments([[-1.0, -2.5, -0.5], [-3.0, -0.2, -1.0]], 3, 2, 1)),
    Case("Whole numbers in", arguments(3, 2, 3, 1, small)),
    *(
        Case(f"Fractions in {name} alone", WHOLE | {name: WHOLE[name] + 0.25})
        for name in ("X", "W1", "b1", "W2", "b2")
    ),
    Case("A larger network", arguments(9, 7, 12, 1, lambda *s: numbers.floats(*s, scale=1))),
    Case("As many examples as inputs", arguments(3, 3, 4, 1)),
    Case("A large batch", arguments(67, 2, 3, 1)),
    Case("Sums from tiny to huge", named(*wide_layers(numbers, 4, [3, 11, 11], "relu sigmoid"))),
    Case("Over a thousand examples", arguments(1100, 2, 3, 1)),
    Case("Many hidden units", arguments(2, 2, 300, 1, faint)),
    Case("Many inputs and outputs", arguments(2, 300, 3, 300, faint)),
    Case("Pixels from 0 to 255", arguments([[0, 255, 128], [17, 3, 240]], 3, 4, 1, faint)),
    Case("Transposed arrays", transposed(arguments(4, 3, 5, 2))),
]
