import numpy as np


def head_scores(Q, K, heads):
    return np.zeros((Q.shape[0], heads, Q.shape[1], K.shape[1]))
