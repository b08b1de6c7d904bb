from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=11)

EXAMPLES = [Case("Two fertilisers", {"a": [5.0, 7.0, 9.0], "b": [2.0, 3.0, 4.0]})]
TESTS = [
    Case("Unequal groups", {"a": [12.1, 14.3, 11.8, 13.0, 15.2], "b": [10.2, 9.7, 12.5]}),
    Case("The second mean is higher", {"a": [0.3, 0.9], "b": [1.4, 2.8, 0.6, 3.1]}),
    Case("Larger samples", {"a": numbers.floats(12), "b": numbers.floats(20)}),
]
