from forward_lab.tutor import Case, Numbers

n = Numbers(seed=3)
EXAMPLES = [Case("Small", dict(x=n.decimals(4, 2, 2), r=2))]
TESTS = [
    Case("Uneven", dict(x=n.floats(18, 2, 4), r=3)),
    Case("Three", dict(x=n.floats(12, 3, 2), r=2)),
]
