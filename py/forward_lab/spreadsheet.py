"""The rows of a CSV file, however a spreadsheet saved it."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice

LOOK_AHEAD = 60  # rows, to tell the separator
# What spreadsheets write. Given every encoding, a few names often fit a rare one best.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "mac-roman"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "iso8859-9", "cp1255", "cp1256"),
    *("cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
)


def _text(data: bytes) -> str:
    import chardet  # a download of its own, which the playground does not need to start

    # Rows of plain numbers would drown the few words that tell.
    lines = data.splitlines(keepends=True)
    telling = b"".join(line for line in lines if not line.isascii() or b"\0" in line)
    found = chardet.detect(
        telling, max_bytes=len(data) + 1, include_encodings=ENCODINGS, prefer_superset=True
    )
    if not found["encoding"]:
        raise ValueError("This file is not text. Save its sheet as CSV, and open that.")
    return data.decode(found["encoding"], "replace")


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        yield from (each for each in enumerate(rows, start=1) if "".join(each[1]).strip())
    except csv.Error as error:
        raise ValueError(f"This is not a CSV file, or a quote is not closed: {error}.") from error


def rows_of(data: bytes) -> tuple[str, Iterator[tuple[int, list[str]]]]:
    """The separator, and each row that is not empty, with its number in a spreadsheet."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError("This is a workbook. Save its sheet as CSV, and open that.")
    text = _text(data)

    def evenness(separator: str) -> int:
        """How many rows it splits into equally many cells. A comma may be a decimal mark."""
        rows = islice(_rows(text[:100_000], separator), LOOK_AHEAD)
        return max(Counter(len(row) for _, row in rows if len(row) > 1).values(), default=0)

    separator = max("\t;|,", key=evenness)
    return separator, _rows(text, separator)
