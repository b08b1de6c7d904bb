import numpy as np


def schedule(principal, annual_percent, years):
    rate, months = annual_percent / 1200, 12 * years
    payment = principal * rate / (1 - (1 + rate) ** -months) if rate else principal / months
    table = np.empty((months, 3))
    for month in range(months):
        interest = principal * rate
        principal = principal + interest - payment
        table[month] = interest, payment - interest, principal
    return table
