import numpy as np


def attention(Q, K, V):
    # One token per row. Q and K are (..., T, d), and V is (..., T, e).
    # A token sees itself and the tokens before it.
    # Return (output, weights), of shapes (..., T, e) and (..., T, T).
    raise NotImplementedError
