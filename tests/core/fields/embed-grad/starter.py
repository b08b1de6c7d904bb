import numpy as np


def embedding_backward(dout, ids, vocab_size, pad_id):
    # Your code here
    pass
