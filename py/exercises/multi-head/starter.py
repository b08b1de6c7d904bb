import numpy as np
from attention import attention


def multi_head(X, W_qkv, b_qkv, W_out, b_out, heads):
    # X is (..., T, d). X @ W_qkv + b_qkv has 3d columns: Q, then K, then V.
    # Each head takes its own run of d // heads columns from each of the three.
    # attention(Q, K, V) gives (output, weights).
    # Join the heads' outputs in order, and put them through W_out and b_out.
    raise NotImplementedError
