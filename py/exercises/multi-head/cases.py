import numpy as np

from forward_lab.tutor import Case, Numbers, transposed

numbers = Numbers(seed=28)


def arguments(*shape, heads):
    d = shape[-1]
    return {
        "X": numbers.decimals(*shape),
        "W_qkv": numbers.floats(d, 3 * d, scale=1.5 / d**0.5),
        "b_qkv": numbers.decimals(3 * d, scale=0.8),
        "W_out": numbers.decimals(d, d, scale=1),
        "b_out": numbers.decimals(d, scale=1),
        "heads": heads,
    }


EXAMPLES = [
    Case(
        "Two tokens, two heads",
        {
            "X": [[1.0, 0.0], [0.0, 2.0]],
            "W_qkv": [[1.0, 0, 1, 0, 10, 0], [0, 1, 0, 1, 0, 10]],
            "b_qkv": np.zeros(6),
            "W_out": np.eye(2),
            "b_out": np.zeros(2),
            "heads": 2,
        },
    ),
]

TESTS = [
    Case("One head", arguments(3, 4, heads=1)),
    Case("Every size different", arguments(4, 6, heads=2)),
    Case("More heads than columns in a head", arguments(4, 6, heads=3)),
    Case("Every size equal", arguments(2, 4, heads=2)),
    Case("As many tokens as columns", arguments(4, 4, heads=2)),
    Case("One token", arguments(1, 6, heads=2)),
    Case("One column for each head", arguments(4, 3, heads=3)),
    Case("A batch", arguments(5, 4, 6, heads=2)),
    Case("A batch, every size equal", arguments(3, 3, 9, heads=3)),
    Case("A batch of one", arguments(1, 3, 4, heads=2)),
    Case("A batch with one head", arguments(2, 3, 4, heads=1)),
    Case("Two leading axes", arguments(2, 3, 4, 10, heads=5)),
    Case("Many tokens", arguments(70, 4, heads=2)),
    Case("Twelve heads", arguments(3, 24, heads=12)),
    Case("Transposed arrays", transposed(arguments(2, 3, 4, heads=2))),
]
