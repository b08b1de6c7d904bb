import numpy as np


def storage(start, inflow, demand, capacity):
    v = start
    out = np.zeros(len(inflow))
    for t in range(len(inflow)):
        v = min(max(v + inflow[t] - demand, 0), capacity)
        out[t] = v
    return out
