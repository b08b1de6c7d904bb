import numpy as np
from block import layer_norm


def gelu(X):
    # A smooth ReLU, in the form that GPT-2 uses.
    return 0.5 * X * (1 + np.tanh(0.7978845608028654 * (X + 0.044715 * X * X * X)))


def attend(X, p, heads):
    T, width = X.shape[-2], X.shape[-1] // heads
    runs = (X @ p["W_qkv"] + p["b_qkv"]).reshape(*X.shape[:-1], 3 * heads, width)
    Q, K, V = np.split(np.swapaxes(runs, -2, -3), 3, axis=-3)
    scores = Q @ np.swapaxes(K, -1, -2) / np.sqrt(width)
    scores = np.where(np.tril(np.ones((T, T)), k=0), scores, -np.inf)
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    output = powers / powers.sum(axis=-1, keepdims=True) @ V
    return np.swapaxes(output, -2, -3).reshape(X.shape) @ p["W_out"] + p["b_out"]


def gpt(ids, parameters, heads):
    X = parameters["tokens"][ids] + parameters["positions"][: ids.shape[-1]]
    for p in parameters["blocks"]:
        X = X + attend(layer_norm(X, p["gain1"], p["shift1"]), p, heads)
        hidden = gelu(layer_norm(X, p["gain2"], p["shift2"]) @ p["W1"] + p["b1"])
        X = X + hidden @ p["W2"] + p["b2"]
    return layer_norm(X, parameters["gain"], parameters["shift"]) @ parameters["tokens"].T
