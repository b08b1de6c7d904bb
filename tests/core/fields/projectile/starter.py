import numpy as np


def flight(speed, angles, height, g=9.81):
    time = distance = peak = np.zeros(len(angles))
    return time, distance, peak
