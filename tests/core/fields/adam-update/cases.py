from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=1)


def run(module, w, grads, lr, beta1=0.9, beta2=0.999):
    """opt = Adam(lr, beta1, beta2); for g in grads: w = opt.step(w, g)"""
    opt = module.Adam(lr, beta1, beta2)
    for g in grads:
        w = opt.step(w, g)
    return w


EXAMPLES = [Case("One step", {"w": [1.0, -2.0], "grads": [[0.5, -0.1]], "lr": 0.1}, function=run)]
TESTS = [
    Case(
        "Three steps",
        {"w": [0.5, 0.2, -1.0], "grads": numbers.floats(3, 3), "lr": 0.01},
        function=run,
    ),
    Case(
        "Other betas",
        {"w": [2.0, 1.0], "grads": numbers.floats(5, 2), "lr": 0.2, "beta1": 0.5, "beta2": 0.8},
        function=run,
    ),
    Case(
        "A matrix",
        {"w": numbers.decimals(2, 3), "grads": numbers.floats(4, 2, 3), "lr": 0.05},
        function=run,
    ),
    Case(
        "Zero gradient",
        {"w": [1.0, 3.0], "grads": [[0.0, 1.0], [0.0, -2.0]], "lr": 0.1},
        function=run,
    ),
]
