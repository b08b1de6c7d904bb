from forward_lab.tutor import Case, Numbers

n = Numbers(seed=3)


class Node:
    def __init__(self, data, parents=()):
        self.data, self.grad, self.parents = data, 0.0, list(parents)

    def __mul__(self, o):
        return Node(self.data * o.data, [(self, o.data), (o, self.data)])

    def __add__(self, o):
        return Node(self.data + o.data, [(self, 1.0), (o, 1.0)])


def run(module, a, b, shared):
    """x, y = Node(a), Node(b); h = x * y; Tape().backward((h + x) * h if shared else h + x); x.grad, y.grad"""
    x, y = Node(a), Node(b)
    h = x * y
    module.Tape().backward((h + x) * h if shared else h + x)
    return x.grad, y.grad


EXAMPLES = [Case("Simple", dict(a=2.0, b=3.0, shared=False), function=run)]
TESTS = [
    Case("Shared", dict(a=1.5, b=-4.0, shared=True), function=run),
    Case("Equal", dict(a=3.0, b=3.0, shared=True), function=run),
]
TESTS.append(Case("Equal inner values", dict(a=2.0, b=-1.0, shared=True), function=run))
TESTS.append(Case("A factor of one", dict(a=2.0, b=1.0, shared=True), function=run))
TESTS.append(Case("A product equal to its sum", dict(a=0.0, b=2.0, shared=False), function=run))
