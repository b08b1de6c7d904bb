import numpy as np


def conv2d(x, w, b, stride):
    # Your code here
    pass
