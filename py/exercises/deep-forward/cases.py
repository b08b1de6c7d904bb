import numpy as np

import forward
from forward_lab.tutor import Case, Mistake, Numbers, live_layers, transposed, wide_layers

numbers = Numbers(seed=7)


def layers_of(parameters, activations):
    return [
        (parameters[f"W{number}"], parameters[f"b{number}"], name)
        for number, name in enumerate(activations, start=1)
    ]


def network(case):
    return case.args["X"], layers_of(case.args["parameters"], case.args["activations"])


def small(*shape):
    return numbers.floats(*shape, scale=1)


def faint(*shape):
    return numbers.floats(*shape, scale=0.3)


def named(name, X, layers, **fixed):
    parameters = {}
    for number, (W, b, _) in enumerate(layers, start=1):
        parameters |= {f"W{number}": W, f"b{number}": b}
    activations = [activation for _, _, activation in layers]
    return Case(name, {"X": X, "parameters": parameters | fixed, "activations": activations})


def case(name, sizes, activations, m=4, draw=numbers.decimals, **fixed):
    return named(name, *live_layers(draw, m, sizes, activations, "columns"), **fixed)


def wide(activations):
    name = f"Sums from tiny to huge: {activations.replace(' ', ', then ')}"
    return named(name, *wide_layers(numbers, 4, [3, 11, 11], activations, "columns"))


HIGH = np.array([[201.0], [200.0], [198.5]])
WHOLE = live_layers(numbers.integers, 4, [2, 3, 2], "relu linear", "columns")


def with_fractions_in(name):
    made = named(f"Fractions in {name} alone", *WHOLE)
    holder = made.args if name == "X" else made.args["parameters"]
    holder[name] = holder[name] + 0.25
    return made


def shuffled_keys():
    made = case("Keys in any order", [2, 3, 4, 2], "tanh relu linear")
    made.args["parameters"] = dict(reversed(made.args["parameters"].items()))
    return made


EXAMPLES = [
    Case(
        "Three layers, two examples",
        {
            "X": [[1.0, -1.0], [2.0, 0.5]],
            "parameters": {
                "W1": [[1, -1], [0.5, 1], [-1, 1]],
                "b1": [[0.5], [-1], [0]],
                "W2": [[1, 0.5, -1], [-0.5, 1, 0.5]],
                "b2": [[0.2], [-1]],
                "W3": [[1.5, -1]],
                "b3": [[0.5]],
            },
            "activations": ["relu", "tanh", "sigmoid"],
        },
    ),
]

TESTS = [
    case("A single layer", [3, 2], "relu"),
    case("Linear leaves the sums alone", [3, 5, 2], "relu linear"),
    case("Softmax down each column", [2, 5, 3], "relu softmax"),
    case("Softmax in a hidden layer", [2, 3, 2], "softmax tanh"),
    case("Square weights", [3, 3, 3, 3], "sigmoid relu softmax", m=3),
    case("One example, one output", [3, 4, 1], "tanh sigmoid", m=1),
    case("Every hidden unit off", [2, 2, 3], "relu linear", b1=[[-20.0], [-30.0]]),
    case("Negative outputs stay negative", [2, 3, 2], "relu linear", b2=[[-40.0], [-55.5]]),
    case(
        "Whole numbers in", [2, 3, 2], "relu sigmoid", draw=lambda *s: numbers.integers(*s, scale=2)
    ),
    *map(with_fractions_in, ("X", "W1", "b1", "W2", "b2")),
    case("The same activation twice", [2, 4, 3, 2], "relu relu linear"),
    case(
        "Twelve layers",
        [3] * 13,
        "tanh sigmoid linear " * 4,
        m=2,
        draw=small,
    ),
    shuffled_keys(),
    case("As many examples as inputs", [3, 4, 2], "linear relu", m=3),
    case("A large batch", [2, 3, 2], "sigmoid softmax", m=67),
    case("Large sums before softmax", [2, 3, 3], "softmax softmax", b1=HIGH, b2=HIGH),
    case("Very negative sums before softmax", [2, 3, 3], "softmax softmax", b1=-HIGH, b2=-HIGH),
    *map(wide, ("relu sigmoid", "linear tanh", "sigmoid linear", "tanh softmax", "softmax relu")),
    case("Forty layers", [4] * 41, "linear tanh linear relu " * 10, m=2, draw=small),
    case("Over a thousand examples", [2, 3, 2], "tanh softmax", m=1100),
    case("Many hidden units", [2, 300, 2], "relu sigmoid", m=2, draw=faint),
    case("Many inputs and outputs", [300, 3, 300], "tanh sigmoid", m=2, draw=faint),
    case("Many classes", [2, 3, 70], "relu softmax", m=1),
    case("Pixels from 0 to 255", [3, 4, 2], "relu linear", m=[[0, 255, 128], [17, 3, 240]]),
    named(
        "Transposed arrays", *transposed(live_layers(small, 4, [2, 5, 3], "relu tanh", "columns"))
    ),
]


def in_key_order(order):
    def imitation(X, parameters, activations):
        keys = order(parameters)
        weights, biases = ([parameters[k] for k in keys if k[0] == letter] for letter in "Wb")
        return forward.forward_pass(X, zip(weights, biases, activations, strict=True), "columns")[
            -1
        ].A

    return imitation


def without_last_layer(X, parameters, activations):
    steps = forward.forward_pass(X, layers_of(parameters, activations)[:-1], "columns")
    return steps[-1].A if steps else np.asarray(X)


MISTAKES = [
    Mistake(
        "keys-sorted-as-text",
        "The layers are taken in alphabetical order",
        'As text, `"W10"` comes before `"W2"`, so this breaks from the tenth layer on. Count the '
        "layers with numbers, and build each key from its number.",
        in_key_order(sorted),
    ),
    Mistake(
        "keys-in-dict-order",
        "The layers are taken in the order that the dict happens to have",
        "The number in the key says where a layer belongs. Count from 1, and build each key.",
        in_key_order(list),
    ),
    Mistake(
        "last-layer-skipped",
        "The forward pass stops one layer early",
        "The layers are numbered from 1, and `range` leaves out its end, so the last one never "
        "runs.",
        without_last_layer,
    ),
]
