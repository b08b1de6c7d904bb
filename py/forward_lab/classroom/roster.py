"""Which files are one student's. Where the evidence disagrees, they wait for the teacher."""

import unicodedata
from collections import defaultdict
from typing import Any

from forward_lab.classroom.names import shares_a_word, squeezed, tidy, with_id
from forward_lab.classroom.questions import Questions
from forward_lab.classroom.returning import page_name
from forward_lab.classroom.senders import Sender, readings_of
from forward_lab.tutor.words import say, say_count

Json = dict[str, Any]
Readings = dict[int, list[Sender]]  # by the file's position

MAX_STUDENTS = 5000
MAX_PATH = 300
MAX_LISTED = 4


def _path(file: Json) -> str:
    return " › ".join(path[:MAX_PATH] for path in file["paths"])


def _listed(senders: list[Sender]) -> str:
    names = [*dict.fromkeys(with_id(each.name, each.id) for each in senders)]
    return " · ".join(names[:MAX_LISTED]) + " …" * (len(names) > MAX_LISTED)


def _contradict_canvas(readings: list[list[Sender]]) -> bool:
    """Whether the files under one Canvas id seem to be from someone else, or from several."""
    first = readings[0][0]
    if first.id.startswith("anon_"):  # nobody else writes that, and it has no name to compare
        return False
    signed = [each[1] for each in readings if each[1].source != "file"]
    return (
        len({each[0].name for each in readings}) > 1
        or len({squeezed(each.name) for each in signed}) > 1
        or len({each.id.casefold() for each in signed if each.id}) > 1
        or any(each.id != first.id and not shares_a_word(each.name, first.name) for each in signed)
        or (len(readings) > 1 and len(signed) < len(readings))
    )


def _senders(readings: Readings, files: list[Json], questions: Questions) -> dict[int, Sender]:
    """Anyone may call a file `lab_2_100_a.json`, so a name like Canvas's proves nothing."""
    senders = {n: each[0] for n, each in readings.items() if each[0].source != "Canvas"}
    by_id: defaultdict[str, list[int]] = defaultdict(list)
    for number in (n for n in readings if n not in senders):
        by_id[readings[number][0].id].append(number)
    doubted: defaultdict[str, list[int]] = defaultdict(list)  # by name, to ask once about `lab_…`
    for numbers in by_id.values():
        if _contradict_canvas([readings[n] for n in numbers]):
            doubted[readings[numbers[0]][0].name] += numbers
        else:
            senders |= {n: readings[n][0] for n in numbers}
    for numbers in doubted.values():
        canvas, others = (_listed([readings[n][at] for n in numbers]) for at in (0, 1))
        answer = questions.ask(
            ("Canvas", numbers, canvas, others),
            say("Did Canvas name these files? What is inside them does not bear it out."),
            [_path(files[n]) for n in numbers],
            [
                say("Yes. Go by the Canvas user: {names}", names=canvas),
                say("No. Go by each file: {names}", names=others),
            ],
        )
        if answer == 0:
            senders |= {n: readings[n][0] for n in numbers}
        elif answer == 1:
            senders |= _senders({n: readings[n][1:] for n in numbers}, files, questions)
    return senders


def _key(sender: Sender, file: Json) -> tuple[str, ...]:
    """Files with one key are surely one student's. A name alone is never enough."""
    name = "" if sender.source == "Blackboard" else sender.name.casefold()
    return sender.source, name, sender.id.casefold(), "" if sender.id else file["digest"]


def _students(
    senders: dict[int, Sender], files: list[Json], questions: Questions
) -> list[list[int]]:
    """Each student's files, of which the first names them. Nobody in an open question is here."""
    sure: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for number in sorted(senders, key=lambda n: (not senders[n].id, n)):
        sure[_key(senders[number], files[number])].append(number)
    students, waiting = [], set()
    known: defaultdict[tuple[str, str], list[list[int]]] = defaultdict(list)
    for (source, name, id, _), numbers in sure.items():
        alike = known[("id", id) if id else ("name", name)] if source == "typed" else []
        if alike:
            sender = senders[numbers[0]]
            text = say(
                "Whose is this work, signed “{name}”? Other work has its ID, {id}."
                if id
                else "Whose is this work, with no ID? Other work is signed “{name}” too.",
                name=sender.name,
                id=sender.id,
            )
            others = [(with_id(senders[n].name, senders[n].id), _path(files[n])) for n, *_ in alike]
            options = [
                say("{student}, who also sent {file}", student=who, file=path)
                for who, path in others
            ]
            paths = [_path(files[n]) for n in numbers]
            answer = questions.ask(
                ("whose", numbers[0], sender, others),
                text,
                paths,
                [*options, say("Another student")],
            )
            if answer is None:
                waiting |= {each[0] for each in alike}
                continue
            if answer < len(alike):
                alike[answer] += numbers
                continue
        students.append(numbers)
        if source == "typed":
            known["id", id].append(numbers)
            known["name", name].append(numbers)
    return [numbers for numbers in students if numbers[0] not in waiting]


def _outdated(newest_first: list[int], files: list[Json]) -> dict[int, str]:
    """Those of a student's files that have nothing to add, and why."""
    newest, *older = newest_first
    held, reasons = dict.fromkeys(files[newest]["answered"], newest), {}
    for number in older:
        answered = files[number]["answered"]
        if held.keys() >= set(answered):
            later = files[held[answered[0]] if answered else newest]
            reasons[number] = say(
                "A duplicate of “{file}”, which counts."
                if later["digest"] == files[number]["digest"]
                else "This student has sent all of its exercises again, as in “{file}”.",
                file=_path(later),
            )
        held = dict.fromkeys(answered, number) | held
    return reasons


def _clashes(students: list[Json], files: list[Json]) -> dict[int, str]:
    """By file: those that count, but that a teacher should look at."""
    firsts: dict[tuple[str, str], Json] = {}
    notes = {}
    for student in sorted(students, key=lambda each: each["source"] == "typed"):
        rival = firsts.setdefault(("id", student["id"].casefold()), student)
        shares_id = student["id"] and student["source"] in ("typed", rival["source"])
        for number in student["files"]:
            twin = firsts.setdefault(("file", files[number]["digest"]), student)
            if twin is not student:
                notes[number] = say(
                    "It is the very same file as that of {student}.", student=twin["name"]
                )
            elif shares_id and rival is not student:
                notes[number] = say(
                    "It gives the same id as {student}. Both have a row.", student=rival["name"]
                )
    return notes


def roster(files: list[Json], answers: dict[str, int]) -> Json:
    """A file has `paths`, and either a `problem`, or `name`, `id`, `savedAt`, `digest` and the
    exercises that it has `answered`. A student has the positions of their files, newest first.
    """
    readings, questions = readings_of(files), Questions(answers)
    problems = {n: file["problem"] for n, file in enumerate(files) if file.get("problem")}
    # A class that is downloaded again comes in a zip with another name.
    distinct: dict[tuple[object, ...], int] = {}
    for number in (n for n in range(len(files)) if n not in problems):
        file = files[number]
        distinct.setdefault((*readings[number], file["paths"][-1], file["digest"]), number)
    senders = _senders({n: readings[n] for n in distinct.values()}, files, questions)
    sent = _students(senders, files, questions)
    if len(sent) > MAX_STUDENTS:
        raise ValueError(
            say_count(
                len(sent),
                "These files are from {count:,} student, and the limit is {most:,}. "
                "Grade them in parts.",
                "These files are from {count:,} students, and the limit is {most:,}. "
                "Grade them in parts.",
                most=MAX_STUDENTS,
            )
        )
    students: list[Json] = []
    for numbers in sent:
        order = sorted(numbers, key=lambda n: (senders[n].upload, files[n]["savedAt"], n))[::-1]
        problems |= _outdated(order, files)
        source, name, id, *_ = senders[numbers[0]]
        students.append(
            {
                "source": source,
                "name": name,
                "id": id,
                "late": any(senders[n].late for n in order if n not in problems),
                "typed": tidy(files[order[0]].get("name") or ""),
                "typedId": tidy(files[order[0]].get("id") or ""),
                "path": _path(files[order[0]]),
                "files": order,
                "page": page_name(senders[order[0]], files[order[0]]["paths"]),
            }
        )
    students.sort(key=lambda each: unicodedata.normalize("NFD", each["name"].casefold()))
    notes = {n: files[n]["note"] for each in sent for n in each if files[n].get("note")}
    notices = []
    for number, reason in (problems | notes | _clashes(students, files) | problems).items():
        sender = senders.get(number, readings[number][0])
        who = sender.name if sender.source != "file" else ""
        path, graded = _path(files[number]), number not in problems
        notices.append({"file": path, "who": who, "reason": reason, "graded": graded})
    return {"students": students, "notices": notices, "questions": questions.asked}
