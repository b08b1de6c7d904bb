import math


class Value:
    def __init__(self, data, parents=()):
        self.data = data
        self.grad = 0.0
        self._prev = parents
        self._backward = lambda: None

    def __add__(self, other):
        pass

    def __mul__(self, other):
        pass

    def tanh(self):
        pass

    def backward(self):
        pass
