import numpy as np


def unbroadcast(grad, shape):
    # An array of this shape was broadcast to grad's shape. Return its gradient.
    raise NotImplementedError


def matmul_backward(grad, A, B):
    # grad belongs to A @ B. Return (dA, dB), with the shapes of A and B.
    raise NotImplementedError


def lookup_backward(grad, table, ids):
    # grad belongs to table[ids]. Return the gradient of table.
    raise NotImplementedError
