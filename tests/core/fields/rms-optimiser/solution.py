import numpy as np


class RMSProp:
    def __init__(self, lr=0.01, beta=0.9, eps=1e-8):
        self.lr = lr
        self.beta = beta
        self.eps = eps
        self.s = 0.0

    def step(self, w, grad):
        self.s = self.beta * self.s + (1 - self.beta) * grad**2
        return w - self.lr * grad / (np.sqrt(self.s) + self.eps)


def minimise(w, lr, steps):
    opt = RMSProp(lr)
    for _ in range(steps):
        w = opt.step(w, 2 * w)
    return w
