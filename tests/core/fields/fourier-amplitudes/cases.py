from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=11)

EXAMPLES = [Case("A cosine with an offset", {"signal": [4.0, 1.0, -2.0, 1.0], "rate": 8.0})]
TESTS = [
    Case("An even length", {"signal": numbers.decimals(10), "rate": 50.0}),
    Case("An odd length", {"signal": numbers.decimals(7), "rate": 441.0}),
]
