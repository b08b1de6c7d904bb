from forward_lab.tutor import Case

EXAMPLES = [Case("East, then north", {"points": [[0.0, 0.0], [0.0, 1.0], [2.0, 1.0]]})]
TESTS = [
    Case(
        "Across Europe", {"points": [[38.72, -9.14], [48.86, 2.35], [52.52, 13.4], [59.33, 18.07]]}
    ),
    Case("Over the date line", {"points": [[-36.85, 174.76], [-13.83, -171.77], [21.31, -157.86]]}),
    Case("One stop", {"points": [[10.0, 20.0]]}),
]
