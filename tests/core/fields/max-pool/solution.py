import numpy as np


def max_pool(X, size, stride):
    batch, height, width, channels = X.shape
    rows = (height - size) // stride + 1
    cols = (width - size) // stride + 1
    out = np.zeros((batch, rows, cols, channels))
    for i in range(rows):
        for j in range(cols):
            top, left = i * stride, j * stride
            window = X[:, top : top + size, left : left + size, :]
            out[:, i, j, :] = window.max(axis=(1, 2))
    return out
