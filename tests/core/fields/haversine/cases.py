from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=7)

EXAMPLES = [Case("London, Paris, Rome", {"track": [[51.5, -0.1], [48.9, 2.4], [41.9, 12.5]]})]
TESTS = [
    Case("The equator", {"track": [[0.0, 0.0], [0.0, 90.0]]}),
    Case(
        "A long trip",
        {"track": [[-33.9, 151.2], [35.7, 139.7], [37.8, -122.4], [-12.0, -77.0], [6.5, 3.4]]},
    ),
]
