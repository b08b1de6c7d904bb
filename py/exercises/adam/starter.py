import numpy as np


def adam_step(p, g, m, v, t, learning_rate, beta1=0.9, beta2=0.999, eps=1e-8):
    # p is an array of weights, and g is its gradient.
    # m and v are the running means so far. t counts the steps, from 1.
    # Return new (p, m, v).
    raise NotImplementedError
