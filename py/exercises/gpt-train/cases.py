import numpy as np

from forward_lab.tutor import Case, Mistake, Numbers, transposed

numbers = Numbers(seed=31)


def weights(d):
    def layer(inputs, units):
        return numbers.floats(inputs, units, scale=1.5 / inputs**0.5), numbers.decimals(
            units, scale=0.6
        )

    p = {}
    p["gain1"], p["shift1"] = 1 + numbers.decimals(d, scale=0.6), numbers.decimals(d, scale=0.6)
    p["W_qkv"], p["b_qkv"] = layer(d, 3 * d)
    p["W_out"], p["b_out"] = layer(d, d)
    p["gain2"], p["shift2"] = 1 + numbers.decimals(d, scale=0.6), numbers.decimals(d, scale=0.6)
    p["W1"], p["b1"] = layer(d, 4 * d)
    p["W2"], p["b2"] = layer(4 * d, d)
    return p


def model(vocabulary, context, d, blocks):
    return {
        "tokens": numbers.decimals(vocabulary, d, scale=1),
        "positions": numbers.decimals(context, d, scale=1),
        "blocks": [weights(d) for _ in range(blocks)],
        "gain": 1 + numbers.decimals(d, scale=0.6),
        "shift": numbers.decimals(d, scale=0.6),
    }


def batch(name, length, starts, context, **options):
    args = {"ids": np.arange(3, length + 3) ** 2 % 293, "starts": starts, "context": context}
    return Case(name, args, "make_batch", returns=["inputs", "targets"], **options)


def whole_numbers(result, **_):
    for part in result if isinstance(result, tuple | list) else [result]:
        if isinstance(part, np.ndarray) and part.dtype.kind == "f":
            why = "An id picks a row of a table, so it must be an integer."
            raise Mistake("float-ids", "The ids are returned as floats", why, value=part)


def loss(name, texts, vocabulary, d, blocks, heads, change=dict, **fixed):
    inputs, targets = np.array(texts)[:, :-1], np.array(texts)[:, 1:]
    parameters = model(vocabulary, inputs.shape[1] + 1, d, blocks) | fixed
    args = {"parameters": parameters, "inputs": inputs, "targets": targets, "heads": heads}
    return Case(name, change(args))


def unrelated(args):
    return args | {"targets": (args["targets"] * 2 + 1) % 5}


BARE = {
    "tokens": [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
    "positions": [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 1.0, 1.0]],
    "blocks": [],
    "gain": np.ones(3),
    "shift": np.zeros(3),
}
SURE = {"tokens": np.eye(4) * 4, "gain": np.full(4, 4.0), "shift": np.zeros(4)}

EXAMPLES = [
    Case(
        "Two windows",
        {"ids": [10, 11, 12, 13, 14, 15], "starts": [2, 0], "context": 3},
        "make_batch",
        returns=["inputs", "targets"],
    ),
    Case(
        "The loss of a model with no blocks",
        {"parameters": BARE, "inputs": [[1, 0]], "targets": [[0, 0]], "heads": 1},
    ),
]

TESTS = [
    batch("Starts in no order", 20, [7, 1, 12], 4),
    batch("As many windows as places in one", 12, [5, 0, 2], 3),
    batch("One window", 9, [2], 5),
    batch("A context of one", 9, [4, 0, 7], 1),
    batch("The same start twice", 9, [3, 3, 1], 2),
    batch("The last window that fits", 8, [3, 0], 4),
    batch("Many windows", 400, np.arange(40) * 9, 16),
    batch("Ids stay whole numbers", 9, [1, 3], 2, check=whole_numbers),
    loss("Every size different", [[4, 0, 2, 1], [1, 3, 3, 0]], 5, 6, 1, heads=2),
    loss("Every size equal", [[2, 0, 1, 1], [1, 2, 0, 2], [0, 0, 2, 1]], 3, 3, 1, heads=3),
    loss("One text", [[4, 0, 2, 1]], 5, 4, 1, heads=2),
    loss("One position in each text", [[4, 0], [2, 1], [0, 3]], 5, 4, 1, heads=2),
    loss("One position in all", [[2, 1]], 3, 4, 1, heads=1),
    loss("Every target the same", [[0, 1, 1], [2, 1, 1]], 4, 4, 2, heads=2),
    loss("The last token never occurs", [[0, 1, 2], [2, 0, 0]], 7, 4, 1, heads=4),
    loss("Targets from elsewhere", [[4, 0, 2, 1], [1, 3, 3, 0]], 5, 4, 1, 2, change=unrelated),
    loss("Sure, and wrong", [[0, 1, 2], [3, 3, 0]], 4, 4, 0, heads=1, **SURE),
    loss("A large batch", np.arange(204).reshape(12, 17) ** 2 % 53, 53, 4, 1, heads=2),
    loss("Transposed arrays", [[4, 0, 2, 1], [1, 3, 3, 0]], 5, 4, 1, 2, change=transposed),
]
