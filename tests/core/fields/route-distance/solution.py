import numpy as np


def route_distance(points):
    phi, lam = np.radians(points).T
    h = (
        np.sin(np.diff(phi) / 2) ** 2
        + np.cos(phi[:-1]) * np.cos(phi[1:]) * np.sin(np.diff(lam) / 2) ** 2
    )
    return np.append(0.0, np.cumsum(2 * 6371 * np.arcsin(np.sqrt(h))))
