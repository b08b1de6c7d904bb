import numpy as np
from multi_head import multi_head


def gelu(X):
    # A smooth ReLU, in the form that GPT-2 uses.
    return 0.5 * X * (1 + np.tanh(0.7978845608028654 * (X + 0.044715 * X * X * X)))


def layer_norm(X, gain, shift):
    centred = X - X.mean(axis=-1, keepdims=True)
    variance = (centred**2).mean(axis=-1, keepdims=True)
    return centred / np.sqrt(variance + 1e-5) * gain + shift


def block(X, p, heads):
    normed = layer_norm(X, p["gain1"], p["shift1"])
    X = X + multi_head(normed, p["W_qkv"], p["b_qkv"], p["W_out"], p["b_out"], heads)
    normed = layer_norm(X, p["gain2"], p["shift2"])
    hidden = gelu(normed @ p["W1"] + p["b1"])
    return X + hidden @ p["W2"] + p["b2"]
