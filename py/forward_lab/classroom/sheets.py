"""Canvas's exported gradebook and Moodle's grading worksheet: their students and columns."""

import re
import unicodedata
from collections import defaultdict
from functools import cached_property
from itertools import islice, product
from typing import Any, NamedTuple

from forward_lab.classroom.names import as_text, resembles, squeezed, with_id
from forward_lab.classroom.questions import Questions
from forward_lab.spreadsheet import WHICH_SPELLING, rows_of
from forward_lab.tutor.words import say

MAX_ROWS = 20_000
LOOK_AHEAD = 20  # rows, for the header


def _plain(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())


def _amount(cell: str) -> float | None:
    """As Canvas reads a number: the last point or comma marks the decimals."""
    found = re.fullmatch(r"(\d[\d.,]*?)(?:[.,](\d+))?(e[-+]?\d\d?)?", _plain(cell).replace(" ", ""))
    if cell.strip() and not found:
        raise ValueError(
            say(
                "The sheet gives “{text}” as an assignment's points. Export it again.",
                text=cell[:40],
            )
        )
    return found and float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}{found[3] or ''}")


def _letters(name: str) -> str:
    """The same for “Lovelace, Ada”, “Ada Lovelace” and “lovelaceada”."""
    return "".join(sorted(squeezed(name)))


class Place(NamedTuple):
    """Where one mark goes: a student's row, or those of a group's members."""

    rows: tuple[int, ...]
    label: str


class Sheet:
    platform: str
    separator = ","
    id_column: int
    name_columns: list[int]
    kept: list[int]  # the columns that go back with the name and the marks
    students: list[int]  # rows of the body
    comments: int | None = None  # the column that takes a comment
    columns: dict[int, float | None]  # those that take marks, with what each is out of

    def __init__(self, header: list[str], body: list[list[str]]) -> None:
        self.header = [name.strip() for name in header]
        self.body = [(row + [""] * len(header))[: len(header)] for row in body]
        self._names = list(map(_plain, header))
        self._rows: defaultdict[tuple[str, str], list[int]] = defaultdict(list)

    def _find(self, *names: str) -> list[int]:
        return [place for place, name in enumerate(self._names) if name in names]

    def _index(self, kind: str, columns: list[int]) -> None:
        for row in self.students:
            cells = (_plain(self.body[row][place]) for place in columns)
            for cell in {re.sub(r"^(\d+)\.0+$", r"\1", cell) for cell in cells} - {""}:  # 101.0
                self._rows[kind, cell].append(row)

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row in self.students:
            rows[_letters(self.name(row))].append(row)
        return rows

    def rows_called(self, name: str) -> list[int]:
        return self._by_name.get(_letters(name), [])

    def rows_with_id(self, typed: str) -> list[int]:
        return self._rows.get(("typed", _plain(typed)), [])

    def places_of(self, student: dict[str, Any]) -> dict[Place, bool]:
        """Where a file that this platform named points, and whether the name there agrees."""
        rows = self._rows.get(("own", student["id"]), [])
        return {self.place(row): self._is_named(row, student["name"]) for row in rows}

    def _is_named(self, row: int, name: str) -> bool:
        return resembles(name, self.name(row))

    def name(self, row: int) -> str:
        return ", ".join(self.body[row][place].strip() for place in self.name_columns)

    def place(self, row: int) -> Place:
        return Place((row,), with_id(self.name(row), self.body[row][self.id_column].strip()))

    def takes_mark(self, row: int, column: int) -> bool:
        """Canvas writes EX for an excused student, and N/A for one who was not set the work."""
        return _plain(self.body[row][column]) not in ("ex", "n/a")

    def mark(self, row: int, column: int) -> str:
        return self.body[row][column].strip() if self.takes_mark(row, column) else ""

    def is_late(self, row: int) -> bool:
        return False

    def comment(self, row: int) -> str:
        return "" if self.comments is None else self.body[row][self.comments].strip()

    def for_import(self, column: int, marks: dict[int, str]) -> list[list[str]]:
        """Whatever else went back would undo the changes made on the platform since the export."""
        raise NotImplementedError


class Canvas(Sheet):
    """Its importer finds a student by `ID`, and an assignment by `(id)` or else by its title."""

    platform = "Canvas"
    IDS = ("id", "sis user id", "sis login id", "integration id")
    NOT_A_TITLE = re.compile(r"(Current|Final|Override) (Score|Grade|Points)|\s\(\d+\)$")

    def __init__(self, header: list[str], body: list[list[str]]) -> None:
        super().__init__(header, body)
        self.name_columns = self._find("student") or self._find("lastname", "firstname")
        self.id_column = id = self._find("id")[0]
        self.students = [n for n, row in enumerate(self.body) if row[id].strip()]
        self._index("own", [id])
        self._index("typed", self._find(*self.IDS))
        in_order = (*self.IDS, "root account", "section")  # the importer goes by position
        self.kept = [place for name in in_order for place in self._find(name)[:1]]
        first = self.name_columns[0]
        possible = next((r for r in self.body if "points possible" in _plain(r[first])), None)
        possible = possible or [""] * len(header)
        self.columns = {
            place: _amount(possible[place])
            for place, name in enumerate(self._names)
            if re.search(r"\(\d+\)$", name) and "read only" not in _plain(possible[place])
        }
        self._new: dict[int, str] = {}  # what an added column is out of

    def why_not_new(self, title: str) -> str | None:
        if not title:
            return say("Give the new assignment a name.")
        if _plain(title) in {re.sub(r" \(\d+\)$", "", name) for name in self._names}:
            return say(
                "The sheet has “{title}” already. Choose it, or give the new one another name.",
                title=title,
            )
        if self.NOT_A_TITLE.search(title):
            return say(
                "Canvas would not read “{title}” as a new assignment. Give it another name.",
                title=title,
            )
        return None

    def add_column(self, title: str, out_of: str) -> int:
        self._new[len(self.header)] = out_of
        self.header.append(title)
        for row in self.body:
            row.append("")
        return len(self.header) - 1

    def for_import(self, column: int, marks: dict[int, str]) -> list[list[str]]:
        rows = [["Student", *(self.header[place] for place in (*self.kept, column))]]
        if column in self._new:
            rows.append(["Points Possible", *[""] * len(self.kept), self._new[column]])
        for row, mark in marks.items():
            rows.append([as_text(self.name(row)), *(self.body[row][p] for p in self.kept), mark])
        return rows


class Moodle(Sheet):
    """Its headings are in the teacher's language, so columns are also told by what they hold."""

    platform = "Moodle"
    PARTICIPANT = re.compile(r"\s*[^\d,;]+?(\d+)\s*")
    COMMENTS = re.compile(
        r"^feedback comments$|als kommentar|comentarios de retro|par commentaires"
    )
    TIME = re.compile(r"-|.{0,60}(\d{4}|\d:\d\d).{0,30}")

    def __init__(self, header: list[str], body: list[list[str]]) -> None:
        super().__init__(header, body)
        self.id_column = id = (self._find("identifier") or [0])[0]
        numbers = {n: self.PARTICIPANT.fullmatch(row[id]) for n, row in enumerate(self.body)}
        self.students = [row for row, found in numbers.items() if found]
        for row, found in numbers.items():
            if found:
                self._rows["own", found[1]].append(row)
        is_english = bool(self._find("identifier"))
        self.name_columns = self._find("full name") or [id if is_english else id + 1]
        most = self._find("maximum grade") or [*filter(self._holds_maximum, range(2, len(header)))]
        if not most or not self.students:
            raise ValueError(
                say(
                    "This Moodle worksheet has no students, or no column “Maximum grade”. The "
                    "assignment has to be graded in points."
                )
            )
        grade = (self._find("grade") or [most[-1] - 1])[0]
        rows = [self.body[row] for row in self.students]
        self.columns = {grade: next(filter(None, (_amount(row[most[-1]]) for row in rows)), None)}
        about = {*range(grade), *self._find("email address", "id number", "username")}
        about -= {grade, *self.name_columns}
        self._index("typed", [*about])
        self._groups = self._groups_in(self._find("group") or sorted(about - {id}))
        # The importer refuses a sheet without the time of each grade, and spares any newer grade.
        later = range(most[-1] + 1, len(header))
        self.kept = self._find("last modified (grade)") or [*filter(self._holds_times, later)]
        self.comments = next((at for at in later if self.COMMENTS.search(self._names[at])), None)
        self.kept = [at for at in self.kept if at != self.comments]

    def _holds_maximum(self, column: int) -> bool:
        cells = {self.body[row][column].strip() for row in self.students}
        return len(cells) == 1 and bool(re.fullmatch(r"\d+[.,]\d+", cells.pop()))

    def _holds_times(self, column: int) -> bool:
        return all(self.TIME.fullmatch(self.body[row][column].strip()) for row in self.students)

    def _groups_in(self, columns: list[int]) -> dict[str, list[Place]]:
        """By what is left of a group's name in that of its folder."""
        members, groups = defaultdict(list), defaultdict(list)
        for column, row in product(columns, self.students):
            members[self.header[column], self.body[row][column].strip()].append(row)
        for (heading, name), rows in members.items():
            if name:
                groups[squeezed(name)].append(Place(tuple(rows), f"{heading}: {name}"))
        return groups

    def places_of(self, student: dict[str, Any]) -> dict[Place, bool]:
        """A group's folder looks like a participant's, but its number is not in the worksheet."""
        groups = self._groups.get(squeezed(student["name"]), [])
        return super().places_of(student) | dict.fromkeys(groups, True)

    def _is_named(self, row: int, name: str) -> bool:
        """Older folders have the group's name in front, and anonymous ones say “Participant”."""
        anonymous = squeezed(self.body[row][self.id_column]).rstrip("0123456789")
        return squeezed(name).endswith((*filter(None, (squeezed(self.name(row)), anonymous)),))

    def takes_mark(self, row: int, column: int) -> bool:
        locked = (self.body[row][place] for place in self._find("grade can be changed"))
        return "no" not in map(_plain, locked)

    def is_late(self, row: int) -> bool:
        return any("late" in self.body[row][place].split() for place in self._find("status"))

    def for_import(self, column: int, marks: dict[int, str]) -> list[list[str]]:
        who = dict.fromkeys([self.id_column, *self.name_columns])
        rows = [[self.header[place] for place in (*who, column, *self.kept)]]
        for row, mark in marks.items():
            cells = self.body[row]
            rows.append([*(as_text(cells[p]) for p in who), mark, *(cells[p] for p in self.kept)])
        return rows


def read_sheet(data: bytes, questions: Questions) -> Sheet:
    """Until the teacher has said how its names are spelt, it has the likeliest spelling."""

    def spelling(readings: dict[str, str]) -> str:
        options = [*readings.values()]
        return [*readings][
            questions.ask(("encoding", options), say(WHICH_SPELLING), [], options) or 0
        ]

    separator, numbered = rows_of(data, spelling)
    rows = [row for _, row in islice(numbered, MAX_ROWS + 1)]
    if len(rows) > MAX_ROWS:
        raise ValueError(say("The sheet has more than the limit of {most:,} rows.", most=MAX_ROWS))
    for number, header in enumerate(rows[:LOOK_AHEAD]):
        names, body = set(map(_plain, header)), rows[number + 1 :]
        if {"id", "section"} <= names and names & {"student", "lastname"}:
            sheet = Canvas(header, body)
            sheet.separator = ";" if separator == ";" else ","  # the two that Canvas reads
            return sheet
        translated = len(header) > 5 and body and Moodle.PARTICIPANT.fullmatch(body[0][0])
        if "identifier" in names or (translated and all(map(str.strip, header[:5]))):
            return Moodle(header, body)
    raise ValueError(
        say("This is neither a gradebook exported from Canvas nor a grading worksheet from Moodle.")
    )
