"""Reads the table in a CSV file, and takes inputs and a target from it."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import Any

import numpy as np

from forward_lab.playground.numerals import Column, columns_of, is_missing, shown_name
from forward_lab.playground.questions import NeedsAnswerError, answer_to
from forward_lab.playground.state import Json, unpacked
from forward_lab.playground.table_rows import (
    LOOK_AHEAD,
    Record,
    filled,
    header_and_body,
    without_summaries,
)
from forward_lab.spreadsheet import WHICH_SPELLING, rows_of
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.words import say, say_count
from forward_lab.weight_files import quoted

MAX_BYTES, MAX_ROWS, MAX_CELLS = 128 * 2**20, 250_000, 8_000_000
MAX_CLASSES, LIKELY_CLASSES = 100, 20
IDENTIFIER = re.compile(r"[a-z]I[dD]$|(?i:(^|[ _.-])(id|no|nr|key|#)\.?$|^id[ _.-])")
COUNTER = re.compile(r"^column 1$|unnamed|index|idx|row|num|sample|obs|case|record", re.I)
# How a table was read before these were asked, so that a stored run goes on with the same rows.
UNASKED = {"header": "data", "notes": "out", "summaries": "data"}
UNASKED |= dict.fromkeys(("decimal .", "decimal ,", "encoding"), "")


@dataclass
class Table:
    columns: list[Column]
    rows: list[int]  # as a spreadsheet numbers them


def _records(rows: Iterable[Record]) -> list[Record]:
    records, cells = [], 0
    for record in rows:
        records.append(record)
        cells += len(record[1])
        if len(records) > MAX_ROWS + LOOK_AHEAD or cells > MAX_CELLS:
            raise _too_large()
    return records


def _too_large() -> ValueError:
    return ValueError(
        say(
            "The file is past the limit of {rows:,} rows, {cells:,} cells or {size} MB. Open a "
            "part of it.",
            rows=MAX_ROWS,
            cells=MAX_CELLS,
            size=MAX_BYTES // 2**20,
        )
    )


def _columns(header: list[str], body: list[Record], separator: str, answers: Json) -> list[Column]:
    width = len(header) or max(Counter(len(row) for _, row in body).most_common(1), default=[0])[0]
    for number, row in body:
        if len(row) > width and filled(row[width:]):
            raise ValueError(
                say_count(
                    len(row),
                    "Row {row} has {count} cell, but the table has {width}.",
                    "Row {row} has {count} cells, but the table has {width}.",
                    row=number,
                    width=width,
                )
            )
    cells = zip_longest(*(row for _, row in body), fillvalue="")
    named: list[tuple[str, Sequence[str]]] = [
        (name.strip() or f"column {index + 1}", column)
        for index, (name, column) in enumerate(zip(header or [""] * width, cells, strict=False))
        if name.strip() or "".join(column).strip()
    ]
    if len(named) < 2 or len(body) < 2:
        raise ValueError(
            say("The file needs two rows and two columns at least: an input and a target.")
        )
    return columns_of(named, separator, answers)


def read_table(data: bytes, answers: Json) -> Table:
    if len(data) > MAX_BYTES:
        raise _too_large()

    def spelling(readings: dict[str, str]) -> str:
        answer = answer_to(answers, "encoding", say(WHICH_SPELLING), readings)
        return answer if answer in readings else next(iter(readings))

    separator, rows = rows_of(data, spelling)
    header, body = header_and_body(_records(rows), answers)
    if len(body) > MAX_ROWS:
        raise _too_large()
    columns = _columns(header, body, separator, answers)
    kept = without_summaries(body, columns, answers)
    if len(kept) < len(body):
        columns = _columns(header, kept, separator, answers)
    return Table(columns, [number for number, _ in kept])


@lru_cache(maxsize=1)
def _table(held: str, answers: str) -> Table:
    return read_table(unpacked(json.loads(held)), json.loads(answers))


def _opened(choice: Json) -> Table:
    held = json.dumps({key: choice[key] for key in ("file", "bytes") if key in choice})
    answers = choice.get("answers", {})
    try:
        return _table(held, json.dumps(answers))
    except NeedsAnswerError:
        if choice.get("target") is None:
            raise
        return _table(held, json.dumps(UNASKED | answers))


def _fault(table: Table, column: Column, wrong: Any) -> str | None:
    """Names the first of the cells that are wrong."""
    places = np.flatnonzero(wrong)
    if not column.cells or not len(places):
        return None
    cell = column.cells[places[0]].strip()
    fault = say(
        "Row {row}, column {column}: the value is missing."
        if is_missing(cell)
        else "Row {row}, column {column}: {cell} is not a number.",
        row=table.rows[places[0]],
        column=column.label,
        cell=quoted(cell),
    )
    if more := len(places) - 1:
        fault += " " + say_count(
            more, "The column has {count:,} more like it.", "The column has {count:,} more like it."
        )
    return fault


def _numbers(table: Table, column: Column) -> Array:
    if fault := _fault(table, column, np.isnan(column.values)):
        raise ValueError(f"{fault} " + say("Correct the file, or leave the column out."))
    return column.values


def _label(cell: str) -> str:
    """`Rose` and `rose.` are one class, though `A` and `a` may be two."""
    text = unicodedata.normalize("NFKC", cell)
    return text.casefold().removesuffix(".") if len(text) > 1 else text


def _check_labels(table: Table, column: Column, cells: dict[int, str], answers: Json) -> None:
    """`NA` may be North America. Among numbers, a text may be a slip, unless it is like `3+`."""
    among_numbers = column.numeric and bool(np.isnan(column.values).any())
    for cell, times in Counter(cells.values()).items():
        is_range = times > 1 and any(map(str.isdigit, cell))
        if not is_missing(cell) and (is_range or not among_numbers):
            continue
        text = say(
            "In column {column}, is {cell} the name of a class?",
            column=column.label,
            cell=quoted(cell),
        )
        options = {
            "class": say("It is a class"),
            "fault": say("It is a missing value or a mistake"),
        }
        if (
            not cell
            or answer_to(answers, f"class {cell} in {column.name}", text, options) != "class"
        ):
            fault = _fault(table, column, [cells.get(i) == cell for i in range(len(table.rows))])
            raise ValueError(f"{fault} " + say("Correct the file, or choose another target."))


def _classes(table: Table, column: Column, answers: Json) -> tuple[Array, list[str]]:
    """Those that are numbers come first."""
    is_text = np.isnan(column.values)
    if column.cells and not (column.numeric and is_text.any()):
        is_text[:] = True
    cells = {i: cell.strip() for i, cell in enumerate(column.cells or ()) if is_text[i]}
    numbers = sorted(set(column.values[~is_text].tolist()))
    usual = {_label(cell): cell for cell, _ in reversed(Counter(cells.values()).most_common())}
    texts = sorted(usual.values())
    names = [f"{number:.15g}" for number in numbers] + texts
    if not 2 <= len(names) <= MAX_CLASSES:
        raise ValueError(
            say(
                "Classes need from 2 to {limit} different values, and {column} has {found:,}. "
                "Choose another target.",
                limit=MAX_CLASSES,
                column=column.label,
                found=len(names),
            )
        )
    _check_labels(table, column, cells, answers)
    order = {_label(name): number for number, name in enumerate(texts, start=len(numbers))}
    known = {cell: order[_label(cell)] for cell in set(cells.values())}
    labels = np.searchsorted(numbers, column.values)
    labels[is_text] = [known[cell] for cell in cells.values()]
    return labels.astype(float), [name[:80] for name in names]


def _numbers_the_rows(column: Column) -> bool:
    """In a sorted file such a column gives the answer away. Years count up too, and are inputs."""
    values = column.values
    if len(values) < 3 or len(set(values.tolist())) < len(values) or (values % 1 != 0).any():
        return False
    counts = (np.diff(values) == 1).all() and COUNTER.search(column.name)
    return bool(counts or IDENTIFIER.search(column.name))


def _gaps(column: Column) -> int:
    """Among texts, `NA` may be a class."""
    cells = column.cells or ()
    return sum(map(is_missing, cells)) if column.numeric else len(cells) - filled(cells)


def question(choice: Json) -> Json:
    """What the page needs in order to ask which columns to use, and its first suggestion."""
    table = _opened(choice)
    targets = []

    def described(index: int, column: Column) -> Json:
        numbers = set(column.values[~np.isnan(column.values)].tolist())
        texts = set() if column.numeric else set(column.cells or ())
        few = len(numbers) <= min(LIKELY_CLASSES, max(len(table.rows) / 2, 2))
        idle = None
        if column.numeric and len(numbers) == 1:
            idle = "constant"
        elif _numbers_the_rows(column):
            idle = "counter"
        labels = 2 <= len(texts) <= min(MAX_CLASSES, max(len(table.rows) - 1, 2))
        if not idle and (column.numeric or labels) and 2 * _gaps(column) < len(table.rows):
            targets.append(index)
        return {
            "name": shown_name(column.name)[:80],
            "numeric": column.numeric,
            "input": column.numeric and not idle,
            "idle": idle,
            "classify": not column.numeric or (few and not any(n % 1 for n in numbers)),
            "fault": _fault(table, column, np.isnan(column.values)),
        }

    columns = [described(*each) for each in enumerate(table.columns)]
    target = targets[-1] if targets else len(columns) - 1
    return {"key": "columns", "rows": len(table.rows), "options": columns, "target": target}


def chosen(choice: Json) -> tuple[Array, Array, list[str] | None, list[str]]:
    """The inputs, the targets, the names of the classes, and the names of the columns."""
    table = _opened(choice)
    target = table.columns[choice["target"]]
    inputs = [table.columns[index] for index in choice["columns"] if index != choice["target"]]
    if not inputs:
        raise ValueError(say("Choose at least one column of numbers as an input."))
    X = np.column_stack([_numbers(table, column) for column in inputs])
    names = [column.name[:80] for column in (*inputs, target)]
    if choice["classify"]:
        return X, *_classes(table, target, choice.get("answers", {})), names
    return X, _numbers(table, target)[:, None], None, names
