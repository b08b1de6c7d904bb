import numpy as np


def anomaly(temps, lats, base_years):
    pass
