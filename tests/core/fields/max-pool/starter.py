import numpy as np


def max_pool(X, size, stride):
    return X
