from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=7)


def feed(module, beta, xs):
    """f = make_ema(beta); [f(x) for x in xs]"""
    f = module.make_ema(beta)
    return [f(float(x)) for x in xs]


def pair(module, xs):
    """f, g = make_ema(0.9), make_ema(0.6); [f(x) + g(2 * x) for x in xs]"""
    f, g = module.make_ema(0.9), module.make_ema(0.6)
    return [f(float(x)) + g(2 * float(x)) for x in xs]


EXAMPLES = [Case("Three losses", {"beta": 0.9, "xs": [4.0, 2.0, 1.0]}, function=feed)]
TESTS = [
    Case("Longer", {"beta": 0.7, "xs": numbers.decimals(7)}, function=feed),
    Case("Two at once", {"xs": [1.0, -2.0, 3.0, 0.5]}, function=pair),
]
