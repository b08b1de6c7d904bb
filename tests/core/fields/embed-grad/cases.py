from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=7)

import numpy as np

EXAMPLES = [
    Case(
        "A repeated id",
        {
            "dout": numbers.decimals(1, 4, 2),
            "ids": np.array([[1, 2, 1, 0]]),
            "vocab_size": 3,
            "pad_id": 0,
        },
    )
]
TESTS = [
    Case(
        "A batch",
        {
            "dout": numbers.decimals(2, 4, 3),
            "ids": np.array([[3, 1, 3, 0], [1, 4, 0, 0]]),
            "vocab_size": 7,
            "pad_id": 0,
        },
    ),
    Case(
        "Another pad",
        {
            "dout": numbers.decimals(3, 2, 4),
            "ids": np.array([[0, 0], [2, 4], [2, 1]]),
            "vocab_size": 5,
            "pad_id": 4,
        },
    ),
    Case(
        "No repeats",
        {
            "dout": numbers.decimals(2, 2, 3),
            "ids": np.array([[5, 1], [2, 3]]),
            "vocab_size": 6,
            "pad_id": 0,
        },
    ),
]
