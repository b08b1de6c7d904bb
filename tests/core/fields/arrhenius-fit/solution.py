import numpy as np


def arrhenius(celsius, rates):
    slope, intercept = np.polyfit(1 / (celsius + 273.15), np.log(rates), 1)
    return -slope * 8.314 / 1000, np.exp(intercept)
