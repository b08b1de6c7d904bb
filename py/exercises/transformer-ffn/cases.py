import numpy as np

from forward_lab.tutor import Case, Mistake, Numbers, live_layers, transposed, wide_layers

numbers = Numbers(seed=11)

VOCABULARY = {
    "the": [0.2, -0.5],
    "cat": [1.0, 0.8],
    "sat": [-1.0, 0.4],
    "dog": [1.2, 0.5],
    "ran": [-1.4, 1.0],
    "a": [0.1, -0.8],
}
SENTENCE = ["the", "cat", "sat"]


def named(batch, X, layers):
    (W1, b1, _), (W2, b2, _) = layers
    return {"X": X.reshape(batch, -1, X.shape[1]), "W1": W1, "b1": b1, "W2": W2, "b2": b2}


def arguments(batch, tokens, d, draw=numbers.decimals, **fixed):
    return named(batch, *live_layers(draw, batch * tokens, [d, 4 * d, d], "relu linear")) | fixed


EXAMPLES = [
    Case(
        "One sentence of three tokens",
        {
            "X": [[VOCABULARY[word] for word in SENTENCE]],
            "W1": [
                [-0.6, 0.0, 0.3, 0.6, -0.8, -0.4, -0.8, 0.6],
                [0.4, -0.9, 1.0, 0.9, 0.3, 0.2, -0.7, -1.0],
            ],
            "b1": [0.1, -0.9, -0.6, -0.5, -0.9, -0.1, -0.1, 0.7],
            "W2": [
                [0.0, 0.3],
                [0.0, 0.3],
                [-0.1, -0.4],
                [1.0, 1.0],
                [0.7, 0.4],
                [-0.4, -0.5],
                [-0.4, -0.9],
                [0.5, -0.2],
            ],
            "b2": [0.7, -0.2],
        },
    ),
]

WHOLE = arguments(2, 3, 2, numbers.integers)

TESTS = [
    Case("Every size different", arguments(2, 4, 3)),
    Case("Batch, tokens and width all equal", arguments(3, 3, 3)),
    Case("A single token", arguments(1, 1, 2)),
    Case("Several sentences of one token", arguments(3, 1, 2)),
    Case("A width of one", arguments(2, 3, 1)),
    Case("Every hidden unit off", arguments(2, 2, 1, b1=[-20.0, -30.0, -25.0, -40.0])),
    Case("Negative outputs stay negative", arguments(1, 2, 2, b2=[-80.0, -95.5])),
    Case("Whole numbers in", arguments(2, 3, 2, numbers.integers)),
    *(
        Case(f"Fractions in {name} alone", WHOLE | {name: WHOLE[name] + 0.25})
        for name in ("X", "W1", "b1", "W2", "b2")
    ),
    Case("A wider block", arguments(2, 5, 6, numbers.floats)),
    Case("As many tokens as hidden units", arguments(2, 8, 2)),
    Case("A long sentence", arguments(1, 67, 2)),
    Case("Sums from tiny to huge", named(2, *wide_layers(numbers, 4, [7, 28, 7], "relu linear"))),
    Case("Over a thousand tokens", arguments(1, 1100, 2)),
    Case("Many sentences", arguments(300, 1, 2)),
    Case("A width of 65, with 260 hidden units", arguments(1, 2, 65)),
    Case("Transposed arrays", transposed(arguments(2, 4, 3))),
]


def block(X, W1, b1, W2, b2):
    return np.maximum(X @ W1 + b1, 0) @ W2 + b2


MISTAKES = [
    Mistake(
        "first-sentence-only",
        "Only the first sentence gets a result",
        "The first axis of `X` is the batch, and every sentence in it needs its result. `@` "
        "works on the last axis and carries the others along.",
        lambda X, **weights: block(X[0], **weights),
    ),
    Mistake(
        "last-sentence-only",
        "Only the result for the last sentence is kept",
        "Each turn of the loop replaces the one before. You need no loop: `@` works on the last "
        "axis and carries the others along.",
        lambda X, **weights: block(X[-1:], **weights),
    ),
]
