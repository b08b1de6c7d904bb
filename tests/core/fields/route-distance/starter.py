import numpy as np


def route_distance(points):
    pass
