from forward_lab.tutor import Case, Numbers

n = Numbers(seed=3)


def run(module, a, b, g):
    """x = Num(a); y = x if b is None else Num(b); z = x / y; z.grad = g; z._backward(); z.data, x.grad, y.grad"""
    x = module.Num(a)
    y = x if b is None else module.Num(b)
    z = x / y
    z.grad = g
    z._backward()
    return z.data, x.grad, y.grad


EXAMPLES = [Case("Two nodes", dict(a=3.0, b=4.0, g=2.0), function=run)]
TESTS = [
    Case("Negative", dict(a=-1.5, b=0.7, g=0.3), function=run),
    Case("Same node", dict(a=5.0, b=None, g=1.5), function=run),
]
