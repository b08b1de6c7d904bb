from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=7)

EXAMPLES = [
    Case(
        "One image",
        {
            "x": numbers.decimals(1, 1, 3, 3),
            "w": numbers.decimals(1, 1, 2, 2),
            "b": [0.5],
            "stride": 1,
        },
    )
]
TESTS = [
    Case(
        "Channels",
        {
            "x": numbers.decimals(2, 3, 4, 4),
            "w": numbers.decimals(4, 3, 2, 2),
            "b": numbers.decimals(4),
            "stride": 1,
        },
    ),
    Case(
        "Stride 2",
        {
            "x": numbers.decimals(2, 2, 5, 5),
            "w": numbers.decimals(3, 2, 3, 3),
            "b": numbers.decimals(3),
            "stride": 2,
        },
    ),
    Case(
        "Not square",
        {
            "x": numbers.decimals(1, 2, 5, 8),
            "w": numbers.decimals(2, 2, 2, 3),
            "b": numbers.decimals(2),
            "stride": 2,
        },
    ),
]
