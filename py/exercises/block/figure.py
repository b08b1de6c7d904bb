"""The stream through one block of the small model, and what each branch adds to it."""

from functools import lru_cache

import numpy as np

from forward_lab.figures.language.small_model import small_model, streams
from forward_lab.tutor.views import NoPictureError, Slider, Text, agree, heat_map, shaped
from forward_lab.tutor.words import say, say_count, wording

CONTROLS = {
    "line": Text(wording("Word"), "lord", longest=8),
    "layer": Slider(wording("Block"), 1, 3, value=2),
}
COLUMNS = 18
MODEL = small_model(float)
TITLES = [
    say("1. The stream"),
    say("2. Its normalised copy"),
    say("3. What attention adds"),
    say("4. What is added after that"),
    say("5. The new stream: 1 + 3 + 4"),
]


def stages(code, X, p):
    """A block whose last layer is all zeros leaves only what attention adds."""
    yield X
    yield shaped(code.layer_norm(X, p["gain1"], p["shift1"]), X.shape)
    without = p | {"W2": 0 * p["W2"], "b2": 0 * p["b2"]}
    halfway, whole = (shaped(code.block(X, each, MODEL.heads), X.shape) for each in (without, p))
    yield from (halfway - X, whole - halfway, whole)


def with_formed(found, wanted, formed, b2):
    """A slip in the last sum spoils both differences, though the code did form a branch rightly."""

    def is_formed(*targets):
        arrays = (each for each in formed if each.shape == wanted[0].shape)
        return any(agree(1 + each, 1 + target).all() for each in arrays for target in targets)

    if is_formed(wanted[2], wanted[0] + wanted[2]):
        found[2:4] = wanted[2], found[4] - wanted[0] - wanted[2]
    if is_formed(wanted[3], wanted[3] - b2):
        found[3] = wanted[3]
    return found


@lru_cache(maxsize=2)
def streams_for(reference, ids):
    return streams(reference, MODEL.parameters, MODEL.heads, ids)


def size(values):
    return np.sqrt((values**2).mean())


def draw(exercise, reference, yours, line, layer):
    ids = tuple(MODEL.ids_of(line))
    X, p = streams_for(reference, ids)[layer - 1], MODEL.parameters["blocks"][layer - 1]
    wanted, found = list(stages(reference, X, p)), []
    caption = say_count(
        X.shape[1],
        "Each row is a letter, with {shown} of its {count} number. The copy has its own shades.",
        "Each row is a letter, with {shown} of its {count} numbers. The copy has its own shades.",
        shown=COLUMNS,
    )
    try:
        for each in stages(yours, X, p) if yours else wanted:
            found.append(each)
    except NoPictureError as error:  # their norm is worth seeing before there is a block
        if len(found) < 2:
            raise
        caption = str(error)
    if yours and len(found) == len(wanted):
        formed = exercise.formed("block", X=X, p=p, heads=MODEL.heads)
        found = with_formed(found, wanted, formed, p["b2"])
    wrong = [~agree(1 + a, 1 + b) for a, b in zip(found, wanted, strict=False)]
    first = next((at for at, each in enumerate(wrong) if each.any()), None)
    reach = 2.5 * size(wanted[-1])
    views = [
        heat_map(
            values[:, :COLUMNS].round(4),
            MODEL.text_of(ids),
            title=TITLES[at],
            limits=(None, None) if at == 1 else (-reach, reach),
            wrong=wrong[at][:, :COLUMNS] if at == first else None,
            right=first is None if yours and at == (4 if first is None else first) else None,
            note=say("Your first wrong step.") if at == first else "",
        )
        for at, values in enumerate(found)
    ]
    rows = [[*views, ""][at : at + 2] for at in (0, 2, 4) if views[at:]]
    return [*rows, f"{caption} {MODEL.left_out(line)}"]
