from forward_lab.tutor import Case, Numbers, live_layers, transposed, wide_layers

numbers = Numbers(seed=3)


def named(X, layers):
    (W1, b1, _), (W2, b2, _) = layers
    return {"X": X, "W1": W1, "b1": b1, "W2": W2, "b2": b2}


def arguments(n, d, h, k, draw=numbers.decimals, **fixed):
    return named(*live_layers(draw, n, [d, h, k], "relu linear")) | fixed


WHOLE = arguments(2, 3, 4, 2, numbers.integers)

EXAMPLES = [
    Case(
        "One example, one output",
        {
            "X": [[1.0, 2.0]],
            "W1": [[1, -1, 0.5], [0.5, 1, -1]],
            "b1": [0, 0.5, 0.2],
            "W2": [[1.0], [2.0], [-1.0]],
            "b2": [0.1],
        },
    ),
    Case(
        "Three examples, two outputs",
        {
            "X": [[1.0, 0.0], [0.0, 1.0], [-1.0, -1.0]],
            "W1": [[2.0, -1.0], [1.0, 3.0]],
            "b1": [0.0, 0.0],
            "W2": [[1.0, 0.0], [0.0, 1.0]],
            "b2": [0.5, -0.5],
        },
    ),
]

TESTS = [
    Case("Every size different", arguments(4, 3, 5, 2)),
    Case("Square weights", arguments(3, 3, 3, 3)),
    Case("A batch of one", arguments(1, 3, 4, 2)),
    Case("A single output stays a column", arguments(3, 2, 4, 1)),
    Case("One input, one hidden unit", arguments(3, 1, 1, 2)),
    Case("Every hidden unit off", arguments(2, 2, 3, 2, b1=[-20.0, -30.0, -25.0])),
    Case("Negative outputs stay negative", arguments(2, 2, 3, 2, b2=[-40.0, -55.5])),
    Case("Negative inputs", arguments([[-1.0, -2.5, -0.5], [-3.0, -0.2, -1.0]], 3, 2, 2)),
    Case("Whole numbers in, floats out", arguments(2, 2, 3, 2, numbers.integers)),
    *(
        Case(f"Fractions in {name} alone", WHOLE | {name: WHOLE[name] + 0.25})
        for name in ("X", "W1", "b1", "W2", "b2")
    ),
    Case("Plain lists as input", arguments(3, 2, 4, 2), lists=True),
    Case("Lists of whole numbers", arguments(2, 2, 2, 2, numbers.integers), lists=True),
    Case("Large and tiny values", arguments([[3e3, -2e3], [1e-5, 2e-5]], 2, 3, 2)),
    Case("A larger network", arguments(9, 7, 12, 5, numbers.floats)),
    Case("As many examples as inputs", transposed(arguments(3, 3, 4, 2))),
    Case("A large batch", arguments(1100, 2, 3, 2)),
    Case("Sums from tiny to huge", named(*wide_layers(numbers, 4, [3, 11, 11], "relu linear"))),
    Case("Many hidden units", arguments(2, 2, 300, 2)),
    Case("Many inputs and outputs", arguments([[*range(150)] * 2], 300, 3, 300)),
]
