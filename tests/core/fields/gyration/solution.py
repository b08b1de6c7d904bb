import numpy as np


def gyration(pos, mass):
    total = mass.sum()
    centre = (mass[:, None] * pos).sum(axis=0) / total
    r2 = ((pos - centre) ** 2).sum(axis=1)
    rg = np.sqrt((mass * r2).sum() / total)
    return centre, rg
