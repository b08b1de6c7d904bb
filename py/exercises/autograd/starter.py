import math


class Value:
    def __init__(self, data):
        # Keep the number in .data, and start .grad at 0.
        # Add whatever you need in order to remember where it came from.
        raise NotImplementedError

    def __add__(self, other):
        # other is a Value or a plain number.
        raise NotImplementedError

    def __mul__(self, other):
        # other is a Value or a plain number.
        raise NotImplementedError

    def __pow__(self, power):
        # power is a plain number.
        raise NotImplementedError

    def exp(self):
        raise NotImplementedError

    def relu(self):
        raise NotImplementedError

    def backward(self):
        # Add to .grad of every Value that this one was made from.
        raise NotImplementedError

    # The rest is written in terms of the methods above.

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -other

    def __truediv__(self, other):
        return self * other**-1

    def __radd__(self, other):
        return self + other

    def __rmul__(self, other):
        return self * other

    def __rsub__(self, other):
        return -self + other

    def __rtruediv__(self, other):
        return self**-1 * other
