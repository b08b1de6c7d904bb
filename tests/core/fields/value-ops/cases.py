from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=7)


def affine(module, w, x, b):
    """y = w * x + b; y.backward(); y.data, w.grad, x.grad, b.grad"""
    w, x, b = module.Value(w), module.Value(x), module.Value(b)
    y = w * x + b
    y.backward()
    return y.data, w.grad, x.grad, b.grad


def neuron(module, w, x, v):
    """y = (w * x).tanh() * v; y.backward(); y.data, w.grad, x.grad, v.grad"""
    w, x, v = module.Value(w), module.Value(x), module.Value(v)
    y = (w * x).tanh() * v
    y.backward()
    return y.data, w.grad, x.grad, v.grad


def reused(module, a, b):
    """c = a * b; y = (c + c + a) * c.tanh() + c * c; y.backward(); y.data, a.grad, b.grad"""
    a, b = module.Value(a), module.Value(b)
    c = a * b
    y = (c + c + a) * c.tanh() + c * c
    y.backward()
    return y.data, a.grad, b.grad


EXAMPLES = [Case("A line", {"w": 2.0, "x": -3.0, "b": 0.5}, function=affine)]
TESTS = [
    Case("A neuron", {"w": 0.4, "x": 1.5, "v": -2.0}, function=neuron),
    Case("Used twice", {"a": 0.7, "b": -1.2}, function=reused),
    Case("Used twice again", {"a": 1.3, "b": 0.25}, function=reused),
]
