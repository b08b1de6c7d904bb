"""The table for real first names, and names that are drawn from it."""

import random
from functools import lru_cache
from pathlib import Path

import numpy as np

from forward_lab.tutor.views import NoPictureError, Slider, agree, heat_map, shaped, tokens
from forward_lab.tutor.words import say

CONTROLS = {"seed": Slider("Seed for the names", 1, 50, value=1)}
LETTERS = "\nabcdefghijklmnopqrstuvwxyz"
NAMES, LONGEST = 10, 16
IDS = np.maximum(np.frombuffer(b"\n" + Path("data/names.txt").read_bytes(), np.uint8), 96) - 96
IDS = IDS.astype(int)


@lru_cache(maxsize=4)
def table_of(code):
    return shaped(code.bigram_probabilities(IDS, len(LETTERS)), (len(LETTERS),) * 2)


@lru_cache(maxsize=4)
def loss_of(code):
    try:
        return float(shaped(code.bigram_loss(table_of(code), IDS), ()))
    except NoPictureError:
        return None


def drawn_name(table, numbers):
    name = "\n"
    while len(name) <= LONGEST:
        chances = np.nan_to_num(table[LETTERS.index(name[-1])]).clip(0, 1e9) + 1e-12
        name += numbers.choices(LETTERS, chances)[0]
        if name.endswith("\n"):
            break
    return name[1:].strip() or "·"


def draw(reference, yours, seed):
    table, loss, wanted = (
        table_of(yours or reference),
        loss_of(yours or reference),
        table_of(reference),
    )
    wrong, note = ~agree(table, wanted), ""
    row, column = np.unravel_index(wrong.argmax(), wrong.shape)
    first = np.zeros_like(wrong)
    if wrong.any():
        first[row, column] = True
        note = say(
            "Your first wrong chance is outlined. It is {found:.3g}, and should be {wanted:.3g}.",
            found=table[row, column],
            wanted=wanted[row, column],
        )
    is_right = not wrong.any() and loss is not None and agree(loss, loss_of(reference))
    if not wrong.any() and loss is not None and not is_right:
        note = say(
            "Your table is right, but its loss should be {loss:.4f}.", loss=loss_of(reference)
        )
    title = "The reference's table: the chance of each column's letter, after each row's"
    if yours:
        title = "Your table: the chance of each column's letter, after each row's"
    picture = heat_map(
        table.round(5),
        LETTERS,
        LETTERS,
        title=say(title),
        limits=(0, 0.4),
        wrong=first,
        right=is_right if yours and (note or is_right) else None,
        note=note,
    )
    numbers = random.Random(seed)
    names = tokens(
        [f" {drawn_name(table, numbers)} " for _ in range(NAMES)], title=say("Names from it")
    )
    return [picture, names, "" if loss is None else say("Its loss is {loss:.4f}.", loss=loss)]
