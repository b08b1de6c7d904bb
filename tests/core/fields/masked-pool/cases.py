from forward_lab.tutor import Case, Numbers

n = Numbers(seed=3)
EXAMPLES = [Case("Small", dict(x=n.decimals(2, 3, 2), lengths=[2, 3]))]
TESTS = [Case("Uneven", dict(x=n.floats(3, 5, 4), lengths=[1, 5, 3]))]
