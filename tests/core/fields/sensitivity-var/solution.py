import math


class Var:
    def __init__(self, value, links=()):
        self.value = value
        self.grad = 0.0
        self.links = links

    def __sub__(self, other):
        return Var(self.value - other.value, ((self, 1.0), (other, -1.0)))

    def __truediv__(self, other):
        ratio = self.value / other.value
        return Var(ratio, ((self, 1 / other.value), (other, -ratio / other.value)))

    def __pow__(self, n):
        return Var(self.value**n, ((self, n * self.value ** (n - 1)),))

    def log(self):
        return Var(math.log(self.value), ((self, 1 / self.value),))

    def backward(self):
        order, seen = [], set()

        def walk(var):
            if var not in seen:
                seen.add(var)
                for source, _ in var.links:
                    walk(source)
                order.append(var)

        walk(self)
        self.grad = 1.0
        for var in reversed(order):
            for source, slope in var.links:
                source.grad += slope * var.grad
