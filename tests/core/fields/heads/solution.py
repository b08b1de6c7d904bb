def split_heads(x, n_heads):
    B, T, D = x.shape
    parts = x.reshape(B, T, n_heads, D // n_heads)
    return parts.transpose(0, 2, 1, 3)


def merge_heads(x):
    B, H, T, d = x.shape
    tokens = x.transpose(0, 2, 1, 3)
    return tokens.reshape(B, T, H * d)
