from forward_lab.tutor import Case

EXAMPLES = [Case("Doubling in ten degrees", {"celsius": [20.0, 30.0], "rates": [0.1, 0.2]})]
TESTS = [
    Case(
        "Five readings",
        {
            "celsius": [15.0, 25.0, 35.0, 45.0, 60.0],
            "rates": [0.0021, 0.0049, 0.0123, 0.024, 0.081],
        },
    ),
    Case("Below freezing", {"celsius": [10.0, -20.0, 0.0, -5.0], "rates": [7.9, 1.1, 4.6, 3.0]}),
]
