"""The learner's model in training on the names, and which tokens reach which logits."""

from functools import lru_cache

import adam  # noqa: F401 - the training uses what the figure imports
import array_gradients  # noqa: F401
import bigram
import gpt_train  # noqa: F401
import numpy as np
import sampling  # noqa: F401

from forward_lab.figures.language import descent, texts, training, weights
from forward_lab.tutor.views import agree, heat_map, shaped
from forward_lab.tutor.words import say

STEPS, RATE, EVERY = 300, 0.01, 30
PLACES = range(5)


def start(random):
    return training.start(texts.names(), random)


def step(exercise, arrays, memory, rate, random, number):
    rate *= descent.share_of_rate(number, STEPS)
    return training.step(exercise, texts.names(), arrays, memory, rate, random, number)


def measure(exercise, arrays):
    return training.measure(exercise, texts.names(), arrays)


@lru_cache(maxsize=2)
def reach(exercise, code):
    parameters = weights.new_parameters(2, len(PLACES), 8, 1, np.random.default_rng(0))

    def logits(ids):
        return shaped(code.gpt(ids, parameters, 2), (len(PLACES), 2))

    plain = logits(np.zeros(len(PLACES), int))
    changed = [~agree(logits(ids), plain).all(axis=1) for ids in np.eye(len(PLACES), dtype=int)]
    reaches = np.transpose(changed)
    leaks = np.triu(reaches, 1)
    title = "In the reference, with one block: which tokens change each row of logits"
    if exercise.source:
        title = "In your code, with one block: which tokens change each row of logits"
    return heat_map(
        reaches,
        [say("logits {place}", place=place) for place in PLACES],
        PLACES,
        title=say(title),
        wrong=leaks,
        right=not leaks.any() if exercise.source else None,
        note=say("The outlined tokens come later than the row that they change.")
        * bool(leaks.any()),
    )


def draw(exercise, code, arrays, curves):
    *views, caption = training.views(exercise, bigram, ("names", None), arrays, curves, "", STEPS)
    return [*views, reach(exercise, code), caption]
