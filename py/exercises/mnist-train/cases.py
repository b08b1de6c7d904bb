import numpy as np

from forward_lab.tutor import Case, Numbers, live_layers, transposed

numbers = Numbers(seed=19)


def small(*shape):
    return numbers.floats(*shape, scale=1)


def named(name, X, labels, parameters, learning_rate, batch_size, order):
    args = {"X": X, "labels": labels, "parameters": parameters, "learning_rate": learning_rate}
    return Case(name, args | {"batch_size": batch_size, "order": order})


def case(name, labels, sizes, batch_size, learning_rate=0.3, order=None, scale=1.0, **fixed):
    X, [(W1, b1, _), (W2, b2, _)] = live_layers(small, len(labels), sizes, "relu softmax")
    parameters = {"W1": W1 / scale, "b1": b1, "W2": W2, "b2": b2} | fixed
    order = order or small(len(labels)).argsort()
    return named(name, X * scale, labels, parameters, learning_rate, batch_size, order)


def rearranged(made, name, change):
    made.args[name] = change(made.args[name])
    return made


def backwards(parameters):
    return dict(reversed(parameters.items()))


EXAMPLES = [
    named(
        "Five examples in batches of two",
        X=[[1.0, 2.0], [3.0, -1.0], [0.5, 0.5], [-1.0, 1.0], [2.0, 0.5]],
        labels=[0, 1, 1, 0, 1],
        parameters={
            "W1": [[1.0, -1.0, 0.5], [0.5, 1.0, -1.0]],
            "b1": [0.0, 0.5, 0.2],
            "W2": [[1.0, 0.0], [0.0, 1.0], [-1.0, 1.0]],
            "b2": [0.0, 0.5],
        },
        learning_rate=0.1,
        batch_size=2,
        order=[3, 0, 4, 1, 2],
    ),
]

TESTS = [
    case("One batch holds everything", [2, 0, 1, 0], [2, 5, 3], 4, 0.5),
    case("Examples already in order", [0, 1, 2, 2], [2, 5, 3], 2, order=[0, 1, 2, 3]),
    case("Batches that fit exactly", [0, 0, 1, 1, 2, 2], [4, 5, 3], 3, order=[4, 0, 2, 5, 3, 1]),
    case("A short last batch", [1, 0, 2, 2, 1, 0, 0, 1], [2, 4, 3], 3, 0.2),
    case("A last batch of one", [1, 0, 2, 2, 1, 0, 1], [2, 4, 3], 3),
    case("A batch size larger than the data", [1, 0, 1], [2, 4, 2], 32),
    case("Batches of one", [2, 0, 1, 1], [3, 2, 3], 1, order=[2, 0, 3, 1]),
    case("A single example", [2], [3, 4, 3], 2),
    case("Square weights", [1, 2, 0], [3, 3, 3], 2, order=[1, 2, 0]),
    case("Every label the same", [1, 1, 1, 1, 1], [3, 2, 3], 2),
    case("The last class never occurs", [0, 2, 0, 1, 2], [2, 3, 4], 3),
    case("A unit that is off for every example", [0, 1, 1], [2, 3, 2], 2, b1=[0.5, -15, 1]),
    case("A tiny learning rate", [0, 1, 1], [2, 3, 2], 2, 1e-7),
    case("A large learning rate", [0, 1, 1, 0], [2, 3, 2], 3, 3.0),
    case("Sure, and wrong", [1, 2, 1], [2, 4, 3], 2, 0.1, b2=[22.0, -22.0, 10.0]),
    case("Huge inputs", [2, 0, 1], [2, 4, 3], 2, 1e-8, scale=1e4),
    case("Ten classes, in batches of 32", np.arange(75) * 7 % 10, [12, 8, 10], 32),
    case("Hundreds of batches", np.arange(419) % 3, [2, 4, 3], 2, 0.1),
    case("Batches of over a thousand", np.arange(1100) ** 2 % 3, [2, 3, 3], 1050),
    case("Many hidden units", [1, 0], [2, 300, 2], 2, 0.1),
    case("Many inputs and classes", [299, 260], [300, 3, 300], 2, 0.1),
    case("Logits near 200", [0, 2], [2, 4, 3], 2, b2=[201.0, 200.0, 198.5]),
    case("Logits near -200", [0, 2], [2, 4, 3], 2, b2=[-201.0, -200.0, -198.5]),
    case("Large hidden sums", [2, 0], [2, 2, 3], 2, 1e-6, b1=[2e6, 1e6], W2=np.eye(2, 3) / 1e6),
    case(
        "Only the last example is wrong",
        [0] * 24 + [1],
        [2, 4, 3],
        1,
        order=[*range(25)],
        b2=[25.0, -25.0, -25.0],
    ),
    rearranged(case("Pixels from 0 to 255", [1, 0], [3, 4, 2], 2, 1e-5, scale=255), "X", abs),
    rearranged(case("Keys in any order", [2, 0, 1], [2, 4, 3], 2), "parameters", backwards),
    rearranged(case("Transposed weights", [2, 0, 1], [2, 4, 3], 2), "parameters", transposed),
]
