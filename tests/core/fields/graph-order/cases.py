from forward_lab.tutor import Case


def order(module, a, b):
    """a, b = Node(a), Node(b); c = a * b; [n.value for n in topo((c + a) * c)]"""
    a, b = module.Node(a), module.Node(b)
    c = a * b
    return [n.value for n in module.topo((c + a) * c)]


def chain(module, a, b, c):
    """backprop((Node(a) + Node(b)) * Node(c))"""
    a, b, c = module.Node(a), module.Node(b), module.Node(c)
    module.backprop((a + b) * c)
    return [a.grad, b.grad, c.grad]


def diamond(module, a, b, times):
    """a, b = Node(a), Node(b); c = a * b; y = (c + a) * c; backprop(y), `times` times"""
    a, b = module.Node(a), module.Node(b)
    c = a * b
    y = (c + a) * c
    for _ in range(times):
        module.backprop(y)
    return [a.grad, b.grad, c.grad]


EXAMPLES = [
    Case("The order", {"a": 2.0, "b": 3.0}, function=order),
    Case("A chain", {"a": 1.5, "b": -4.0, "c": 3.0}, function=chain),
]
TESTS = [
    Case("A node used twice", {"a": 0.5, "b": -3.0, "times": 1}, function=diamond),
    Case("Equal values", {"a": 2.0, "b": 2.0}, function=order),
    Case("Called twice", {"a": 1.5, "b": 2.5, "times": 2}, function=diamond),
]
