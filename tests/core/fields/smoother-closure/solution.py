from collections import deque


def make_smoother(window):
    held = deque(maxlen=window)

    def smooth(sample):
        held.append(sample)
        return sum(held) / len(held)

    return smooth


def make_bank(windows):
    smoothers = [make_smoother(window) for window in windows]

    def feed(sample):
        return [smooth(sample) for smooth in smoothers]

    return feed
