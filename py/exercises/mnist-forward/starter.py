import numpy as np


def init_params():
    # Random weights for 784 pixels -> 10 hidden units -> 10 digits.
    W1 = np.random.uniform(-0.5, 0.5, (10, 784))
    b1 = np.random.uniform(-0.5, 0.5, (10, 1))
    W2 = np.random.uniform(-0.5, 0.5, (10, 10))
    b2 = np.random.uniform(-0.5, 0.5, (10, 1))
    return W1, b1, W2, b2


def forward_prop(W1, b1, W2, b2, X):
    # X holds one image per column. Return Z1, A1, Z2, A2.
    raise NotImplementedError
