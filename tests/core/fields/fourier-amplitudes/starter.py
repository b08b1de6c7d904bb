import numpy as np


def spectrum(signal, rate):
    pass
