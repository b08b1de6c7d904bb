import numpy as np


def unbroadcast(grad, shape):
    while grad.ndim > len(shape):
        grad = grad.sum(axis=0)
    for axis, size in enumerate(shape):
        if size == 1:
            grad = grad.sum(axis=axis, keepdims=True)
    return grad


def matmul_backward(grad, A, B):
    dA = grad @ np.swapaxes(B, -1, -2)
    dB = np.swapaxes(A, -1, -2) @ grad
    return unbroadcast(dA, A.shape), unbroadcast(dB, B.shape)


def lookup_backward(grad, table, ids):
    result = np.zeros(table.shape)
    np.add.at(result, ids, grad)
    return result
