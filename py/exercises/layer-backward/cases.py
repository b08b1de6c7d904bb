import numpy as np

from forward_lab.tutor import Case, Numbers, live_layers, transposed

numbers = Numbers(seed=15)

DIAGRAM = {
    "input": "X",
    "layers": [{"weights": "W", "sums": "Z", "activation": "relu"}],
    "gradient": "dA",
    "returns": ["dX", "dW1", "db1"],
}


def named(dA, X, W, b):
    return {"dA": dA, "X": X, "W": W, "Z": np.array(X) @ W + b}


def arguments(n, d, h, draw=numbers.decimals, shift=0.0):
    X, [(W, b, _)] = live_layers(draw, n, [d, h], "relu")
    return named(draw(n, h), X, W, b + shift)


def scaled(name, **factors):
    args = arguments(3, 2, 4, numbers.floats)
    args |= {key: args[key] * factor for key, factor in factors.items()}
    return Case(name, args, tolerance={"absolute": 0})


def probe(case, numbers):
    return arguments(len(case.args["X"]), *case.args["W"].shape, numbers.floats)


FIRST_LAYER = [[1.0, -1.0, 0.5], [0.5, 1.0, -1.0]], [0.0, 0.5, 0.2]

EXAMPLES = [
    Case("One example, three units", named([[1.0, 2.0, -1.0]], [[1.0, 2.0]], *FIRST_LAYER)),
    Case(
        "Two examples",
        named([[1.0, 2.0, -1.0], [0.5, 1.0, 2.0]], [[1.0, 2.0], [3.0, -1.0]], *FIRST_LAYER),
    ),
]

TESTS = [
    Case("Every size different", arguments(4, 3, 5)),
    Case("Square weights", arguments(3, 3, 3)),
    Case("A batch of one", arguments(1, 3, 4)),
    Case("One unit", arguments(4, 3, 1)),
    Case("One input", arguments(3, 1, 2)),
    Case("As many examples as units", arguments(4, 2, 4)),
    Case("As many examples as inputs", arguments(3, 3, 2)),
    Case("A unit that is off for every example", arguments(4, 2, 3, shift=[0, -15, 0])),
    Case("Every unit off", arguments(2, 2, 3, shift=-18)),
    Case("Every unit on", arguments(2, 2, 3, shift=18)),
    Case("A large batch", arguments(67, 5, 12, numbers.floats)),
    scaled("Sums close to zero", X=1e-15, Z=1e-15),
    scaled("Tiny gradients", dA=1e-15),
    scaled("Huge gradients", dA=1e15),
    scaled("Huge inputs, tiny weights", X=1e15, W=1e-15),
    scaled("Tiny inputs, huge weights", X=1e-15, W=1e15),
    Case("Over a thousand examples", arguments(1100, 2, 3, numbers.floats)),
    Case("Many units", arguments(2, 3, 300, numbers.floats)),
    Case("Many inputs", arguments(2, 300, 3, numbers.floats)),
    Case("Transposed arrays", transposed(arguments(4, 3, 5))),
    scaled("Huge sums", X=1e15, Z=1e15),
]
