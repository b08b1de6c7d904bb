import numpy as np


def diversity(counts):
    pass
