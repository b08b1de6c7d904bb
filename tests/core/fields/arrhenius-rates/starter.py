import numpy as np


def rates(A, Ea, celsius):
    pass
