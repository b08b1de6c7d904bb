import numpy as np


def sir(state, beta, gamma, dt, steps):
    S, I, R = state
    N = S + I + R
    rows = [[S, I, R]]
    for _ in range(steps):
        infected = beta * S * I / N * dt
        recovered = gamma * I * dt
        S, I, R = S - infected, I + infected - recovered, R + recovered
        rows.append([S, I, R])
    return np.array(rows, dtype=float)
