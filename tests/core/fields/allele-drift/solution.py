import numpy as np


def drift(p0, draws):
    generations, populations, n = draws.shape
    freqs = np.zeros((generations + 1, populations))
    freqs[0] = p0
    for t in range(generations):
        is_a = draws[t] < freqs[t][:, None]
        freqs[t + 1] = is_a.mean(axis=1)
    het = (2 * freqs * (1 - freqs)).mean(axis=1)
    return freqs, het
