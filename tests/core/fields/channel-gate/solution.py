import numpy as np


def gate(x, w):
    s = x.mean(axis=(2, 3))
    g = 1 / (1 + np.exp(-(s @ w)))
    return x * g[:, :, None, None]
