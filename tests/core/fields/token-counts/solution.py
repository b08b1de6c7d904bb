import numpy as np


def token_stats(ids, vectors, vocab):
    d = vectors.shape[-1]
    flat = ids.reshape(-1)
    counts = np.bincount(flat, minlength=vocab)
    sums = np.zeros((vocab, d))
    np.add.at(sums, flat, vectors.reshape(-1, d))
    means = sums / np.maximum(counts, 1)[:, None]
    return counts, means
