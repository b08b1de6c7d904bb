import numpy as np


def anomaly(temps, lats, base_years):
    years = temps.reshape(-1, 12, *temps.shape[1:])
    departures = years - years[:base_years].mean(axis=0)
    weights = np.cos(np.radians(lats))
    return np.average(departures.mean(axis=3), axis=2, weights=weights).ravel()
