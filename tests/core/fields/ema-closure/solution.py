def make_ema(beta):
    m = 0.0
    t = 0

    def update(x):
        nonlocal m, t
        t += 1
        m = beta * m + (1 - beta) * x
        return m / (1 - beta**t)

    return update
