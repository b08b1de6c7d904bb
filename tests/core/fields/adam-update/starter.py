import numpy as np


class Adam:
    def __init__(self, lr, beta1=0.9, beta2=0.999):
        pass  # your code here

    def step(self, w, g):
        pass  # your code here
