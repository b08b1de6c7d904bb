import numpy as np


def welch(a, b):
    u = a.var(ddof=1) / len(a)
    w = b.var(ddof=1) / len(b)
    t = (a.mean() - b.mean()) / np.sqrt(u + w)
    df = (u + w) ** 2 / (u**2 / (len(a) - 1) + w**2 / (len(b) - 1))
    return t, df
