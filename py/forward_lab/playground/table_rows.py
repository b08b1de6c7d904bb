"""Which rows of a file are data, among titles, the header, units, notes and summaries."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from forward_lab.playground.numerals import Column, is_missing, is_number
from forward_lab.playground.questions import answer_to
from forward_lab.playground.state import Json
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.words import say, say_count
from forward_lab.weight_files import quoted

Record = tuple[int, list[str]]  # a row's number in the spreadsheet, and its cells

LOOK_AHEAD = 60  # rows, to tell the header
LOOK_BACK = 6  # rows at the end, whose numbers may sum up those above
MIN_SUMMED, MAX_NAMED = 3, 5
YEAR = re.compile(r"\s*(18|19|20)\d\d\s*")
TOTAL = re.compile(
    r"(\S+ ){0,2}((sub-?)?totals?|totale|totaal|gesamt|итого|合計|合计):?( \S+)?", re.I
)
STATISTIC = re.compile(
    r"(\S+ ){0,2}(sum|summe|somme|suma|averages?|avg\.?|mean|mittelwert|durchschnitt|moyenne"
    r"|promedio|m[eé]dia|平均):?( \S+)?|(median|min|max|minimum|maximum|count"
    r"|st(andar)?d\.? ?(dev\w*\.?)?|stdev|sd):?",
    re.I,
)


def filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _numbers_in(row: list[str]) -> set[int]:
    return {i for i, cell in enumerate(row) if is_number(cell)}


def _start_of(row: list[str]) -> str:
    return quoted(", ".join(cell.strip() for cell in row if cell.strip()))


def _left_out(records: list[Record], key: str, text: str, answers: Json) -> bool:
    named = [
        say("Row {row} is {cells}.", row=number, cells=_start_of(row))
        for number, row in records[:MAX_NAMED]
    ]
    if len(records) > MAX_NAMED:
        named.append(
            say_count(
                len(records),
                "There is {count:,} such row in all.",
                "There are {count:,} such rows in all.",
            )
        )
    options = {"out": say("Leave out"), "data": say("Keep as data")}
    return bool(records) and answer_to(answers, key, " ".join([text, *named]), options) == "out"


def _may_be_names(first: list[str], below: list[list[str]], headed: bool) -> bool:
    """A header can be made of numbers, as in `country,2019,2020`."""
    numbers = _numbers_in(first)
    texts = [(i, cell) for i, cell in enumerate(first) if i not in numbers and not is_missing(cell)]
    if any(row[i : i + 1] == [cell] for i, cell in texts for row in below):
        return False  # the name of a class
    return not headed or (len(numbers) > 1 and all(YEAR.fullmatch(first[i]) for i in numbers))


def _without_notes(body: list[Record], numeric: set[int], answers: Json) -> list[Record]:
    """A last row of one text is a note, unless it stands just where a row's name or class would."""
    end = len(body)
    while end and filled(body[end - 1][1]) == 1 and not _numbers_in(body[end - 1][1]):
        end -= 1
    short = [
        (number, row)
        for count, (number, row) in enumerate(body[end:], start=1)
        if end and number == body[end - 1][0] + count
        if not any(cell.strip() for i, cell in enumerate(row) if i in numeric)
    ]
    text = say("The file ends with text that has no numbers. Is it a note to leave out?")
    return body[:end] + ([] if _left_out(short, "notes", text, answers) else short)


def header_and_body(records: list[Record], answers: Json) -> tuple[list[str], list[Record]]:
    """Left out are titles above the header, units below it, and notes and a total at the end."""
    rows = [row for _, row in records[:LOOK_AHEAD]]
    usual = Counter(i for row in rows[len(rows) // 2 :] for i in _numbers_in(row))
    numeric = {i for i, times in usual.items() if 2 * times >= len(rows) - len(rows) // 2}
    if not numeric:
        raise ValueError(say("The file has no column of numbers. It needs one for each input."))

    def is_data(row: list[str]) -> bool:
        if row is rows[0] and len(numeric) > 1 and all(row[i : i + 1] == [str(i)] for i in numeric):
            # pandas numbers columns that have no names. A few whole numbers may well be data.
            return len(numeric) < 4 and "." not in "".join(rows[-1])
        blank = {i for i, cell in enumerate(row) if is_missing(cell)}
        found = _numbers_in(row) & numeric
        return filled(row) > 1 and bool(found) and 2 * len(found) > len(numeric - blank)

    first = next((index for index, row in enumerate(rows) if is_data(row)), 0)
    # The header is the fullest row above that has no numbers. Any row below it is data.
    above = [i for i in range(first) if not i or not _numbers_in(rows[i]) & numeric]
    header = max(above, key=lambda i: filled(rows[i]), default=-1)
    headed = bool(above) and filled(rows[header]) > 1
    if filled(rows[first]) > 1 and _may_be_names(rows[first], rows[first + 1 :], headed):
        text = say(
            "Does row {row} name the columns? It is {cells}.",
            row=records[first][0],
            cells=_start_of(rows[first]),
        )
        options = {"names": say("It names the columns"), "data": say("It is data")}
        if answer_to(answers, "header", text, options) == "names":
            header, headed = first, True
    body = records[header + 1 :]
    units = (
        [c for i, c in enumerate(body[0][1]) if i in numeric and not is_missing(c)] if body else []
    )
    if len(units) > 1 and not _numbers_in(body[0][1]):
        del body[0]
    body = _without_notes(body, numeric, answers)
    if body and re.fullmatch(r"(grand )?totals?:?", "".join(body[-1][1][:1]).strip(), re.I):
        body.pop()
    return (rows[header] if headed else []), body


def _named_as_summaries(cells: Sequence[str]) -> set[int]:
    """`average` in many rows is a class, but a subtotal comes once for each group."""
    names = {
        cell
        for cell, times in Counter(cells).items()
        if TOTAL.fullmatch(cell.strip()) or (times == 1 and STATISTIC.fullmatch(cell.strip()))
    }
    return {index for index, cell in enumerate(cells) if cell in names}


def _sums_up(value: float, others: Array) -> bool:
    """It is their sum, or their mean to enough digits that this is hardly chance."""
    rounding = 0.51 * 10.0 ** -len(np.format_float_positional(value).partition(".")[2])
    is_sum = abs(value - others.sum()) <= 1e-3 * abs(value) and value not in others
    return bool(is_sum or abs(value - others.mean()) <= rounding + 1e-9 < others.std() / 20)


def _is_summary(columns: list[Column], index: int, others: slice) -> bool:
    """By its numbers, for a summary that has no name, or one in another language."""
    matches = []
    for column in columns:
        value, rest = column.values[index], column.values[others]
        rest = rest[~np.isnan(rest)]
        if not np.isnan(value) and len(rest) >= MIN_SUMMED and rest.min() < rest.max():
            matches.append(_sums_up(value, rest))
    return 2 * sum(matches) > len(matches)


def without_summaries(body: list[Record], columns: list[Column], answers: Json) -> list[Record]:
    found = {i for column in columns for i in _named_as_summaries(column.cells or ())}
    last = range(max(len(body) - LOOK_BACK, 0), len(body))
    start = next((i for i in last if _is_summary(columns, i, slice(i))), len(body))
    if len(named := found.intersection(last)) > 1:  # what follows a block of them is one too
        start = min(start, next((i for i in sorted(named) if i + 1 in named), start))
    found.update(range(start, len(body)))
    if _is_summary(columns, 0, slice(1, start)):
        found.add(0)
    text = say("The file seems to hold totals or averages. Should training leave them out?")
    if not _left_out([body[i] for i in sorted(found)], "summaries", text, answers):
        return body
    return [record for index, record in enumerate(body) if index not in found]
