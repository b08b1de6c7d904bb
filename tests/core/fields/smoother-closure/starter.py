def make_smoother(window):
    pass


def make_bank(windows):
    pass
