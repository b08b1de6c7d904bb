import numpy as np


def leg_lengths(track):
    # Your code here
    pass
