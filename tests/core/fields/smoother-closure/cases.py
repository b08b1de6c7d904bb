from forward_lab.tutor import Case


def stream(module, window, samples):
    """f = make_smoother(window); [f(x) for x in samples]"""
    f = module.make_smoother(window)
    return [f(x) for x in samples]


def pair(module, window, samples):
    """f, g = make_smoother(window), make_smoother(window); [[f(x), g(-2 * x)] for x in samples]"""
    f, g = module.make_smoother(window), module.make_smoother(window)
    return [[f(x), g(-2 * x)] for x in samples]


def bank(module, windows, samples):
    """f = make_bank(windows); [f(x) for x in samples]"""
    f = module.make_bank(windows)
    return [f(x) for x in samples]


EXAMPLES = [
    Case("A window of two", {"window": 2, "samples": [2.0, 4.0, 8.0]}, function=stream, lists=True)
]
TESTS = [
    Case(
        "A longer stream",
        {"window": 3, "samples": [1.5, -0.5, 4.0, 2.5, 7.0, 0.25]},
        function=stream,
        lists=True,
    ),
    Case("Two at once", {"window": 2, "samples": [1.0, 3.5, -2.0, 6.0]}, function=pair, lists=True),
    Case(
        "A bank",
        {"windows": [1, 4, 2], "samples": [3.0, 5.0, -1.5, 0.5, 9.0]},
        function=bank,
        lists=True,
    ),
]
