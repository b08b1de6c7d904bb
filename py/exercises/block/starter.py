import numpy as np
from multi_head import multi_head


def gelu(X):
    # A smooth ReLU, in the form that GPT-2 uses.
    return 0.5 * X * (1 + np.tanh(0.7978845608028654 * (X + 0.044715 * X * X * X)))


def layer_norm(X, gain, shift):
    # Give each row of X a mean of 0 and a variance of 1, with 1e-5 inside the root.
    # Then multiply by gain, and add shift.
    raise NotImplementedError


def block(X, p, heads):
    # X is (..., T, d). p holds the arrays for two branches:
    #   "gain1", "shift1", "W_qkv", "b_qkv", "W_out", "b_out"
    #   "gain2", "shift2", "W1", "b1", "W2", "b2"
    # multi_head(X, W_qkv, b_qkv, W_out, b_out, heads) gives (..., T, d).
    raise NotImplementedError
