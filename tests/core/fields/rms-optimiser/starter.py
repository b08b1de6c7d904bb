import numpy as np


class RMSProp:
    def __init__(self, lr=0.01, beta=0.9, eps=1e-8):
        pass

    def step(self, w, grad):
        return w


def minimise(w, lr, steps):
    return w
