"""A tiny GPT, trained by the learner's code on names, on plays, or on a text of their own."""

from functools import lru_cache

import adam  # noqa: F401 - the training uses what the figure imports
import array_gradients  # noqa: F401
import bigram
import gpt  # noqa: F401
import numpy as np
import sampling  # noqa: F401

from forward_lab.figures.language import descent, training
from forward_lab.tutor.views import Choice, File, Text, shaped, table
from forward_lab.tutor.words import say, wording

STEPS, RATE, EVERY = 3000, 0.01, 100
TEXTS = {"names": wording("Names"), "plays": wording("Shakespeare"), "own": "Your own"}
OWN = File("Open a text file", ".txt,.md,.csv,text/*", megabytes=10, paste="Or paste a text here")
CONTROLS = {
    "text": Choice(wording("Text"), TEXTS),
    "prompt": Text("Begin with", longest=40),
    "file": lambda text: OWN if text == "own" else None,
}
SAMPLE = "emma\nolivia"


def start(text, file, random):
    return training.start(training.corpus_for(text, file), random)


def step(exercise, text, file, arrays, memory, rate, random, number):
    corpus, rate = training.corpus_for(text, file), rate * descent.share_of_rate(number, STEPS)
    return training.step(exercise, corpus, arrays, memory, rate, random, number)


def measure(exercise, text, file, arrays):
    return training.measure(exercise, training.corpus_for(text, file), arrays)


@lru_cache(maxsize=2)
def window(reference, yours):
    """One window of letters, as the learner's code cuts it."""
    arguments = np.array(list(map(ord, SAMPLE))), np.array([1]), 6
    wanted = np.array(reference.make_batch(*arguments))[:, 0]
    found = shaped((yours or reference).make_batch(*arguments), (2, 1, 6))[:, 0]
    letters = {ord(letter): letter.replace("\n", "↵") for letter in SAMPLE}
    rows = [[letters.get(id, "?") for id in row] for row in found]
    wrong = [(row, column + 1) for row, column in np.argwhere(found != wanted)[:1]]
    title = "Your window of “{text}” from 1" if yours else "A window of “{text}” from 1"
    return table(
        ["", *range(6)],
        [[say("inputs"), *rows[0]], [say("targets"), *rows[1]]],
        title=say(title, text=SAMPLE.replace("\n", "↵")),
        wrong=wrong,
        right=False if wrong else None,
    )


def draw(exercise, reference, yours, text, file, prompt, arrays, curves):
    *views, caption = training.views(exercise, bigram, (text, file), arrays, curves, prompt, STEPS)
    cut = window(reference, yours)
    return [*views, *[cut] * (not curves or cut["right"] is False), caption]
