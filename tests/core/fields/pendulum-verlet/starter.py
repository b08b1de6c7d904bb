import numpy as np


def pendulum(angle, length, dt, steps):
    pass
