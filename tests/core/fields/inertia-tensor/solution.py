import numpy as np


def inertia(masses, positions):
    r = positions - masses @ positions / masses.sum()
    second = (masses[:, None] * r).T @ r
    return np.trace(second) * np.eye(3) - second
