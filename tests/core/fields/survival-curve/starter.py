import numpy as np


def kaplan_meier(times, failed):
    pass
