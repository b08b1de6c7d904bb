import numpy as np


def drift(p0, draws):
    freqs = None
    het = None
    return freqs, het
