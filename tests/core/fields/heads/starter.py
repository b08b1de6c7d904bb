import numpy as np


def split_heads(x, n_heads):
    pass


def merge_heads(x):
    pass
