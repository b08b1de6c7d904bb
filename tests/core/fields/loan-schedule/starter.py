import numpy as np


def schedule(principal, annual_percent, years):
    pass
