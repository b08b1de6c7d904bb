from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=7)

EXAMPLES = [
    Case(
        "Two days", {"state": [990.0, 10.0, 0.0], "beta": 0.3, "gamma": 0.1, "dt": 1.0, "steps": 2}
    )
]
TESTS = [
    Case(
        "Half days",
        {"state": [400.0, 50.0, 30.0], "beta": 0.6, "gamma": 0.2, "dt": 0.5, "steps": 6},
    ),
    Case(
        "Fractions", {"state": [0.7, 0.1, 0.2], "beta": 1.4, "gamma": 0.3, "dt": 0.1, "steps": 10}
    ),
    Case("No steps", {"state": [5.0, 1.0, 0.0], "beta": 0.3, "gamma": 0.1, "dt": 1.0, "steps": 0}),
]
