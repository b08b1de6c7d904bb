"""A text as ids, with a part held out, and the checks on one that a learner brings."""

import random
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.values import NoPictureError
from forward_lab.tutor.words import say, say_count

MAX_LETTERS = 1000  # kinds. Rarer ones than these become one
RARE = "\ufffd"
SHORTEST = 1000  # letters
STRETCHES = 200  # every tenth of which is held out


class Corpus(NamedTuple):
    letters: str  # by id
    training: Array
    held_out: Array


def codes_of(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def corpus_of(text: str, shortest_stretch: int = 50) -> Corpus:
    """The held-out text is from all over it, since one play or chapter differs from the next."""
    codes = codes_of(text)
    counts = np.bincount(codes)
    kinds = np.flatnonzero(counts)
    if len(kinds) > MAX_LETTERS:
        commonest = kinds[np.argsort(-counts[kinds], kind="stable")[: MAX_LETTERS - 1]]
        kinds = np.union1d(commonest, [ord(RARE)])
    table = np.full(max(len(counts), ord(RARE) + 1), kinds.searchsorted(ord(RARE)), int)
    table[kinds] = np.arange(len(kinds))
    stretches = np.array_split(table[codes], min(STRETCHES, len(codes) // shortest_stretch))
    training = [each for at, each in enumerate(stretches) if at % 10 != 9]
    return Corpus("".join(map(chr, kinds)), *map(np.concatenate, (training, stretches[9::10])))


@lru_cache(maxsize=1)
def names() -> Corpus:
    """A line break ends each name."""
    lines = Path("data/names.txt").read_text("utf-8").splitlines(keepends=True)
    random.Random(0).shuffle(lines)
    return corpus_of("".join(lines))


@lru_cache(maxsize=1)
def opened(file: Path) -> Corpus:
    text = unicodedata.normalize("NFC", file.read_text("utf-8-sig"))
    if "\0" in text:
        raise NoPictureError(say("This file is not plain text. Save it as UTF-8 text."))
    if len(text) < SHORTEST:
        why = say_count(
            len(text),
            "This text is too short to learn from. It has {count:,} letter, and needs {least:,}.",
            "This text is too short to learn from. It has {count:,} letters, and needs {least:,}.",
            least=SHORTEST,
        )
        raise NoPictureError(why)
    if len(set(text[:100_000])) < 2:
        raise NoPictureError(say("This text is one letter over and over, so it teaches nothing."))
    return corpus_of(text)
