import numpy as np
from block import block, layer_norm


def gpt(ids, parameters, heads):
    # ids is (..., T). parameters holds "tokens", "positions", "blocks", "gain" and "shift".
    # block(X, p, heads) and layer_norm(X, gain, shift) both keep the shape of X.
    # Return the logits, of shape (..., T, vocabulary).
    raise NotImplementedError
