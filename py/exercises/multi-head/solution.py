import numpy as np
from attention import attention


def split_heads(X, heads):
    runs = X.reshape(*X.shape[:-1], heads, -1)
    return np.swapaxes(runs, -2, -3)


def multi_head(X, W_qkv, b_qkv, W_out, b_out, heads):
    Q, K, V = np.split(X @ W_qkv + b_qkv, 3, axis=-1)
    output, _ = attention(split_heads(Q, heads), split_heads(K, heads), split_heads(V, heads))
    joined = np.swapaxes(output, -2, -3).reshape(X.shape)
    return joined @ W_out + b_out
