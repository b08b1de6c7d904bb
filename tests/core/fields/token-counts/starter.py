import numpy as np


def token_stats(ids, vectors, vocab):
    counts = np.zeros(vocab)
    means = np.zeros((vocab, vectors.shape[-1]))
    return counts, means
