from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=11)

EXAMPLES = [
    Case("Up, down, up", {"returns": [[0.1, 0.3], [-0.2, -0.3], [0.1, 0.0]], "weights": [0.5, 0.5]})
]
TESTS = [
    Case(
        "Down from the start",
        {
            "returns": [[-0.05, -0.1], [-0.02, 0.01], [0.2, 0.15], [-0.01, -0.03]],
            "weights": [0.7, 0.3],
        },
    ),
    Case("Never down", {"returns": [[0.01, 0.02], [0.03, 0.0]], "weights": [0.4, 0.6]}),
    Case("Three assets", {"returns": numbers.decimals(10, 3) / 20, "weights": [0.2, 0.5, 0.3]}),
]
