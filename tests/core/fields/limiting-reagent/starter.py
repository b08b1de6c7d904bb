import numpy as np


def react(grams, molar_mass, coefficients):
    pass
