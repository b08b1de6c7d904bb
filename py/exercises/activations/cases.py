import numpy as np

from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=2)


def case(function, name, z, tolerance=None, **options):
    return Case(f"{function}: {name}", {"z": z, **options}, function, tolerance=tolerance)


def network(case):
    """Each function is a network with an activation and nothing else."""
    return None if "axis" in case.args else (case.args["z"], [(None, None, case.function)])


def entry_by_entry(function):
    return [
        case(function, "a vector", [-1.5, -0.01, 0.0, 0.25, 7.5]),
        case(function, "three dimensions", numbers.floats(2, 3, 2)),
        case(function, "whole numbers", [[-2, 0, 1], [3, -1, 2]]),
        case(function, "finite at ±1000", [-1000.0, 0.5, 1000.0]),
    ]


def every_size(function, sizes, **options):
    """Two rows, one for each sign, with an axis of length 1 that has to stay."""
    z = np.multiply.outer([[1], [-1]], sizes) * 1.0123456789
    return case(function, "from tiny to huge", z, **options)


# A value lies just beyond each place where an answer might cut the curve off.
ALONG_THE_CURVE = [1e-9, 1e-6, 1e-3, 0.05, 0.5, 2, 5, 8, 12, 17, 24, 40]
FUNCTIONS = ("relu", "sigmoid", "tanh", "softmax")
MANY = numbers.floats(1100, 2)

EXAMPLES = [
    case("relu", "a small matrix", [[-2.0, 0.5], [3.0, -1.0]]),
    case("sigmoid", "a small matrix", [[-2.0, 0.0], [2.0, 4.0]]),
    case("tanh", "a small matrix", [[-2.0, 0.0], [1.0, 2.0]]),
    case("softmax", "two rows", [[1.0, 2.0, 3.0], [0.0, 0.0, 0.0]]),
]

TESTS = [
    *entry_by_entry("relu"),
    *entry_by_entry("sigmoid"),
    *entry_by_entry("tanh"),
    case("softmax", "a vector", [0.5, -1.0, 2.0]),
    case("softmax", "a square matrix", numbers.decimals(3, 3)),
    case("softmax", "three dimensions", numbers.floats(2, 3, 4)),
    case("softmax", "whole numbers", [[1, 2, 0], [3, -1, 2]]),
    case("softmax", "down the columns", numbers.decimals(2, 3), axis=0),
    case("softmax", "along a middle axis", numbers.decimals(2, 3, 2), axis=1),
    case("softmax", "finite at ±1000", [[-1000.0, 1000.0, 999.0]]),
    case("softmax", "rows far apart", [[1.0, 2.0], [900.0, 903.0]]),
    case("softmax", "very negative rows", [[-1000.0, -1001.0], [-1.0, -3.0]]),
    case("softmax", "values up to a million", [[0.0, 1e6, 1e6 - 1]]),
    every_size("relu", np.geomspace(1e-15, 1e15, 11), tolerance={"absolute": 0}),
    every_size("sigmoid", ALONG_THE_CURVE),
    every_size("tanh", ALONG_THE_CURVE),
    case("softmax", "gaps from tiny to large", np.multiply.outer(ALONG_THE_CURVE, [0.5, -0.5])),
    case("softmax", "down to minus a million", [[-1e6, -1e6 + 2], [-1e6, 1e6]]),
    case("softmax", "a single column", [[1.0], [-2.0], [0.5]]),
    case("softmax", "columns far apart", [[1.0, 900.0, -900.0], [2.0, 903.0, -901.0]], axis=0),
    case("softmax", "the first of three axes", numbers.decimals(2, 3, 4), axis=0),
    case("softmax", "an axis counted from the end", numbers.decimals(2, 3, 4), axis=-2),
    case("softmax", "three equal axes", numbers.decimals(3, 3, 3), axis=-3),
    case("softmax", "four dimensions", numbers.decimals(2, 3, 2, 3), axis=2),
    case(
        "softmax", "the last of three axes, by number", np.arange(24).reshape(2, 3, 4) % 7, axis=2
    ),
    *(case(function, "many rows", MANY) for function in FUNCTIONS),
    *(case(function, "a long row", numbers.floats(1, 70)) for function in FUNCTIONS),
    *(case(function, "a transpose", numbers.decimals(4, 3).T) for function in FUNCTIONS),
]
