import numpy as np


def kaplan_meier(times, failed):
    when, deaths = np.unique(times[failed == 1], return_counts=True)
    at_risk = len(times) - np.searchsorted(np.sort(times), when)
    return when, np.cumprod(1 - deaths / at_risk)
