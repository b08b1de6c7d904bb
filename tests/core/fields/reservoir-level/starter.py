import numpy as np


def storage(start, inflow, demand, capacity):
    pass
