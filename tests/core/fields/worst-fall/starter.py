import numpy as np


def drawdown(returns, weights):
    pass
