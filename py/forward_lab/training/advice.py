"""Why a run diverges, stalls or overfits, from whichever signs its trainer can see."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from forward_lab.tutor.words import say

PATIENCE = 0.3  # of a run passes before it is called slow
GOAL = 0.25  # of the loss of pure guessing, by the end of a run
RECENT = 12  # measurements
WORSE = 3  # times the first loss
OVERFIT = 1.05  # times the lowest held-out loss
VANISHING = EXPLODING = 300  # times smaller or larger in the first layer than in the last
MAX_GRADIENT = 300  # of any layer, for one example


@dataclass
class Signs:
    losses: Sequence[float]  # the first, any between, and the latest
    rate: float
    diverged: bool = False
    epoch: int | None = None  # in which it did
    held_out: Sequence[float] = ()  # a loss for each of `losses`
    done: float = 0  # the share of the run
    guessing: float | None = None  # the loss of a model that knows nothing
    gradients: Sequence[float] = ()  # the size of each layer's
    dead: int = 0  # units that are off for every example
    sampled: int | None = None  # how many examples that was seen on, unless on all
    first_move: Callable[[], float] | None = None  # as a share of the weights' size
    fault: Callable[[], str | None] | None = None  # what is proved wrong with the code or the start


def rounded(value: float, digits: int = 2) -> str:
    """Written out where that is short."""
    number = float(f"{value:.{digits}g}")
    return "NaN" if math.isnan(number) else say("{number:,.9g}", number=number)


def _divergence(signs: Signs) -> str:
    first, now = signs.losses[0], signs.losses[-1]
    where = "Training diverged in epoch {epoch:,}." if signs.epoch else "Training diverged."
    how = "The loss began at {first} and is too large to compute."
    how = "The loss began at {first} and has grown to {now}." if math.isfinite(now) else how
    return f"{say(where, epoch=signs.epoch)} {say(how, first=rounded(first, 3), now=rounded(now))}"


def _is_far_worse(signs: Signs) -> bool:
    return signs.losses[-1] > WORSE * max(signs.losses[0], 0.3)


def _symptom(signs: Signs) -> str | None:
    """Of a loss that is not going as it should."""
    first, now, recent = signs.losses[0], signs.losses[-1], signs.losses[-RECENT:]
    ends = {"first": rounded(first, 3), "now": rounded(now, 3)}
    if signs.diverged:
        return _divergence(signs)
    if _is_far_worse(signs):
        return say("The loss is far above where it began.")
    if signs.done < PATIENCE:
        return None
    if now >= first:
        how = (
            "The loss has risen from {first} to {now}."
            if now > first
            else "The loss has not moved."
        )
        return say(how, **ends)
    if signs.guessing and now > GOAL * signs.guessing / signs.done:
        return say("The loss has only gone from {first} to {now}.", **ends)
    # A batch's noise makes a healthy loss rise a little too.
    if sum(after > before + 0.05 * first for before, after in pairwise(recent)) >= RECENT / 4:
        low, high = (rounded(each(recent), 3) for each in (min, max))
        return say("The loss bounces between {low} and {high}.", low=low, high=high)
    return None


def _about_gradients(sizes: Sequence[float], is_thrown: bool) -> str | None:
    if not sizes or sizes[-1] == 0:
        return None
    first, last = sizes[0], sizes[-1]
    if not max(sizes) < MAX_GRADIENT or first > max(EXPLODING * last, 1):
        layer = int(np.argmax(sizes))
        sentence = (
            "Exploding gradients: layer {layer}'s have reached {size}, so each step throws its "
            "weights far. Lower the rate, or start from smaller weights."
        )
        return say(sentence, layer=layer + 1, size=rounded(sizes[layer]))
    if is_thrown:  # long steps saturate the units, so small gradients are only an effect
        return None
    if first == 0 and len(sizes) > 1:
        return say("No gradient reaches layer 1, so its weights cannot change.")
    if first * VANISHING < last:
        sentence = (
            "Vanishing gradients: layer 1's are {times} times smaller than the output's, so it "
            "hardly learns. Try fewer layers, or ReLU."
        )
        return say(sentence, times=rounded(last / first))
    return None


def _about_the_rate(signs: Signs) -> str:
    sentences, rate = [], rounded(signs.rate, 9)
    if signs.first_move:
        move = (
            "At a learning rate of {rate}, the first step moves the weights by {share}% of their "
            "size."
        )
        sentences.append(say(move, rate=rate, share=rounded(100 * signs.first_move(), 3)))
    if signs.diverged:
        verdict = (
            "With a learning rate of {rate}, each step overshoots and lands where the slope is "
            "steeper still. Try a rate a tenth of that."
        )
    elif any(after > before * 1.02 for before, after in pairwise(signs.losses)):
        verdict = "The learning rate may be too high, so that steps jump over the valley. Lower it."
    else:
        verdict = "The steps may be too short. Raise the rate."
    return " ".join([*sentences, say(verdict, rate=rate)])


def _about_dead_units(signs: Signs) -> str:
    seen = "Dead units: {count:,}. They give 0 for every training example."
    if signs.sampled:
        seen = "Dead units: {count:,}. They give 0 for all {sampled:,} examples sampled."
    result = say("So nothing flows back to train them.")
    return f"{say(seen, count=signs.dead, sampled=signs.sampled)} {result}"


def _about_overfitting(signs: Signs) -> str | None:
    held_out = signs.held_out
    best = int(np.argmin(held_out)) if held_out else 0
    rises = len(held_out) > best + 3 and min(held_out[-3:]) > OVERFIT * held_out[best]
    if not rises or signs.losses[-1] >= signs.losses[best]:
        return None
    sentence = (
        "The held-out loss has risen from {low} to {now} while the training loss fell. That is "
        "overfitting: the model is learning its examples by heart."
    )
    return say(sentence, low=rounded(held_out[best], 3), now=rounded(held_out[-1], 3))


def advice(signs: Signs) -> list[str]:
    """Nothing for a healthy run. A fault that is proved takes the place of any guess at a cause."""
    if not math.isfinite(signs.losses[0]):
        sentence = (
            "Training cannot start: the loss is not a finite number before the first step. The "
            "inputs or the weights are too large, or an activation has no value for these sums."
        )
        return [say(sentence)]
    symptom, gradients = _symptom(signs), _about_gradients(signs.gradients, _is_far_worse(signs))
    fault = signs.fault() if signs.fault and (symptom or gradients or signs.dead) else None
    cause = fault or gradients or (symptom and _about_the_rate(signs))
    notes = [" ".join(filter(None, [symptom, cause])) or _about_overfitting(signs)]
    if signs.dead and not fault:
        notes.append(_about_dead_units(signs))
    return [note for note in notes if note]
