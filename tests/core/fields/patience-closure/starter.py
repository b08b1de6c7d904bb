import numpy as np


def make_stopper(patience):
    pass
