import numpy as np

from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=5)
EXAMPLES = [
    Case(
        "One sentence",
        {"ids": np.array([[0, 2, 1, 2]]), "vectors": numbers.decimals(1, 4, 2), "vocab": 3},
    )
]
TESTS = [
    Case(
        "A batch",
        {"ids": np.array([[1, 1, 3], [0, 2, 1]]), "vectors": numbers.decimals(2, 3, 5), "vocab": 4},
    ),
    Case(
        "Unused tokens",
        {
            "ids": np.array([[4, 0], [4, 4], [2, 0]]),
            "vectors": numbers.decimals(3, 2, 4),
            "vocab": 7,
        },
    ),
    Case(
        "No repeats",
        {"ids": np.array([[2, 0], [3, 1]]), "vectors": numbers.decimals(2, 2, 3), "vocab": 4},
    ),
]
