import numpy as np


def bigram_probabilities(ids, size):
    counts = np.ones((size, size))
    np.add.at(counts, (ids[:-1], ids[1:]), 1)
    return counts / counts.sum(axis=1, keepdims=True)


def bigram_loss(P, ids):
    chances = P[ids[:-1], ids[1:]]
    return float(-np.log(chances).mean())
