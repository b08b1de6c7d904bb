"""The columns of V, coloured by head, through their split and their join."""

from functools import lru_cache

import numpy as np

from forward_lab.tutor.views import Choice, agree, heat_map, shaped
from forward_lab.tutor.words import say, wording

CONTROLS = {"heads": Choice(wording("Heads"), [2, 3])}
T, D = 4, 6
TOKENS = [say("token {number}", number=t + 1) for t in range(T)]
# Each entry says where it began: 23 is in token 2, column 3. Later keys are so much larger that
# every token attends to itself alone, and so the values come out as they went in.
TAGS = 10.0 * np.c_[1 : T + 1] + np.arange(1, D + 1)
ARGUMENTS = {
    "X": TAGS,
    "W_qkv": np.hstack([np.eye(D) * 0.317, np.eye(D) * 0.411, np.eye(D)]),
    "b_qkv": np.zeros(3 * D),
    "W_out": np.eye(D),
    "b_out": np.zeros(D),
}


def is_tagged(array):
    return bool(np.isin(array.round(2), TAGS).all())


def split(array, heads):
    return np.array(np.split(array, heads, axis=-1))


@lru_cache(maxsize=4)
def their_split(exercise, heads):
    """All of the heads at once, or one after another in a loop."""
    formed = list(filter(is_tagged, exercise.formed("multi_head", **ARGUMENTS, heads=heads)))
    shape = (heads, T, D // heads)
    stacks = [each.reshape(shape) for each in formed if each.shape in (shape, (1, *shape))]
    singles = {each.round().tobytes(): each for each in formed if each.shape == shape[1:]}
    stacks += [np.array(list(singles.values()))] * (len(singles) == heads)
    right = [each for each in stacks if (each.round() == split(TAGS, heads)).all()]
    return next(iter(right + stacks), None)


def coloured(values, heads, title, **more):
    groups = (values.round() % 10 - 1).astype(int) // (D // heads) if is_tagged(values) else None
    rows = TOKENS if values.ndim == 2 else None
    return heat_map(values.round(2), rows, title=title, groups=groups, **more)


def draw(exercise, reference, yours, heads):
    arguments = [*ARGUMENTS.values(), heads]
    joined = shaped((yours or reference).multi_head(*arguments), TAGS.shape)
    apart = their_split(exercise, heads) if yours else split(TAGS, heads)
    scrambled = apart is not None and (apart.round() != split(TAGS, heads)).any()
    wrong = ~agree(joined, reference.multi_head(*arguments))
    middle = say("2. Split: your code forms no array of V's heads.")
    if apart is not None:
        middle = coloured(
            apart,
            heads,
            say("2. Split, with a row for each token"),
            titles=[say("head {number}", number=h) for h in range(heads)],
            right=False if scrambled else None,
            note=say("Each head should have one colour, and every token.") if scrambled else "",
        )
    end = coloured(
        joined,
        heads,
        say("3. Joined again"),
        wrong=None if scrambled else wrong,
        right=not wrong.any() if yours and not scrambled else None,
        note=say("This should be V again.") if wrong.any() and not scrambled else "",
    )
    caption = (
        "23 began in token 2, column 3, and its colour is its head. Here each token attends only "
        "to itself, and `W_out` changes nothing, so the numbers should come out as they went in."
    )
    return [coloured(TAGS, heads, "1. V"), middle, end, say(caption)]
