import numpy as np


def pool(x, lengths):
    mask = np.arange(x.shape[1]) < lengths[:, None]
    total = (x * mask[:, :, None]).sum(axis=1)
    return total / lengths[:, None]
