import numpy as np
from backprop import mlp_gradients
from loss import cross_entropy

from forward_lab.tutor import Case, Mistake, Numbers, live_layers, transposed

numbers = Numbers(seed=18)


def small(*shape):
    return numbers.floats(*shape, scale=1)


def named(name, X, labels, parameters, learning_rate, steps):
    args = {"X": X, "labels": labels, "parameters": parameters}
    return Case(name, args | {"learning_rate": learning_rate, "steps": steps})


def case(name, labels, sizes, learning_rate, steps, scale=1.0, hidden=1.0, **fixed):
    X, [(W1, b1, _), (W2, b2, _)] = live_layers(small, len(labels), sizes, "relu softmax")
    parameters = {"W1": W1 * hidden / scale, "b1": b1 * hidden, "W2": W2 / hidden, "b2": b2} | fixed
    return named(name, X * scale, labels, parameters, learning_rate, steps)


def rearranged(made, name, change):
    made.args[name] = change(made.args[name])
    return made


def backwards(parameters):
    return dict(reversed(parameters.items()))


NETWORK = {
    "W1": [[1.0, -1.0, 0.5], [0.5, 1.0, -1.0]],
    "b1": [0.0, 0.5, 0.2],
    "W2": [[1.0, 0.0], [0.0, 1.0], [-1.0, 1.0]],
    "b2": [0.0, 0.5],
}

EXAMPLES = [
    named("One step", [[1.0, 2.0]], [0], NETWORK, 0.1, 1),
    named("Three steps on two examples", [[1.0, 2.0], [3.0, -1.0]], [0, 1], NETWORK, 0.1, 3),
]

TESTS = [
    case("Every size different", [2, 0, 1, 0], [2, 5, 3], 0.5, 2),
    case("Square weights", [1, 2, 0], [3, 3, 3], 0.2, 3),
    case("A batch of one", [2], [3, 4, 3], 0.3, 2),
    case("One input, one hidden unit", [1, 0, 1], [1, 1, 2], 0.4, 2),
    case("Every label the same", [1, 1, 1, 1], [3, 2, 3], 0.25, 2),
    case("The last class never occurs", [0, 2, 0, 1, 2], [2, 3, 4], 0.3, 2),
    case("A unit that is off for every example", [0, 1, 1], [2, 3, 2], 0.5, 2, b1=[0.5, -15, 1]),
    case("No steps", [0, 1], [2, 3, 2], 0.1, 0),
    case("A tiny learning rate", [0, 1, 1], [2, 3, 2], 1e-7, 4),
    case("A rate so large that the loss rises", [0, 1, 1, 0], [2, 3, 2], 6.0, 3),
    case("Sure, and wrong", [1, 2, 1], [2, 4, 3], 0.1, 2, b2=[22.0, -22.0, 10.0]),
    case("Nearly sure, and right", [0, 0], [2, 4, 3], 0.5, 3, b2=[7.0, -7.0, -6.0]),
    case("Large hidden sums", [2, 0], [2, 2, 3], 0.001, 2, b1=[24.0, 8.0]),
    case("Huge inputs", [2, 0, 1], [2, 4, 3], 1e-8, 2, scale=1e4),
    case("A large batch", np.arange(67) ** 2 % 12, [5, 9, 12], 0.5, 2),
    case("Hundreds of steps", [0, 1, 2, 1, 0, 2], [2, 4, 3], 0.2, 210),
    case("Hidden sums close to zero", [2, 0, 1, 0], [2, 5, 3], 1e-19, 2, hidden=1e-9),
    case("Huge hidden sums", [2, 0, 1, 0], [2, 5, 3], 1e-19, 2, hidden=1e9),
    case("Logits near 200", [0, 2], [2, 4, 3], 0.1, 1, b2=[201.0, 200.0, 198.5]),
    case("Logits near -200", [0, 2], [2, 4, 3], 0.1, 1, b2=[-201.0, -200.0, -198.5]),
    case("Logits far apart, and wrong", [1, 2], [2, 4, 3], 0.1, 2, b2=[150.0, -150.0, 0.0]),
    case("Nothing left to learn", [0, 0], [2, 4, 3], 0.5, 24, b2=[25.0, -25.0, -25.0]),
    case("Over a thousand examples", np.arange(1100) ** 2 % 3, [2, 3, 3], 0.5, 1),
    case("Many hidden units", [1, 0], [2, 300, 2], 0.1, 1),
    case("Many inputs and classes", [299, 260], [300, 3, 300], 0.1, 1),
    rearranged(case("Pixels from 0 to 255", [1, 0], [3, 4, 2], 1e-5, 1, scale=255), "X", abs),
    rearranged(case("Keys in any order", [2, 0, 1], [2, 4, 3], 0.3, 2), "parameters", backwards),
    rearranged(case("Transposed weights", [2, 0, 1], [2, 4, 3], 0.3, 2), "parameters", transposed),
]


def _training(moved=("W1", "b1", "W2", "b2"), scored=lambda logits: logits):
    def imitation(X, labels, parameters, learning_rate, steps):
        now, losses = {name: parameters[name] for name in ("W1", "b1", "W2", "b2")}, []
        for _ in range(steps):
            logits = np.maximum(X @ now["W1"] + now["b1"], 0) @ now["W2"] + now["b2"]
            losses.append(cross_entropy(scored(logits), labels))
            gradients = dict(zip(now, mlp_gradients(X, labels, **now), strict=True))
            now |= {name: now[name] - learning_rate * gradients[name] for name in moved}
        return now, losses

    return imitation


def _softmax(logits):
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


MISTAKES = [
    Mistake(
        "biases-not-updated",
        "The biases are left as they were",
        "They are parameters too, and each has its own gradient.",
        _training(moved=("W1", "W2")),
    ),
    Mistake(
        "softmax-twice",
        "Probabilities are passed to `cross_entropy`",
        "It takes the logits, and applies softmax itself.",
        _training(scored=_softmax),
    ),
]
