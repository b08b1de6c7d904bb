import numpy as np


def gyration(pos, mass):
    # Your code here
    pass
