from forward_lab.tutor import Case


def plain(number):
    """A gradient that starts at 0 is as good as one that starts at 0.0."""
    return float(number) if type(number) is int else number


# Drivers. Each docstring is the call that the learner is shown.


def new_value(module, x):
    """
    value = Value(x)
    value.data, value.grad
    """
    value = module.Value(x)
    return value.data, plain(value.grad)


def forwards(module, f, numbers):
    """
    values = [Value(x) for x in numbers]
    result = f(*values)
    result.data, [value.data for value in values], [value.grad for value in values]
    """
    values = [module.Value(x) for x in numbers]
    result = f(*values)
    return plain(result.data), [v.data for v in values], [plain(v.grad) for v in values]


def backwards(module, f, numbers):
    """
    values = [Value(x) for x in numbers]
    result = f(*values)
    result.backward()
    result.data, [value.grad for value in values]
    """
    values = [module.Value(x) for x in numbers]
    result = f(*values)
    result.backward()
    return plain(result.data), [plain(value.grad) for value in values]


def two_graphs(module, x, y):
    """
    a, b = Value(x), Value(y)
    (a * b).backward()
    (a**3).backward()
    a.grad, b.grad
    """
    a, b = module.Value(x), module.Value(y)
    (a * b).backward()
    (a**3).backward()
    return a.grad, b.grad


def ahead(name, f, *numbers):
    return Case(name, {"f": f, "numbers": numbers}, forwards, returns=["data", "inputs", "grads"])


def case(name, f, *numbers):
    return Case(name, {"f": f, "numbers": numbers}, backwards, returns=["data", "grads"])


def squared(a, b):
    c = a * b + a**2
    return c * c


def diamond(a, b):
    shared = a * b
    return (shared + 2.0) * (shared * 3.0)


def short_and_long(a, b):
    shared = a + b
    return shared * ((shared * 0.5).exp() + 1.5) ** 2


def long_and_short(a, b):
    shared = a + b
    return ((shared * 0.5).exp() + 1.5) ** 2 + shared


def unused_branch(a, b):
    shared = a * b
    shared.exp() * 5.0
    return shared + a


def neuron(x1, x2, w1, w2, b):
    return (1 / (1 + (-(x1 * w1 + x2 * w2 + b)).exp()) - 0.25) ** 2


def diamonds(a):
    for _ in range(30):
        a = a * 0.4 + a * 0.7
    return a


def long_sum(a, b):
    return sum(a * (n / 100) for n in range(300)) * b


EXAMPLES = [case("A value that is used twice", squared, 2.0, -3.0)]

TESTS = [
    Case("A new value", {"x": -2.5}, new_value, returns=["data", "grad"]),
    ahead("Adding and multiplying, forwards", lambda a, b, c: a * b + c, 1.5, -4.0, 0.7),
    ahead("Power, exp and ReLU, forwards", lambda a, b: (a**3).exp() + b.relu(), 0.8, -1.2),
    case("A value alone", lambda a: a, 3.5),
    case("A sum", lambda a, b: a + b, 2.5, -4.0),
    case("A product", lambda a, b: a * b, 2.5, -4.0),
    case("A power", lambda a: a**3, -1.7),
    case("Exp", lambda a: a.exp(), 0.7),
    case("A ReLU that is on", lambda a: a.relu(), 1.8),
    case("A ReLU that is off", lambda a: a.relu(), -1.8),
    case("Plain numbers on the right", lambda a: (a + 2) * 1.5 + 0.25, 0.6),
    case("Plain numbers on the left", lambda a: 0.5 + 3 * (2.5 - a), 0.6),
    case("The chain rule through a sum", lambda a, b: (a + b) * -2.5, 1.2, 0.5),
    case("The chain rule through a product", lambda a, b: a * b * -2.5, 1.2, 0.5),
    case("The chain rule through a power", lambda a: a**4 * -2.5, 1.2),
    case("The chain rule through exp", lambda a: a.exp() * -2.5, -1.2),
    case("The chain rule through ReLU", lambda a, b: (a.relu() + b.relu()) * -2.5, 0.3, -0.3),
    case("A value added to itself", lambda a: a + a, 1.5),
    case("A value times itself", lambda a: a * a, 1.5),
    case("Two values with the same number", lambda a, b: (a * 2.0) * (b * 2.0) + a, 1.5, 1.5),
    case("One value in every operation", lambda a: a + a.relu() + a.exp() + a**3 + a * 2 + a, 0.9),
    case("The same, nested", lambda a: a * ((a**2 + (a.exp() + (a.relu() + a))) + a), 0.9),
    case("A diamond", diamond, 1.5, -0.8),
    case("A short way and a long way", short_and_long, 0.4, 0.9),
    case("A long way and a short way", long_and_short, 0.4, 0.9),
    case("Subtraction and division", lambda a, b: (a - b) / b + 2 / a - a / 4, 3.0, -1.6),
    case("Roots and negative powers", lambda a, b: a**0.5 * b**-2 + a**1, 6.25, 1.3),
    case("A factor of zero", lambda a, b: a * b, 0.0, 2.5),
    case("A value that is not used", lambda a, b: a * 2.0, 1.5, 4.0),
    case("A branch that leads nowhere", unused_branch, 1.1, 0.6),
    case("Tiny and huge values", lambda a, b: a.relu() * b.relu(), 1e-9, 1e9),
    case("Exp far from zero", lambda a, b: a.exp() * b.exp(), 120.0, -118.5),
    case("A sigmoid neuron and its loss", neuron, 1.5, -0.5, 0.4, 1.1, 0.3),
    Case("A value in two graphs", {"x": 1.5, "y": -2.0}, two_graphs, returns=["a.grad", "b.grad"]),
    case("A sum of 300 terms", long_sum, 0.7, -1.3),
    case("Thirty diamonds in a row", diamonds, 1.5),
]
