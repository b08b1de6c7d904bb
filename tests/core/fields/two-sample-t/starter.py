import numpy as np


def welch(a, b):
    pass
