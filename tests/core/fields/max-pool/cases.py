import numpy as np

from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=6)
EXAMPLES = [Case("One image", {"X": numbers.decimals(1, 4, 4, 1), "size": 2, "stride": 2})]
TESTS = [
    Case("Overlapping windows", {"X": numbers.decimals(2, 4, 5, 3), "size": 3, "stride": 1}),
    Case("Pixels left over", {"X": numbers.decimals(2, 7, 5, 2), "size": 2, "stride": 2}),
    Case(
        "All below zero", {"X": -np.abs(numbers.decimals(1, 5, 7, 2)) - 0.5, "size": 3, "stride": 2}
    ),
]
