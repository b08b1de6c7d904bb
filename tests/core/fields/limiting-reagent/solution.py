import numpy as np


def react(grams, molar_mass, coefficients):
    used = coefficients < 0
    extent = np.min(grams[used] / molar_mass[used] / -coefficients[used])
    return grams + extent * coefficients * molar_mass
