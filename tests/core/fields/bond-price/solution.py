import numpy as np


def bond(face, rate, ytm, years, freq):
    k = np.arange(1, years * freq + 1)
    cash = np.full(len(k), face * rate / freq)
    cash[-1] += face
    present = cash / (1 + ytm / freq) ** k
    price = present.sum()
    duration = (k / freq * present).sum() / price
    return price, duration
