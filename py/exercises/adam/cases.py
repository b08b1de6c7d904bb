import numpy as np

from forward_lab.tutor import Case, Numbers, transposed

numbers = Numbers(seed=24)


def arguments(shape, t, learning_rate=0.1, size=1.0):
    """The means are zero before the first step, and of the gradient's size after it."""
    p, g, m, v = (numbers.floats(*shape) for _ in range(4))
    means = {"m": m * size * (t > 1), "v": (v * size) ** 2 * (t > 1) / 100}
    return {"p": p, "g": g * size, **means, "t": t, "learning_rate": learning_rate}


def scaled(name, size, t):
    return Case(name, arguments((4,), t, size=size), tolerance={"absolute": 0})


def probe(case, numbers):
    """The mean of squares cannot be negative, and the betas stay below 1."""
    sizes = {name: abs(case.args[name]).max() for name in "pgmv"}
    drawn = {name: numbers.floats(*case.args["p"].shape) * size for name, size in sizes.items()}
    return case.args | drawn | {"v": abs(drawn["v"])}


ZEROS = [0.0, 0.0]

EXAMPLES = [
    Case(
        "The first step",
        {
            "p": [1.0, 1.0],
            "g": [0.01, -100.0],
            "m": ZEROS,
            "v": ZEROS,
            "t": 1,
            "learning_rate": 0.1,
        },
    ),
]

TESTS = [
    Case("A first step for a matrix", arguments((2, 3), 1, 0.05)),
    Case("The second step", arguments((3,), 2)),
    Case("The third step", arguments((2, 2), 3, 0.3)),
    Case("Step 50", arguments((3, 2), 50, 0.01)),
    Case("Step 4,000", arguments((3,), 4000, 0.003)),
    Case("One weight", arguments((1,), 5)),
    Case("Three axes", arguments((2, 3, 4), 7)),
    Case("Other betas", arguments((3,), 4) | {"beta1": 0.6, "beta2": 0.85}),
    Case("Betas of zero", arguments((3,), 3) | {"beta1": 0.0, "beta2": 0.0}),
    Case("A large eps", arguments((3,), 6) | {"eps": 0.3}),
    Case("A gradient of zero, with speed left", arguments((3,), 9) | {"g": np.zeros(3)}),
    Case("A weight that has never had a gradient", arguments((3,), 1, size=0.0)),
    Case("A large learning rate", arguments((3,), 2, 25.0)),
    scaled("Gradients as small as eps", 1e-8, 3),
    scaled("Huge gradients", 1e9, 3),
    Case("Many weights", arguments((40, 30), 12)),
    Case("Transposed arrays", transposed(arguments((2, 3), 4))),
]
