import numpy as np


def drawdown(returns, weights):
    value = np.concatenate([[1.0], np.cumprod(1 + returns @ weights)])
    fall = 1 - value / np.maximum.accumulate(value)
    day = int(np.argmax(fall))
    return fall[day], day
