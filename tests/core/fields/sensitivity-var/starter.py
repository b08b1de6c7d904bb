import math


class Var:
    def __init__(self, value):
        self.value = value
        self.grad = 0.0

    def __sub__(self, other):
        pass

    def __truediv__(self, other):
        pass

    def __pow__(self, n):
        pass

    def log(self):
        pass

    def backward(self):
        pass
