def make_stopper(patience):
    best, bad = float("inf"), 0

    def stop(loss):
        nonlocal best, bad
        if loss < best:
            best, bad = loss, 0
        else:
            bad += 1
        return bad >= patience

    return stop
