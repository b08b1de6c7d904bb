import numpy as np


def head_scores(Q, K, heads):
    batch, n, d = Q.shape
    m = K.shape[1]
    dh = d // heads
    q = Q.reshape(batch, n, heads, dh).transpose(0, 2, 1, 3)
    k = K.reshape(batch, m, heads, dh).transpose(0, 2, 1, 3)
    scores = q @ k.transpose(0, 1, 3, 2) / np.sqrt(dh)
    e = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)
