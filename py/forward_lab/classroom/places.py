"""Which rows of a platform's sheet each student's mark goes in."""

from collections import defaultdict
from typing import Any

from forward_lab.classroom.names import resembles, with_id
from forward_lab.classroom.questions import Questions
from forward_lab.classroom.sheets import Place, Sheet
from forward_lab.tutor.words import say

Json = dict[str, Any]


def _candidates(sheet: Sheet, student: Json) -> tuple[list[Place], bool]:
    """The places that the student may belong in, and whether all the evidence is for just one."""
    name = student["name"]
    own = sheet.places_of(student) if student["source"] == sheet.platform else {}
    if agreeing := [place for place, agrees in own.items() if agrees]:
        return agreeing, len({place.rows for place in agreeing}) == 1
    ids = [student["typedId"]]
    if student["source"] in ("typed", "Blackboard"):  # other platforms' numbers mean nothing here
        ids.insert(0, student["id"])
    by_id = [*dict.fromkeys(row for id in ids for row in sheet.rows_with_id(id))]
    by_name = sheet.rows_called(name)
    places = [*dict.fromkeys([*own, *map(sheet.place, by_id + by_name)])]
    if own or len(by_id) != 1:
        return places, False
    if by_name:
        return places, by_id[0] in by_name
    return places, name in ids or resembles(name, sheet.name(by_id[0]))


def _label(student: Json) -> str:
    return with_id(student["name"], student["id"])


def place_students(
    sheet: Sheet, students: list[Json], questions: Questions
) -> tuple[dict[int, Json], list[Json]]:
    """The student for each row that has one, and the students who fit no row."""
    claims: defaultdict[int, list[Json]] = defaultdict(list)
    unmatched = []
    for student in students:
        places, is_sure = _candidates(sheet, student)
        if not places:
            unmatched.append(student)
            continue
        answer: int | None = 0
        if not is_sure:
            who, labels = _label(student), [place.label for place in places]
            answer = questions.ask(
                ("place", student["files"], who, sheet.platform, labels),
                say(
                    "Who is {student} in the {platform} sheet? "
                    "The name and the ID do not point to one place.",
                    student=who,
                    platform=sheet.platform,
                ),
                [student["path"]],
                [*labels, say("Leave it out of the sheet")],
            )
        if answer is not None and answer < len(places):
            for row in places[answer].rows:
                claims[row].append(student)
    placed = {}
    for row, rivals in claims.items():
        answer = 0
        if len(rivals) > 1:
            who = sheet.place(row).label
            works = [(_label(each), each["path"], each["files"]) for each in rivals]
            options = [say("{student}, in {file}", student=name, file=at) for name, at, _ in works]
            text = say("Which work counts for {student}?", student=who)
            answer = questions.ask(("rivals", who, works), text, [], options)
        if answer is not None:
            placed[row] = rivals[answer]
    return placed, unmatched
