from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=7)

EXAMPLES = [
    Case(
        "Water",
        {"pos": [[0.0, 0.0, 0.1], [0.96, 0.0, 0.0], [-0.24, 0.93, 0.0]], "mass": [16.0, 1.0, 1.0]},
    )
]
TESTS = [
    Case("Five atoms", {"pos": numbers.decimals(5, 3), "mass": [12.0, 1.0, 14.0, 16.0, 32.0]}),
    Case("Equal masses", {"pos": numbers.decimals(4, 3), "mass": [12.0, 12.0, 12.0, 12.0]}),
    Case("Two atoms", {"pos": [[0.0, 0.0, 0.0], [1.1, 0.2, 0.0]], "mass": [12.0, 16.0]}),
]
