from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=3)


def run(module, w, grads, lr, beta, eps):
    """opt = RMSProp(lr, beta, eps); for g in grads: w = opt.step(w, g)"""
    opt = module.RMSProp(lr, beta, eps)
    for g in grads:
        w = opt.step(w, g)
    return w


EXAMPLES = [
    Case(
        "One step",
        {"w": [1.0, -2.0], "grads": [[0.5, -3.0]], "lr": 0.1, "beta": 0.9, "eps": 1e-8},
        function=run,
    )
]
TESTS = [
    Case(
        "Four steps",
        {
            "w": numbers.decimals(3),
            "grads": numbers.decimals(4, 3),
            "lr": 0.05,
            "beta": 0.9,
            "eps": 1e-8,
        },
        function=run,
    ),
    Case(
        "A matrix, other settings",
        {
            "w": numbers.decimals(2, 3),
            "grads": numbers.decimals(3, 2, 3),
            "lr": 0.2,
            "beta": 0.7,
            "eps": 0.01,
        },
        function=run,
    ),
    Case("Down the bowl", {"w": [2.0, -1.0, 0.5], "lr": 0.05, "steps": 5}),
]
