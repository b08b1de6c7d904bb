import numpy as np


def rates(A, Ea, celsius):
    T = celsius + 273.15
    exponent = -1000 * Ea[:, None] / (8.314 * T)
    return A[:, None] * np.exp(exponent)
