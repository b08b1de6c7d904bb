"""The rows of a CSV file, however a spreadsheet saved it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from forward_lab.tutor.words import say

LOOK_AHEAD = 60  # rows, to tell the separator
# What spreadsheets write. Given every encoding, a few names often fit a rare one best.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "mac-roman"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "iso8859-9", "cp1255", "cp1256"),
    *("cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
)
CLOSE = 0.15  # of the best reading's confidence. On lists of names, the true one has been at 0.2
# No spelling has a capital or a foreign sign inside a word, as `GarcÌa` has.
GARBLED = re.compile(r"[a-z][À-Þ]|[A-Za-z][^\0-\x7fÀ-ɏ’‘–—\s][a-z]|[\x80-\x9f\ufffd]")
MAX_READINGS, MAX_WORDS = 5, 4
WHICH_SPELLING = "The file does not say how its letters are encoded. Which spelling is right?"

# Given some words as each encoding reads them, the likeliest first, it names the right encoding.
Choose = Callable[[dict[str, str]], str]


def _differing_words(readings: dict[str, str]) -> dict[str, str]:
    cells = {name: re.split(r'[\t\r\n;|,"]', text) for name, text in readings.items()}
    shown: dict[str, str] = {}
    for name, own in cells.items():
        # Each other reading gets a word that tells it from this one.
        others = (set(other) for other in cells.values() if other is not own)
        words = (next((cell for cell in own if cell not in other), "") for other in others)
        shown[name] = " · ".join([*dict.fromkeys(w.strip()[:60] for w in words if w)][:MAX_WORDS])
    return shown


def _text(data: bytes, choose: Choose) -> str:
    import chardet  # a download of its own, which the playground does not need to start

    # Rows of plain numbers would drown the few words that tell.
    lines = data.splitlines(keepends=True)
    telling = b"".join(line for line in lines if not line.isascii() or b"\0" in line)
    ranked = chardet.detect_all(
        telling,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        include_encodings=ENCODINGS,
        prefer_superset=True,
    )
    readings: dict[str, tuple[str, float]] = {}  # by text, as encodings share most letters
    for found in ranked:
        if name := found["encoding"]:
            readings.setdefault(telling.decode(name, "replace"), (name, found["confidence"]))
    if not readings:
        raise ValueError(say("This file is not text. Save its sheet as CSV, and open that."))
    texts = ([text for text in readings if not GARBLED.search(text)] or [*readings])[:MAX_READINGS]
    encoding, best = readings[texts[0]]
    if len(texts) > 1 and readings[texts[1]][1] >= CLOSE * best:
        encoding = choose(_differing_words({readings[text][0]: text for text in texts}))
    return data.decode(encoding, "replace")


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        yield from (each for each in enumerate(rows, start=1) if "".join(each[1]).strip())
    except csv.Error as error:
        raise ValueError(
            say("This is not a CSV file, or a quote is not closed: {error}.", error=error)
        ) from error


def rows_of(data: bytes, choose: Choose) -> tuple[str, Iterator[tuple[int, list[str]]]]:
    """The separator, and each row that is not empty, with its number in a spreadsheet."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError(say("This is a workbook. Save its sheet as CSV, and open that."))
    text = _text(data, choose)

    def evenness(separator: str) -> int:
        """How many rows it splits into equally many cells. A comma may be a decimal mark."""
        rows = islice(_rows(text[:100_000], separator), LOOK_AHEAD)
        return max(Counter(len(row) for _, row in rows if len(row) > 1).values(), default=0)

    separator = max("\t;|,", key=evenness)
    return separator, _rows(text, separator)
