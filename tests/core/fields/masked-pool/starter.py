import numpy as np


def pool(x, lengths):
    pass
