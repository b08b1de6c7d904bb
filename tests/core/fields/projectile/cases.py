from forward_lab.tutor import Case

EXAMPLES = [
    Case("From the ground", {"speed": 20.0, "angles": [30.0, 45.0, 60.0], "height": 0.0, "g": 9.81})
]
TESTS = [
    Case(
        "From a cliff",
        {"speed": 12.5, "angles": [0.0, 20.0, 55.0, 80.0], "height": 30.0, "g": 9.81},
    ),
    Case("On the Moon", {"speed": 7.0, "angles": [15.0, 70.0], "height": 1.8, "g": 1.62}),
    Case("Whole degrees", {"speed": 9.0, "angles": [10, 40, 75], "height": 4.0, "g": 9.81}),
]
