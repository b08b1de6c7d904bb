import numpy as np

import forward
from forward_lab.tutor import Case, Numbers, live_layers, transposed

numbers = Numbers(seed=17)


def named(dA, X, layers):
    steps = forward.forward_pass(X, layers, "columns")
    inputs = [X, *(step.A for step in steps)]
    caches = [(inputs[n], W, b, steps[n].Z) for n, (W, b, _) in enumerate(layers)]
    return {"dA": dA, "caches": caches, "activations": [name for _, _, name in layers]}


def arguments(sizes, activations, m=4, draw=numbers.decimals):
    return named(draw(sizes[-1], m), *live_layers(draw, m, sizes, activations, "columns"))


def small(*shape):
    return numbers.floats(*shape, scale=1)


def with_first_bias(activations, b1):
    X, [(W, _, name), last] = live_layers(small, 4, [2, len(b1), 2], activations, "columns")
    layers = [(W, np.array(b1)[:, None], name), (last[0] / 2, *last[1:])]
    return named(small(2, 4), X, layers)


def scaled(name, dA=1.0, X=1.0, first=1.0):
    """The next weights undo the size of `X` and of the first sums."""
    inputs, layers = live_layers(small, 4, [2, 5, 3, 2], "relu tanh sigmoid", "columns")
    (W1, b1, _), (W2, b2, _), last = layers
    layers = [(W1 * first / X, b1 * first, "relu"), (W2 / first, b2, "tanh"), last]
    return Case(name, named(small(2, 4) * dA, inputs * X, layers), tolerance={"absolute": 0})


def probe(case, numbers):
    caches, m = case.args["caches"], case.args["dA"].shape[1]
    sizes = [len(caches[0][0]), *(len(W) for _, W, _, _ in caches)]
    activations = " ".join(case.args["activations"])
    return arguments(sizes, activations, m, lambda *shape: numbers.floats(*shape, scale=1))


EXAMPLES = [
    Case(
        "Two layers, one example",
        named(
            [[2.0]],
            [[1.0], [2.0]],
            [
                ([[1.0, 0.5], [0.5, -1.0]], [[0.0], [0.2]], "relu"),
                ([[1.5, -1.0]], [[-3.0]], "sigmoid"),
            ],
        ),
    ),
]

SATURATING = [-26.0, -14.0, -8.0, -4.0, 4.0, 8.0, 14.0, 26.0]

TESTS = [
    *(
        Case(f"A single {name} layer", arguments([3, 2], name))
        for name in ("relu", "sigmoid", "tanh", "linear")
    ),
    Case("Every size different", arguments([2, 5, 3], "tanh sigmoid")),
    Case("Square weights", arguments([3, 3, 3, 3], "sigmoid relu tanh", m=3)),
    Case("One example, one output", arguments([3, 4, 1], "tanh linear", m=1)),
    Case("One input, one hidden unit", arguments([1, 1, 2], "sigmoid tanh", m=3)),
    Case("Linear in the middle", arguments([2, 4, 3, 2], "tanh linear relu", draw=small)),
    Case("The same activation twice", arguments([2, 4, 3, 2], "relu relu linear", draw=small)),
    Case("A unit that is off for every example", with_first_bias("relu tanh", [0.5, -15.0, 0.8])),
    Case("Every hidden unit off", with_first_bias("relu sigmoid", [-15.0, -25.0])),
    Case("Large sums before ReLU", with_first_bias("relu linear", [26.0, 8.0])),
    Case("Large sums with no activation", with_first_bias("linear linear", [26.0, -26.0])),
    Case("The flat ends of sigmoid", with_first_bias("sigmoid linear", SATURATING)),
    Case("The flat ends of tanh", with_first_bias("tanh linear", SATURATING)),
    Case(
        "Twelve layers",
        arguments([3] * 13, "tanh relu linear " * 3 + "relu tanh sigmoid", 4, small),
    ),
    Case("A large batch", arguments([5, 12, 3], "relu sigmoid", m=67, draw=small)),
    scaled("Tiny gradients", dA=1e-15),
    scaled("Huge gradients", dA=1e15),
    scaled("Huge inputs, tiny weights", X=1e15),
    scaled("Sums close to zero", first=1e-15),
    scaled("Huge sums before ReLU", first=1e15),
    Case("Forty layers", arguments([4] * 41, "linear tanh " * 20, 2, small)),
    Case("Over a thousand examples", arguments([2, 3, 2], "relu sigmoid", 1100, small)),
    Case("Many hidden units", arguments([2, 300, 2], "tanh linear", 2, small)),
    Case("Many inputs and outputs", arguments([300, 3, 300], "relu sigmoid", 2, small)),
    Case("Transposed arrays", transposed(arguments([2, 5, 3], "relu tanh", draw=small))),
]
