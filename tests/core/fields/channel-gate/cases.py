from forward_lab.tutor import Case, Numbers

n = Numbers(seed=3)
EXAMPLES = [Case("Small", dict(x=n.decimals(2, 2, 2, 2), w=n.decimals(2, 2)))]
TESTS = [Case("Uneven", dict(x=n.floats(2, 3, 4, 5), w=n.floats(3, 3)))]
