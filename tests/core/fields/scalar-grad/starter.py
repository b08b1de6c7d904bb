import math


class Value:
    def __init__(self, data, children=()):
        self.data = data
        self.grad = 0.0
        self._prev = children
        self._backward = lambda: None

    def __add__(self, other):
        pass

    def __mul__(self, other):
        pass

    def __pow__(self, n):
        pass

    def tanh(self):
        pass


def backward(root):
    order = []

    def visit(v):
        if v not in order:
            for child in v._prev:
                visit(child)
            order.append(v)

    visit(root)
    root.grad = 1.0
    for v in reversed(order):
        v._backward()
