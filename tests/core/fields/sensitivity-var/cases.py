from forward_lab.tutor import Case


def speed(module, end, start, time):
    """y = (end - start) / time; y.backward(); y.value, end.grad, start.grad, time.grad"""
    end, start, time = module.Var(end), module.Var(start), module.Var(time)
    y = (end - start) / time
    y.backward()
    return y.value, end.grad, start.grad, time.grad


def power(module, a, b):
    """y = (a ** 3 / b).log() ** 2; y.backward(); y.value, a.grad, b.grad"""
    a, b = module.Var(a), module.Var(b)
    y = (a**3 / b).log() ** 2
    y.backward()
    return y.value, a.grad, b.grad


def shared(module, a, b):
    """r = a / b; y = (r ** 2 - r.log()) / (r - a) - r; y.backward(); y.value, a.grad, b.grad"""
    a, b = module.Var(a), module.Var(b)
    r = a / b
    y = (r**2 - r.log()) / (r - a) - r
    y.backward()
    return y.value, a.grad, b.grad


EXAMPLES = [Case("A speed", {"end": 10.0, "start": 4.0, "time": 2.0}, function=speed)]
TESTS = [
    Case("Powers and a logarithm", {"a": 1.7, "b": 0.6}, function=power),
    Case("A shared ratio", {"a": 2.5, "b": 1.6}, function=shared),
    Case("A shared ratio below one", {"a": 0.9, "b": 3.2}, function=shared),
]
