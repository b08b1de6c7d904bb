"""The small GPT that the course ships, and a text that it writes a few letters at a time."""

import random
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from forward_lab.figures.language.weights import Parameters, nested
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.words import say

AT_A_TIME = 6  # letters


class Model(NamedTuple):
    parameters: Parameters
    heads: int
    letters: str

    @property
    def context(self) -> int:
        return len(self.parameters["positions"])

    def ids_of(self, text: str) -> list[int]:
        """A line break, which it knows best, stands in for a text with none of its letters."""
        known = [self.letters.index(letter) for letter in text if letter in self.letters]
        return known or [max(self.letters.find("\n"), 0)]

    def text_of(self, ids: Any) -> str:
        return "".join(self.letters[id] for id in ids)

    def left_out(self, text: str) -> str:
        unknown = " ".join(dict.fromkeys(e for e in text if e not in self.letters))
        return unknown and say("It has never seen {letters}, so that is left out.", letters=unknown)


@lru_cache(maxsize=2)
def small_model(dtype: type = np.float32) -> Model:
    with np.load("data/model.npz") as file:
        arrays = dict(file)
    letters, heads = "".join(map(chr, arrays.pop("letters"))), int(arrays.pop("heads"))
    return Model(nested({path: a.astype(dtype) for path, a in arrays.items()}), heads, letters)


def draws(seed: int, count: int) -> list[float]:
    """None is so close to 1 that rounding could leave every running total below it."""
    numbers = random.Random(seed)
    return [0.999 * numbers.random() for _ in range(count)]


def streams(code: Any, parameters: Parameters, heads: int, ids: Any) -> list[Array]:
    """What goes into each block, and what the last one leaves."""
    found = [parameters["tokens"][np.array(ids)] + parameters["positions"][: len(ids)]]
    for p in parameters["blocks"]:
        found.append(code.block(found[-1], p, heads))
    return found


def head_inputs(code: Any, X: Array, p: Parameters, heads: int, head: int) -> list[Array]:
    """One head's Q, K and V, in the block that is given this stream."""
    projected = code.layer_norm(X, p["gain1"], p["shift1"]) @ p["W_qkv"] + p["b_qkv"]
    return np.split(projected, 3 * heads, axis=-1)[head::heads]


class Writing:
    """`add(ids, draw)` gives the ids with one more. The first comes alone, to be drawn at once."""

    def __init__(self, ids: list[int], add: Any, draws: list[float]) -> None:
        self.ids, self.given, self.draws, self._add = ids, len(ids), draws, add

    @property
    def written(self) -> int:
        return len(self.ids) - self.given

    @property
    def unfinished(self) -> bool:
        return self.written < len(self.draws)

    def go_on(self, letters: int = AT_A_TIME) -> "Writing":
        for draw in self.draws[self.written :][: letters if self.written else 1]:
            self.ids = self._add(self.ids, draw)
        return self
