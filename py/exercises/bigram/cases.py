import numpy as np

from forward_lab.tutor import Case, Numbers, transposed

numbers = Numbers(seed=25)


def table(name, ids, size):
    return Case(name, {"ids": ids, "size": size}, "bigram_probabilities")


def chances(size, spread=2, numbers=numbers):
    powers = np.exp(numbers.floats(size, size, scale=spread))
    return powers / powers.sum(axis=1, keepdims=True)


def loss(name, ids, size, spread=2, change=dict):
    return Case(name, change({"P": chances(size, spread), "ids": ids}))


def text(length, size):
    return (abs(numbers.floats(length, scale=1)) ** 2 * size).astype(int)


def probe(case, numbers):
    if "P" in case.args:
        return case.args | {"P": chances(len(case.args["P"]), numbers=numbers)}
    return None


IDS = [0, 1, 2, 1, 0]

EXAMPLES = [
    table("Five tokens of three kinds", IDS, 3),
    Case("Their loss", {"P": [[0.25, 0.5, 0.25], [0.4, 0.2, 0.4], [0.25, 0.5, 0.25]], "ids": IDS}),
]

TESTS = [
    table("Pairs that go one way", [0, 1, 2, 3, 0, 2], 4),
    table("Two tokens", [2, 0], 3),
    table("The same pair again and again", [0, 1, 0, 1, 0, 1, 2], 3),
    table("A token that follows itself", [1, 1, 1, 1, 0], 2),
    table("Tokens that never occur", [1, 2, 1, 1], 6),
    table("As many tokens as kinds", [3, 1, 1, 0], 4),
    table("One kind of token", [0, 0, 0], 1),
    table("A long text", text(1100, 5), 5),
    table("One pair hundreds of times", np.array([1] * 400 + [0]), 2),
    table("Many kinds of token", text(80, 70), 70),
    loss("The loss of pairs that go one way", [0, 1, 2, 3, 0, 2], 4),
    loss("The loss of one pair", [2, 0], 3),
    loss("The loss of a repeated pair", [0, 1, 0, 1, 0, 1, 2, 2], 3),
    loss("The loss of as many tokens as kinds", [3, 1, 1, 0], 4),
    loss("Very small chances", [0, 1, 2, 2, 0, 2, 1], 3, spread=25),
    loss("The loss of a long text", text(1100, 5), 5),
    loss("A transposed table", [0, 2, 1, 1, 0], 3, change=transposed),
]
