"""Adam and plain descent, racing down a narrow valley."""

import numpy as np

from forward_lab.tutor.views import Axis, Line, NoPictureError, Slider, agree, lines, shaped
from forward_lab.tutor.words import say, say_count

STEEPNESS, START, TURNS = np.array([0.02, 8.0]), np.array([-9.0, 1.5]), 60
CONTROLS = {
    "adam": Slider("Adam's rate", 0.05, 1, value=0.3, step=0.05),
    "plain": Slider("Plain descent's rate", 0.01, 0.26, value=0.22, step=0.01),
}


def losses(path):
    return (STEEPNESS * path**2).sum(axis=1) / 2


def walk(code, rate):
    """The weights and both means, after each step."""
    states = [np.array([START, [0, 0], [0, 0]])]
    for t in range(1, TURNS + 1):
        p, m, v = states[-1]
        found = code.adam_step(p, STEEPNESS * p, m, v, t, rate)
        if not isinstance(found, tuple | list) or len(found) != 3:
            raise NoPictureError(say("Your code does not return three arrays, p, m and v."))
        states.append(np.array([shaped(each, (2,)) for each in found]))
    return np.array(states)


def valley():
    """Rings of equal loss."""
    turn = np.linspace(0, 2 * np.pi, 60)
    ring = np.array([np.cos(turn), np.sin(turn)]) / np.sqrt(STEEPNESS)[:, None]
    return [Line(*(ring * size).round(3), role="guide") for size in (0.4, 1.2, 2.5, 4.4)]


def draw(reference, yours, adam, plain):
    wanted = walk(reference, adam)
    found = walk(yours, adam) if yours else wanted
    descent = START * (1 - plain * STEEPNESS) ** np.arange(TURNS + 1)[:, None]
    wrong = np.argwhere(~agree(1 + found, 1 + wanted))
    paths = [(wanted[:, 0], say("the reference"), "reference")] * bool(len(wrong))
    paths += [(found[:, 0], say("your Adam") if yours else "Adam", "")]
    paths += [(descent, say("plain descent"), "")]
    marks, note = [], ""
    if len(wrong):
        t, array, _ = wrong[0]
        marks = [Line(*found[t, :1].T, role="dot")]
        note = say("Yours first differs at step {t}, in `{name}`.", t=t, name="pmv"[array])
    race = lines(
        *(Line(*path.T, name, role) for path, name, role in paths),
        *marks,
        *valley(),
        title=say_count(
            TURNS,
            "{count} step down a valley, whose lowest point is at 0, 0",
            "{count} steps down a valley, whose lowest point is at 0, 0",
        ),
        x=Axis(say("the gentle weight"), low=-10, high=3),
        y=Axis(say("the steep weight"), low=-2, high=2),
        right=not len(wrong) if yours else None,
        note=note,
    )
    sentence = "Adam ends at a loss of {adam:.2g}, and plain descent at {plain:.2g}."
    ends = say(sentence, adam=losses(found[:, 0])[-1], plain=losses(descent)[-1])
    why = "Descent's rate has to suit the steep weight, so the gentle one crawls. Try 0.26."
    if plain * STEEPNESS[1] >= 2:
        why = "At this rate, descent never settles in the steep weight."
    return [race, f"{ends} {say(why)}"]
