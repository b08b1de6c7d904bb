from forward_lab.tutor import Case


def product(module, a, b, c):
    """y = Value(a) * Value(b) + Value(c); backward(y)"""
    a, b, c = module.Value(a), module.Value(b), module.Value(c)
    y = a * b + c
    module.backward(y)
    return {"y": y.data, "da": a.grad, "db": b.grad, "dc": c.grad}


def neuron(module, x, w, b):
    """y = (Value(x) * Value(w) + Value(b)).tanh() * 3.0; backward(y)"""
    x, w, b = module.Value(x), module.Value(w), module.Value(b)
    y = (x * w + b).tanh() * 3.0
    module.backward(y)
    return {"y": y.data, "dx": x.grad, "dw": w.grad, "db": b.grad}


def cube(module, x):
    """y = (Value(x) + 1.5) ** 3 * 0.5; backward(y)"""
    x = module.Value(x)
    y = (x + 1.5) ** 3 * 0.5
    module.backward(y)
    return {"y": y.data, "dx": x.grad}


def reused(module, x):
    """x = Value(x); y = (x + x) * (x * x) + x**2 + x.tanh() + x; backward(y)"""
    x = module.Value(x)
    y = (x + x) * (x * x) + x**2 + x.tanh() + x
    module.backward(y)
    return {"y": y.data, "dx": x.grad}


EXAMPLES = [Case("A product and a sum", {"a": 2.0, "b": -3.0, "c": 10.0}, function=product)]
TESTS = [
    Case("A neuron", {"x": 0.7, "w": -1.2, "b": 0.3}, function=neuron),
    Case("A power and plain numbers", {"x": 0.8}, function=cube),
    Case("A value used many times", {"x": 1.3}, function=reused),
]
