import numpy as np

from forward_lab.tutor import Case, Numbers, live_layers, transposed

numbers = Numbers(seed=16)

DIAGRAM = {
    "input": "X",
    "layers": [
        {"weights": "W1", "bias": "b1", "activation": "relu"},
        {"weights": "W2", "bias": "b2", "activation": "softmax"},
    ],
    "labels": "labels",
    "returns": ["dW1", "db1", "dW2", "db2"],
}


def small(*shape):
    return numbers.floats(*shape, scale=1)


def faint(*shape):
    return numbers.floats(*shape, scale=0.3)


def arguments(labels, sizes, draw=numbers.decimals, **fixed):
    X, [(W1, b1, _), (W2, b2, _)] = live_layers(draw, len(labels), sizes, "relu softmax")
    return {"X": X, "labels": labels, "W1": W1, "b1": b1, "W2": W2, "b2": b2} | fixed


def scaled(name, **factors):
    """The factors cancel on the way forwards, so only the gradients are tiny or huge."""
    args = arguments([2, 0, 1, 0], [2, 5, 3], small)
    args |= {key: args[key] * factor for key, factor in factors.items()}
    return Case(name, args, tolerance={"absolute": 0})


PIXELS = [[0.0, 255.0, 128.0], [17.0, 3.0, 240.0]]
NETWORK = {
    "W1": [[1.0, -1.0, 0.5], [0.5, 1.0, -1.0]],
    "b1": [0.0, 0.5, 0.2],
    "W2": [[1.0, 0.0], [0.0, 1.0], [-1.0, 1.0]],
    "b2": [0.0, 0.5],
}

EXAMPLES = [
    Case("One example, two classes", {"X": [[1.0, 2.0]], "labels": [0], **NETWORK}),
    Case("Two examples", {"X": [[1.0, 2.0], [3.0, -1.0]], "labels": [0, 1], **NETWORK}),
]

TESTS = [
    Case("Every size different", arguments([2, 0, 1, 0], [2, 5, 3])),
    Case("Square weights", arguments([1, 2, 0], [3, 3, 3])),
    Case("A batch of one", arguments([2], [3, 4, 3])),
    Case("One input, one hidden unit", arguments([1, 0, 1], [1, 1, 2])),
    Case("Every label the same", arguments([1, 1, 1, 1], [3, 2, 3])),
    Case("The last class never occurs", arguments([0, 2, 0, 1, 2], [2, 3, 4])),
    Case("More classes than examples", arguments([4, 1], [3, 4, 6])),
    Case("As many examples as hidden units", arguments([1, 0, 0, 1], [3, 4, 2])),
    Case(
        "A unit that is off for every example",
        arguments([0, 1, 1, 0], [2, 3, 2], b1=[0.55, -15.0, 1.25]),
    ),
    Case("Every hidden unit off", arguments([2, 0], [2, 2, 3], b1=[-15.0, -20.0])),
    Case("Large hidden sums", arguments([2, 0], [2, 2, 3], small, b1=[26.0, 12.0])),
    Case("Sure, and wrong", arguments([1, 2, 1], [2, 4, 3], small, b2=[24.0, -24.0, 10.0])),
    Case("Nearly sure, and right", arguments([0, 0], [2, 4, 3], small, b2=[6.0, -6.0, -3.0])),
    Case("Large logits", arguments([0, 2], [2, 4, 3], small, b2=[25.0, 24.0, 25.5])),
    Case("Very negative logits", arguments([0, 2], [2, 4, 3], small, b2=[-25.0, -24.0, -25.5])),
    Case("A large batch", arguments(np.arange(67) ** 2 % 12, [5, 9, 12], small)),
    scaled("Huge inputs, tiny weights", X=1e15, W1=1e-15),
    scaled("Tiny inputs, huge weights", X=1e-15, W1=1e15),
    scaled("Hidden sums close to zero", W1=1e-15, b1=1e-15, W2=1e15),
    scaled("Huge hidden sums", W1=1e15, b1=1e15, W2=1e-15),
    Case("Logits near 200", arguments([0, 2], [2, 4, 3], small, b2=[201.0, 200.0, 198.5])),
    Case("Logits near -200", arguments([0, 2], [2, 4, 3], small, b2=[-201.0, -200.0, -198.5])),
    Case("Over a thousand examples", arguments(np.arange(1100) ** 2 % 3, [2, 3, 3], small)),
    Case("Many hidden units", arguments([1, 0], [2, 300, 2], faint)),
    Case("Many inputs and classes", arguments([299, 260], [300, 3, 300], faint)),
    Case("Pixels from 0 to 255", arguments([1, 0], [3, 4, 2], faint, X=PIXELS)),
    Case("Transposed arrays", transposed(arguments([2, 0, 1, 0], [2, 5, 3], small))),
]
