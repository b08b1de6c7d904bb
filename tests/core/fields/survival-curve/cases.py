from forward_lab.tutor import Case

EXAMPLES = [Case("Four lamps", {"times": [2.0, 3.0, 5.0, 8.0], "failed": [1, 0, 1, 0]})]
TESTS = [
    Case(
        "Out of order", {"times": [19.5, 4.0, 33.0, 11.0, 7.5, 26.0], "failed": [1, 1, 0, 0, 1, 1]}
    ),
    Case(
        "Ties",
        {"times": [6.0, 6.0, 2.0, 6.0, 9.0, 9.0, 12.0, 1.0], "failed": [1, 0, 1, 1, 0, 1, 0, 0]},
    ),
    Case("All fail", {"times": [3.0, 1.0, 2.0], "failed": [1, 1, 1]}),
]
