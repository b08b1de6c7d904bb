import numpy as np


def gate(x, w):
    pass
