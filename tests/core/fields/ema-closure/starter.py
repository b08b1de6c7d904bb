import numpy as np


def make_ema(beta):
    # Your code here
    pass
