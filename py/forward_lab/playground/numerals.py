"""Numbers as spreadsheets and people write them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from forward_lab.playground.questions import answer_to
from forward_lab.playground.state import Json
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.words import say
from forward_lab.weight_files import quoted

LOOK_AHEAD = 60  # cells of a column, to tell the decimal mark
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "?"}
TRUTHS = {"true": 1.0, "false": 0.0}
NUMBER = re.compile(
    r"'?(?P<sign>[-+(]?)[$€£¥]?(?P<late_sign>-?)(?P<digits>[.,]?\d[\d.,]*)"
    r"(?P<power>e[-+]?\d+)?(?P<percent>%?)[$€£¥]?(?P<end>\)?)"
)
POWER_OF_TEN = re.compile(r"(?:^(?P<alone>[-−]?)|\s*[×x*·]\s*)10(?P<power>⁻?[⁰¹²³⁴-⁹]+)$")
# A space or an apostrophe may group digits, but `5'11` and `1 2` are not numbers.
SPACING = re.compile(r"(?<=\d)[ '’](?=\d{2,3}[ '’]\d{3}|\d{3}(?!\d))|(?<!\d) | (?!\d)")
EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # 1,234 is a thousand in London and one in Berlin
WRITTEN = {
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}(\{other}\d{{2,3}})*\{other}\d{{3}})(\{mark}\d*)?")
    for mark, other in (".,", ",.")
}


@dataclass
class Column:
    name: str
    values: Array  # NaN where a cell is not a number
    cells: Sequence[str] | None  # kept only if there is such a cell

    @property
    def label(self) -> str:
        return quoted(shown_name(self.name))

    @property
    def numeric(self) -> bool:
        """Most of its cells are numbers."""
        filled = sum(not is_missing(cell) for cell in self.cells) if self.cells else 1
        return bool(2 * np.isfinite(self.values).sum() >= max(filled, 1))


def shown_name(name: str) -> str:
    """A column with no header is `column 3` in answers and scripts, whatever the language."""
    unnamed = re.fullmatch(r"column (\d+)", name)
    return say("column {number}", number=unnamed[1]) if unnamed else name


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def _with_exponent(found: re.Match[str]) -> str:
    factor = "" if found["alone"] is None else f"{found['alone']}1"
    return f"{factor}e{unicodedata.normalize('NFKC', found['power'])}"


def _match(cell: str) -> re.Match[str] | None:
    text = cell.strip()
    if not text.isascii():
        text = POWER_OF_TEN.sub(_with_exponent, text)
        if any(sign.isdigit() and not sign.isdecimal() for sign in text):
            return None  # a footnote's mark, which NFKC would make one more digit
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    found = NUMBER.fullmatch(SPACING.sub("", text).lower())
    return found if found and (found["sign"] == "(") == bool(found["end"]) else None


def is_number(cell: str) -> bool:
    return bool(_match(cell)) or cell.strip().lower() in TRUTHS


def _number(cell: str, mark: str) -> float:
    """`mark` is the column's decimal mark. NaN is for what is not a number."""
    found = _match(cell)
    if not found:
        return TRUTHS.get(cell.strip().lower(), math.nan)
    digits = found["digits"]
    marks = [mark] if EITHER.fullmatch(digits) else [".", ","]
    used = next((each for each in marks if WRITTEN[each].fullmatch(digits)), None)
    if not used:
        return math.nan
    plain = digits.replace("," if used == "." else ".", "").replace(",", ".")
    value = float(plain + (found["power"] or "")) / (100 if found["percent"] else 1)
    negative = found["sign"] in ("-", "(") or found["late_sign"]
    return math.nan if math.isinf(value) else -value if negative else value


def _with_marks(cells: Sequence[str]) -> list[str]:
    """The digits of the first numbers that have a point or a comma."""
    if not re.search("[.,]", "".join(cells)):  # far quicker than a look at each
        return []
    marked = islice((cell for cell in cells if "," in cell or "." in cell), LOOK_AHEAD)
    return [found["digits"] for found in map(_match, marked) if found]


def _shown_by(numbers: list[str]) -> set[str]:
    """The decimal marks of those that can be read in only one way."""
    readings = ([mark for mark in WRITTEN if WRITTEN[mark].fullmatch(each)] for each in numbers)
    return {marks[0] for marks in readings if len(marks) == 1}


def _has_hundreds(cells: Sequence[str]) -> bool:
    """Among numbers such as 950, 1.250 may well be a thousand, whatever other columns show."""
    whole = islice((cell for cell in cells if "," not in cell and "." not in cell), LOOK_AHEAD)
    return any(len(found["digits"]) in (2, 3) for found in map(_match, whole) if found)


def _decimal_mark(name: str, cells: Sequence[str], usual: str | None, answers: Json) -> str:
    """The column's own, or else the file's `usual` one, or else a question."""
    numbers = _with_marks(cells)
    if len(own := _shown_by(numbers)) == 1:
        return own.pop()
    doubtful = next(filter(EITHER.fullmatch, numbers), None)
    if not doubtful or (usual and not (usual in doubtful and _has_hundreds(cells))):
        return usual or "."
    whole, sign, rest = doubtful[:-4], doubtful[-4], doubtful[-3:]
    text = say(
        "Column {column} has `{number}`. Does its `{sign}` mark thousands or decimals?",
        column=quoted(shown_name(name)),
        number=doubtful,
        sign=sign,
    )
    options = {
        "," if sign == "." else ".": say("Thousands: it is {number}", number=whole + rest),
        sign: say("Decimals: it is between {low} and {high}", low=whole, high=int(whole) + 1),
    }
    return answer_to(answers, f"decimal {sign}", text, options) or usual or "."


def _column(name: str, cells: Sequence[str], mark: str) -> Column:
    whole = "".join(cells)
    try:
        if "_" in whole or (mark == "," and "." in whole):
            raise ValueError  # Python would read these in its own way
        values = np.fromiter(map(float, cells), float, len(cells))
        values[np.isinf(values)] = np.nan
    except ValueError:
        known = {cell: _number(cell, mark) for cell in set(cells)}
        values = np.fromiter(map(known.__getitem__, cells), float, len(cells))
    words = cells[0].strip().lower() in TRUTHS  # they make better names for classes than 0 and 1
    return Column(name, values, cells if words or np.isnan(values).any() else None)


def columns_of(
    named: list[tuple[str, Sequence[str]]], separator: str, answers: Json
) -> list[Column]:
    shown = _shown_by([number for _, cells in named for number in _with_marks(cells)])
    usual = shown.pop() if len(shown) == 1 else "." if separator == "," and not shown else None
    return [_column(*each, _decimal_mark(*each, usual, answers)) for each in named]
