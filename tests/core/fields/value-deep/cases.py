from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=7)


def product(module, a, b):
    """y = a * b * 3.0; y.backward(); y.data, a.grad, b.grad"""
    a, b = module.Value(a), module.Value(b)
    y = a * b * 3.0
    y.backward()
    return y.data, a.grad, b.grad


def diamond(module, a, b):
    """c = a * b; d = c * a; y = (c * d) * (d * c); y.backward(); y.data, a.grad, b.grad"""
    a, b = module.Value(a), module.Value(b)
    c = a * b
    d = c * a
    y = (c * d) * (d * c)
    y.backward()
    return y.data, a.grad, b.grad


def skip(module, a):
    """c = a * a; y = (c * 2.0) * c; z = c * y; z.backward(); a.grad, len(topo_sort(z))"""
    a = module.Value(a)
    c = a * a
    y = (c * 2.0) * c
    z = c * y
    z.backward()
    return a.grad, len(module.topo_sort(z))


def chain(module, x, w, depth):
    """y = x, then y = y * w, depth times; y.backward(); y.data, x.grad, w.grad"""
    x, w = module.Value(x), module.Value(w)
    y = x
    for _ in range(depth):
        y = y * w
    y.backward()
    return y.data, x.grad, w.grad


EXAMPLES = [Case("A product", {"a": 2.0, "b": -1.5}, function=product)]
TESTS = [
    Case("A diamond", {"a": 1.1, "b": 0.8}, function=diamond),
    Case("A skip", {"a": 1.2}, function=skip),
    Case("2,000 deep", {"x": 0.5, "w": 1.0005, "depth": 2000}, function=chain),
]
