import numpy as np


def flight(speed, angles, height, g=9.81):
    theta = np.radians(angles)
    vx = speed * np.cos(theta)
    vy = speed * np.sin(theta)
    time = (vy + np.sqrt(vy**2 + 2 * g * height)) / g
    distance = vx * time
    peak = height + vy**2 / (2 * g)
    return time, distance, peak
