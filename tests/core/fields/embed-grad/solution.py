import numpy as np


def embedding_backward(dout, ids, vocab_size, pad_id):
    dE = np.zeros((vocab_size, dout.shape[-1]))
    np.add.at(dE, ids, dout)
    dE[pad_id] = 0
    return dE
