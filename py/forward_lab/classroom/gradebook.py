"""The marks as CSV: a table of our own, and the platform's own sheet with the totals filled in."""

import csv
import io
import re
from binascii import a2b_base64
from collections.abc import Iterable, Sequence
from typing import Any

from forward_lab.classroom.names import as_text, tidy
from forward_lab.classroom.places import place_students
from forward_lab.classroom.questions import Questions
from forward_lab.classroom.returning import as_html, is_same_comment
from forward_lab.classroom.sheets import Canvas, Sheet, read_sheet
from forward_lab.tutor.words import say

Json = dict[str, Any]

NEW_COLUMN = -1


def _number(value: float, decimals: int) -> str:
    return f"{value:.{decimals}f}".rstrip("0").removesuffix(".")


def _csv(rows: Iterable[Sequence[str]], separator: str = ",") -> str:
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    text = file.getvalue()
    return text if text.isascii() else f"\ufeff{text}"  # without it, Excel garbles names


def _total(student: Json) -> float | None:
    """While one answer has no mark, neither has the student."""
    return None if None in student["points"] else float(sum(student["points"]))


def _header(exercises: Iterable[str] = ()) -> list[str]:
    return [say("name"), say("id"), say("late"), *exercises, say("total")]


def _table(students: list[Json], headings: Iterable[str]) -> str:
    rows = [
        [
            as_text(each["name"]),
            as_text(each["id"]),
            say("yes" if each["late"] else "no"),
            *("" if mark is None else _number(mark, 4) for mark in (*each["points"], _total(each))),
        ]
        for each in students
    ]
    return _csv([[*map(as_text, _header(headings))], *rows])


def _column(sheet: Sheet, request: Json) -> int | str:
    """Where the marks go, or what the teacher has yet to say. An empty column may be any exam's."""
    if not isinstance(sheet, Canvas):
        return next(iter(sheet.columns))
    column, title = request.get("column"), tidy(request.get("title", ""))
    if column == NEW_COLUMN:
        out_of = _number(request["possible"], 2)
        return sheet.why_not_new(title) or sheet.add_column(as_text(title), out_of)
    if column in sheet.columns:
        return int(column)
    return say("Choose the assignment that these marks are for.")


def _is_same(cell: str, mark: str) -> bool:
    try:
        return float(cell.replace(",", ".")) == float(mark)
    except ValueError:  # a letter grade
        return False


def _with_comments(
    table: list[list[str]], sheet: Sheet, placed: dict[int, Json], replaces: bool
) -> list[str]:
    """Adds their column. Gives those who had another comment, which an empty cell would erase."""
    if sheet.comments is None:
        return []
    table[0].append(sheet.header[sheet.comments])
    commented = []
    for cells, (row, student) in zip(table[1:], placed.items(), strict=True):
        old, new = sheet.comment(row), as_html(student.get("feedback", []))
        differs = old and not is_same_comment(old, new)
        commented += [sheet.name(row)] if differs else []
        safe = re.sub(r"^[=+@-]", lambda sign: f"&#{ord(sign[0])};", old)
        cells.append(safe if differs and not replaces else new)
    return commented


def _marks(sheet: Sheet, column: int, placed: dict[int, Json], request: Json) -> Json:
    possible = request["possible"]
    out_of = sheet.columns.get(column) or possible
    scale = out_of / possible if possible and request.get("scaled", True) else 1
    marks, differing, barred = {}, [], []
    for row, student in sorted(placed.items()):
        if not sheet.takes_mark(row, column):
            barred.append(f"{sheet.name(row)}: {sheet.body[row][column]}".removesuffix(": "))
        elif (total := _total(student)) is not None:
            old, new = sheet.mark(row, column), _number(total * scale, 2)
            differs = old and not _is_same(old, new)
            if differs:
                differing.append(f"{sheet.name(row)}: {old} → {new}")
            if not differs or request.get("replace"):
                marks[row] = new
    table, filled = sheet.for_import(column, marks), {row: placed[row] for row in marks}
    commented = _with_comments(table, sheet, filled, bool(request.get("replaceComments")))
    lists = {"differing": differing, "barred": barred, "commented": commented}
    return {"csv": _csv(table, sheet.separator), "outOf": out_of, "filled": len(marks), **lists}


def _fill(request: Json) -> Json:
    """Also gives the students the sheet's names, and Moodle's word on who was late."""
    questions = Questions(request.get("answers", {}))
    sheet = read_sheet(a2b_base64(request["sheet"]), questions)
    if questions.are_open:
        waiting = {
            "questions": questions.asked,
            "needs": say("Say how the sheet's names are spelt."),
        }
        return {"platform": sheet.platform, "columns": [], "missing": [], "notices": [], **waiting}
    placed, unmatched = place_students(sheet, request["students"], questions)
    for row, student in placed.items():
        student["late"] = student["late"] or sheet.is_late(row)
        if student["source"] != "Moodle":
            student["name"] = sheet.name(row) or student["name"]
    reason = say(
        "Unmatched: no row of the {platform} sheet has this student's ID or name.",
        platform=sheet.platform,
    )
    report = {
        "platform": sheet.platform,
        "columns": [
            [place, sheet.header[place], sum(bool(sheet.mark(r, place)) for r in sheet.students)]
            for place in sheet.columns
        ],
        "missing": [sheet.name(row) for row in sheet.students if row not in placed],
        "notices": [{"file": s["path"], "who": s["name"], "reason": reason} for s in unmatched],
        "questions": questions.asked,
    }
    column = _column(sheet, request)
    if isinstance(column, str):
        return report | {"needs": column}
    return report | _marks(sheet, column, placed, request)


def gradebook(request: Json) -> Json:
    students = request["students"]
    sheet = _fill(request) if request.get("sheet") else None
    taken = {each.casefold() for each in (*_header(), say("Student"))}  # the page's table has that
    headings = {
        id: say("{id} (exercise)", id=id) if id.casefold() in taken else id
        for id in request["exercises"]
    }
    return {
        "csv": _table(students, headings.values()),
        "headings": headings,
        "sheet": sheet,
        "students": [{"name": each["name"], "late": each["late"]} for each in students],
    }
