import numpy as np


def diversity(counts):
    p = counts / counts.sum(axis=1, keepdims=True)
    logs = np.log(np.where(p > 0, p, 1))
    return -(p * logs).sum(axis=1)
