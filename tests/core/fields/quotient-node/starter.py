import numpy as np


class Num:
    def __init__(self, data):
        pass

    def __truediv__(self, other):
        pass
