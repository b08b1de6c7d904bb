import numpy as np


def inertia(masses, positions):
    pass
