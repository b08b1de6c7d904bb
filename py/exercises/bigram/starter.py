import numpy as np


def bigram_probabilities(ids, size):
    # ids is a text, as numbers from 0 to size - 1.
    # Return (size, size): row i holds the chance of each token after token i.
    raise NotImplementedError


def bigram_loss(P, ids):
    # Return the mean of -log(the chance that P gives each token, after the one before it).
    raise NotImplementedError
