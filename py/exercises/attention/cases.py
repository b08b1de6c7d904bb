import numpy as np

from forward_lab.tutor import Case, Numbers, transposed

numbers = Numbers(seed=27)


def arguments(*shape, e, draw=numbers.decimals):
    return {"Q": draw(*shape), "K": draw(*shape), "V": draw(*shape[:-1], e)}


def with_scores(*keys):
    """Every query is 1, so that each key is its own score."""
    return arguments(len(keys), 1, e=2) | {"Q": np.ones((len(keys), 1)), "K": np.c_[list(keys)]}


def with_zeros(args):
    args["Q"][1] = 0
    args["K"][0] = 0
    return args


EXAMPLES = [
    Case(
        "Two tokens",
        {"Q": [[1.0, 0], [0, 2]], "K": [[1.0, 0], [0, 1]], "V": [[10.0, 0], [0, 10]]},
    ),
]

TESTS = [
    Case("Every size different", arguments(4, 3, e=5)),
    Case("Every size equal", arguments(3, 3, e=3)),
    Case("One token", arguments(1, 3, e=2)),
    Case("One number for each token", arguments(3, 1, e=1)),
    Case("A batch", arguments(2, 4, 3, e=5)),
    Case("A batch, every size equal", arguments(3, 3, 3, e=3)),
    Case("A batch of one", arguments(1, 3, 2, e=4)),
    Case("A batch of single tokens", arguments(3, 1, 2, e=2)),
    Case("Two leading axes", arguments(2, 3, 4, 5, e=6)),
    Case("Two leading axes, every size equal", arguments(2, 2, 2, 2, e=2)),
    Case("Three leading axes", arguments(2, 1, 2, 3, 2, e=2)),
    Case("Scores of exactly zero", with_zeros(arguments(4, 2, e=3))),
    Case("Scores far below zero", with_scores(-28.0, -29.5, -27.0)),
    Case("Scores far above zero", with_scores(28.0, 29.5, 27.0)),
    Case("A later token with a far higher score", with_scores(-29.0, -27.5, 30.0)),
    Case("Tiny and huge values", arguments(3, 2, e=4) | {"V": numbers.spread(3, 4)}),
    Case("Many tokens", arguments(70, 2, e=2)),
    Case("Wide queries and keys", arguments(3, 64, e=2)),
    Case("Transposed arrays", transposed(arguments(2, 4, 3, e=2))),
]
