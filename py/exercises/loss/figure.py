"""The cross-entropy as one logit slides, the learner's over the reference."""

from functools import lru_cache

import numpy as np

import backward
from forward_lab.tutor.views import Axis, Choice, Line, Slider, agree, lines, shaped
from forward_lab.tutor.words import say

CONTROLS = {
    "label": Choice("The right class", {n: say("Label {number}", number=n) for n in (0, 1)}),
    "logit": Slider("Logit of class 0", -5, 9, value=1, step=0.2),
}
LOGITS = np.linspace(-5, 9, 71).round(1)
RIVAL = 2.0


@lru_cache(maxsize=4)
def losses(yours, label):
    batches, targets = (
        [np.array([[logit, RIVAL]]) for logit in LOGITS],
        backward.one_hot([label], 2),
    )
    if yours:
        return np.array([shaped(yours.cross_entropy(b, np.array([label])), ()) for b in batches])
    return np.array([backward.cross_entropy(batch, targets) for batch in batches])


def draw(yours, label, logit):
    at, wanted, found = abs(LOGITS - logit).argmin(), losses(None, label), losses(yours, label)
    right = agree(found, wanted).all()
    logits = f"[{LOGITS[at]:g}, {RIVAL:g}]"
    differs = say("Your curve differs. Here it gives {number:.6g}.", number=found[at])
    plot = lines(
        *[Line(LOGITS, wanted, role="reference")] * bool(yours),
        Line(LOGITS, found, role="yours" if right else "wrong"),
        Line([LOGITS[at]], [wanted[at]], role="dot"),
        title=say("The loss, as the first of the logits {logits} changes", logits=logits),
        x=Axis(low=-5, high=9),
        # A lost minus sign should look like the mirror image that it is.
        y=Axis(low=-7.5 if (found < -1).any() else -1, high=7.5),
        right=right if yours else None,
        note="" if right else differs,
    )
    chance = f"{np.exp(-wanted[at]):.5f}"
    arithmetic = f"−log {chance} = {wanted[at]:.5f}"
    caption = "Softmax gives class {label} a chance of {chance}, so the loss is `{arithmetic}`."
    return [plot, say(caption, label=label, chance=chance, arithmetic=arithmetic)]
