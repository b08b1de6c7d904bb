from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=11)

EXAMPLES = [
    Case("A dumbbell", {"masses": [1.0, 3.0], "positions": [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0]]})
]
TESTS = [
    Case("Three masses", {"masses": [2.0, 0.5, 1.5], "positions": numbers.decimals(3, 3)}),
    Case(
        "Five masses", {"masses": [1.0, 12.0, 16.0, 1.0, 14.0], "positions": numbers.decimals(5, 3)}
    ),
    Case("One mass", {"masses": [2.0], "positions": [[1.0, -2.0, 0.5]]}),
]
