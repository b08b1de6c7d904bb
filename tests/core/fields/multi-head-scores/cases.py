from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=4)
EXAMPLES = [
    Case("Two heads", {"Q": numbers.decimals(1, 3, 4), "K": numbers.decimals(1, 3, 4), "heads": 2})
]
TESTS = [
    Case("One head", {"Q": numbers.decimals(2, 2, 3), "K": numbers.decimals(2, 2, 3), "heads": 1}),
    Case(
        "More keys than queries",
        {"Q": numbers.decimals(2, 4, 6), "K": numbers.decimals(2, 5, 6), "heads": 3},
    ),
    Case("One query", {"Q": numbers.decimals(3, 1, 8), "K": numbers.decimals(3, 3, 8), "heads": 2}),
]
