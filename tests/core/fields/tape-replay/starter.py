import numpy as np


class Tape:
    def __init__(self):
        pass

    def record(self, node):
        pass

    def backward(self, root):
        pass
