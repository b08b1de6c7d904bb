from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=7)

EXAMPLES = [
    Case("Split in two", {"x": numbers.decimals(1, 3, 4), "n_heads": 2}, function="split_heads"),
    Case("Merge two", {"x": numbers.decimals(1, 2, 3, 2)}),
]
TESTS = [
    Case("Split a batch", {"x": numbers.decimals(2, 5, 12), "n_heads": 3}, function="split_heads"),
    Case("Merge a batch", {"x": numbers.decimals(2, 3, 5, 4)}),
    Case("One head", {"x": numbers.decimals(2, 3, 4), "n_heads": 1}, function="split_heads"),
]
