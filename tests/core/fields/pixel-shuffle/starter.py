import numpy as np


def shuffle(x, r):
    pass
