import numpy as np


def bond(face, rate, ytm, years, freq):
    price = 0.0
    duration = 0.0
    return price, duration
