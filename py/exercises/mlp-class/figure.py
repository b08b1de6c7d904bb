"""What each layer object remembers after a call. `cases.py` supplies the `caches` driver."""

import numpy as np

from forward_lab.tutor.views import agree, table
from forward_lab.tutor.words import say

SLOTS = ("A_prev", "W", "b", "Z")


def slots_of(cache):
    held = list(cache) if isinstance(cache, tuple | list) else []
    return [*held, *[None] * len(SLOTS)][: len(SLOTS)]


def is_right(found, wanted):
    return found is not None and np.shape(found) == wanted.shape and agree(found, wanted).all()


def draw(reference, yours, exercise):
    wanted = exercise.cases.caches(reference, **exercise.example())
    found = exercise.cases.caches(yours, **exercise.example()) if yours else wanted
    rows, wrong = [], []
    for layer, (cache, right) in enumerate(zip(map(slots_of, found), wanted, strict=False)):
        shapes = (say("nothing") if each is None else np.shape(each) for each in cache)
        rows.append([say("layer {number}", number=layer), *shapes])
        wrong += [(layer, at + 1) for at, each in enumerate(cache) if not is_right(each, right[at])]
    if yours:
        shown = table([say("yours"), *SLOTS], rows, wrong=wrong, right=not wrong)
        return [shown, "What your layers hold after one call. A cross marks wrong numbers too."]
    shown = table([say("cache"), *SLOTS], rows)
    return [shown, "What each layer should hold after one call on these ten examples."]
