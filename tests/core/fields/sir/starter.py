import numpy as np


def sir(state, beta, gamma, dt, steps):
    # Your code here
    pass
