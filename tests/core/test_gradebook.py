"""Whose each file is, and the marks in our table and in Canvas's and Moodle's sheets."""

import csv
import io
import json
from base64 import b64encode

import pytest

from forward_lab.classroom.gradebook import gradebook
from forward_lab.classroom.names import resembles
from forward_lab.classroom.roster import MAX_STUDENTS, roster

ATTEMPT = "_attempt_2027-01-02-03-04-05"
LAB, ESSAY, NEW = 6, 5, -1
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Lab 1 (8),Current Score
,,,,,Manual Posting,Manual Posting,
    Points Possible,,,,,20.00,10.00,(read only)
"Lovelace, Ada",101,S1,ada,A,18.00,,90.00
"Núñez, José",102,S2,jose,A,EX,,
"=Cmd, Mallory",103,S3,mal,A,5.00,,25.00
"""
MOODLE = """Identifier,"Full name","Email address",Status,Grade,"Maximum Grade",\
"Grade can be changed","Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 11","Ada Lovelace",ada@example.org,"Submitted for grading - 2 hours late",,100.00,Yes,-,-,
"Participant 12","José Núñez",jose@example.org,"No submission",,100.00,Yes,-,-,"- good
- work"
"""


def file(*paths, name="", id="", at=0, digest=None, **more):
    return {
        "paths": paths,
        "name": name,
        "id": id,
        "savedAt": at,
        "digest": digest or str(paths),
        "answered": ["a"],
        **more,
    }


def answering(step, questions_in, options):
    """Takes a step again after each answer, as the page does."""
    answers = {}
    for option in options:
        keys = [each["key"] for each in questions_in(step(answers))["questions"]]
        answers[next(key for key in keys if key not in answers)] = option
    return step(answers)


def listed(*files, answers=()):
    return answering(lambda given: roster(list(files), given), lambda found: found, answers)


def who(*files, answers=()):
    return [(s["name"], s["id"], s["files"]) for s in listed(*files, answers=answers)["students"]]


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["lovelaceada_101_9001_hand-in.json"], ("Canvas", "lovelaceada", "101", False)),
        (["subs_1_2_/núñezadá_LATE_102_9_a_1_2_b.json"], ("Canvas", "núñezadá", "102", True)),
        (["LATE_anon_x7Kq2_9_a.json"], ("Canvas", "anon_x7Kq2", "anon_x7Kq2", True)),
        (["van_dykeada_7_9_work.zip", "a.json"], ("Canvas", "van_dykeada", "7", False)),
        (["ada_103_9_Al_11_assignsubmission_file_a.json"], ("Canvas", "ada", "103", False)),
        (["Ada L_11_assignsubmission_file/a.json"], ("Moodle", "Ada L", "11", False)),
        (["x\\Jose\u0301_12_assignsubmission_file_\\a.json"], ("Moodle", "José", "12", False)),
        (["Mal_13_assignsubmission_file_ada_101_9_a.json"], ("Moodle", "Mal", "13", False)),
        (
            ["Mal_13_assignsubmission_file/A_11_assignsubmission_file/a"],
            ("Moodle", "Mal", "13", False),
        ),
        (["CS_101_2027_Fall.zip", "Bo_1_assignsubmission_file/a"], ("Moodle", "Bo", "1", False)),
        ([f"Lab_2_100_al7{ATTEMPT}_bo_1_2_a.json"], ("Blackboard", "Ada King", "al7", False)),
        (["hand-in.json"], ("typed", "Ada King", "T1", False)),
        (["Lab 2_100_1_a.json"], ("typed", "Ada King", "T1", False)),
    ],
)
def test_the_platforms_identity_wins_over_what_a_student_chooses(paths, expected):
    found = listed(file(*paths, name=" Ada\nKing", id="T1"))
    assert [(s["source"], s["name"], s["id"], s["late"]) for s in found["students"]] == [expected]
    assert not found["questions"]


@pytest.mark.parametrize(
    "paths",
    [
        (["lab_2_100_a.json"], ["lab_2_101_b.json"]),
        (["lab_1_100_a.json"], ["lab_2_101_b.json"]),
        (["ada_2027_10_02.json"], ["bochen_2027_10_02.json"]),
        (["lab_2_2027_all.zip", "a.json"], ["lab_2_2027_all.zip", "b.json"]),
    ],
)
def test_names_that_only_look_like_canvas_wait_for_one_answer(paths):
    files = file(*paths[0], name="Ada", id="S1"), file(*paths[1], name="Bo Chen", id="S2")
    other = file("cy_7_9_a.json")
    assert who(*files, other) == [("cy", "7", [2])]
    assert len(listed(*files)["questions"]) == 1
    assert who(*files, answers=[1]) == [("Ada", "S1", [0]), ("Bo Chen", "S2", [1])]


def test_files_under_one_canvas_id_that_may_be_from_two_people_are_asked_about():
    assert not who(file("king_2_1_a", name="Ada King"), file("king_2_2_a", name="Bo King"))
    assert not who(*(file(f"ada_2_{n}_a.json", name="Ada", id=f"S{n}") for n in (1, 2)))
    assert not who(file("lab_2_100_a.json"), file("lab_2_101_b.json"))


@pytest.mark.parametrize(
    "paths",
    [
        ["mal_9_9_late.zip", "ada_3_98_a.json"],
        ["mal_9_9_hand-in-Ada.json"],
    ],
)
def test_posing_as_another_on_canvas_is_asked_about_and_costs_them_nothing(paths):
    files = file("ada_3_9_a.json", name="Ada"), file(*paths, name="Ada")
    assert who(*files) == [("ada", "3", [0])]
    assert who(*files, answers=[0]) == [("ada", "3", [0]), ("mal", "9", [1])]


@pytest.mark.parametrize(("title", "answers"), [("Lab_2_100", []), ("lab_2_100", [1])])
def test_a_blackboard_zip_goes_by_username_and_attempt(title, answers):
    sent = [("a_li", ATTEMPT.replace("2027", "2028")), ("b_li", ATTEMPT), ("a_li", ATTEMPT)]
    files = [file("all.zip", f"{title}_{user}{time}_a.json", name="Li") for user, time in sent]
    assert who(*files, answers=answers) == [("Li", "a_li", [0, 2]), ("Li", "b_li", [1])]


def test_namesakes_are_one_student_only_if_the_teacher_says_so():
    files = [file(f"{n}.json", name="Wei Li", at=n) for n in range(3)]
    assert who(*files) == who(*files, answers=[1]) == []
    assert [each[2] for each in who(*files, answers=[1, 1])] == [[0], [2, 1]]
    assert [each[2] for each in who(*files, answers=[0, 0])] == [[2, 1, 0]]
    with_ids = [file(f"{id}.json", name="Wei Li", id=id) for id in ("S1", "S2")]
    assert len(who(*with_ids)) == 2
    assert who(files[1], *with_ids, answers=[1]) == [
        ("Wei Li", "S1", [1]),
        ("Wei Li", "S2", [0, 2]),
    ]


def test_one_id_under_two_names_is_asked_about():
    files = file("a.json", name="Ada King", id="S1"), file("b.json", name="Ada K", id="s1")
    assert [len(who(*files, answers=each)) for each in ([], [0], [1])] == [0, 1, 2]


@pytest.mark.parametrize(
    "name",
    [f"a_1_{'9' * 5000}_a", f"a_{'9' * 5000}_1_a", "_1" * 30_000, "\ud800\0/../", ""],
    ids=len,
)
def test_an_absurd_file_name_costs_nobody_a_mark(name):
    found = listed(file(name), file(name, problem="Damaged."), file("cy_7_9_a.json"))
    assert len(found["students"]) == 2
    assert len(json.dumps(found)) < 3000


def test_each_exercise_comes_from_the_newest_file_and_files_that_add_nothing_are_listed():
    found = listed(
        file("ada_101_20_new.json", name="Ada", at=1),
        file("ada_LATE_101_9_old.json", name="Ada", at=5),
        file("ada_101_21_photo.png", problem="Not a hand-in file."),
        file("a.json", name="Bo", id="7", at=1, answered=["a", "b"]),
        file("b.json", name="bo", id="7", at=2),
        file("c.json", name="Cy", id="101"),
        file("one.json", digest="same"),
        file("two.json", digest="same"),
        file("again.zip", "two.json", digest="same"),
    )
    assert [each["files"] for each in found["students"]] == [[0, 1], [4, 3], [5], [6], [7]]
    assert not found["students"][0]["late"]
    assert {n["file"]: (n["who"], n["graded"], n["reason"][:17]) for n in found["notices"]} == {
        "ada_LATE_101_9_old.json": ("ada", False, "This student has "),
        "ada_101_21_photo.png": ("ada", False, "Not a hand-in fil"),
        "c.json": ("Cy", True, "It gives the same"),
        "two.json": ("", True, "It is the very sa"),
    }


def test_too_many_students_are_refused():
    with pytest.raises(ValueError, match="the limit is 5,000"):
        roster([file(f"s_{n}_1_a.json") for n in range(MAX_STUDENTS + 1)], {})


def student(source, id, *points, name, late=False, typed_id=""):
    who = {"source": source, "id": id, "name": name, "typedId": typed_id, "late": late}
    return who | {"points": points, "path": id, "files": [id]}


ADA = student("Canvas", "101", 1, 2, name="lovelaceada")
JOSE = student("typed", "s2", 1, 0, name="Jose Nunez")


def book(students, sheet="", encoding="utf-8", answers=(), **choices):
    request = {"exercises": ["a", "b"], "possible": 4, **choices}
    request["sheet"] = b64encode(sheet.encode(encoding)).decode()

    def step(given):
        return gradebook(request | {"students": [*map(dict, students)], "answers": given})

    return answering(step, lambda result: result["sheet"], answers)


def marks(students, sheet, **choices):
    """By the platform's id."""
    filled = rows(book(students, sheet, **choices)["sheet"]["csv"])
    is_canvas = filled[0][0] == "Student"
    return (
        {row[1]: row[-1] for row in filled[1:]} if is_canvas else {r[0]: r[2] for r in filled[1:]}
    )


def rows(text, separator=","):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff")), delimiter=separator))


def test_the_table_keeps_names_as_text_and_gives_no_total_without_every_mark():
    students = [
        student("typed", "-1", 1, 0.4545, name='=HYPERLINK("x")', late=True),
        student("typed", "007", 10, None, name="Zoë, Z"),
    ]
    text = book(students)["csv"]
    assert text.startswith("\ufeff")
    assert rows(text) == [
        ["name", "id", "late", "a", "b", "total"],
        ['\'=HYPERLINK("x")', "'-1", "yes", "1", "0.4545", "1.4545"],
        ["Zoë, Z", "007", "no", "10", "", ""],
    ]


def test_an_exercise_never_repeats_a_heading():
    heading, *_ = rows(book([], exercises=["name", "Total", "id", "late", "a"])["csv"])
    assert len({each.casefold() for each in heading}) == 9
    assert heading[3] == "name (exercise)"


@pytest.mark.parametrize(
    ("sheet", "encoding"),
    [
        (CANVAS, "utf-8"),
        (CANVAS.replace("\n", "\r\n"), "utf-8-sig"),
        (f"Autumn term\n\n{CANVAS}\n,,,,,,,\n", "utf-16"),
    ],
)
def test_canvas_gets_one_column_for_the_students_who_have_a_mark(sheet, encoding):
    unjudged = student("Canvas", "103", None, 2, name="cmdmallory")
    stranger = student("Moodle", "103", 2, 2, name="Zed")
    result = book([ADA, JOSE, unjudged, stranger], sheet, encoding, column=LAB)
    assert rows(result["sheet"]["csv"]) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lab 1 (8)"],
        ["Lovelace, Ada", "101", "S1", "ada", "A", "7.5"],
        ["Núñez, José", "102", "S2", "jose", "A", "2.5"],
    ]
    assert [notice["who"] for notice in result["sheet"]["notices"]] == ["Zed"]
    assert rows(result["csv"])[1][:2] == ["Lovelace, Ada", "101"]


def test_canvas_gets_its_identity_columns_in_its_importers_order_and_names_as_text():
    sheet = "LastName,FirstName,Section,ID,Notes,Lab (8)\n=Lovelace,Ada,A,101,Keen,\n"
    assert rows(book([ADA], sheet, column=5)["sheet"]["csv"]) == [
        ["Student", "ID", "Section", "Lab (8)"],
        ["'=Lovelace, Ada", "101", "A", "3"],
    ]


@pytest.mark.parametrize("cell", ["71.00", "", "N/A"])
def test_no_canvas_assignment_is_chosen_for_the_teacher(cell):
    sheet = f'Student,ID,Section,Midterm (7)\n"Lovelace, Ada",101,A,{cell}\n'
    report = book([ADA], sheet)["sheet"]
    assert "csv" not in report and "Choose" in report["needs"]
    assert report["columns"] == [[3, "Midterm (7)", cell == "71.00"]]


def test_a_mark_is_replaced_only_on_request_and_an_excuse_never():
    for excuse in ("EX", "N/A"):
        sheet = CANVAS.replace("EX", excuse)
        assert marks([ADA, JOSE], sheet, column=ESSAY) == {}
        assert marks([ADA, JOSE], sheet, column=ESSAY, replace=True, scaled=False) == {"101": "3"}
    assert book([ADA], CANVAS, column=ESSAY)["sheet"]["differing"] == ["Lovelace, Ada: 18.00 → 15"]
    assert not book([ADA], CANVAS.replace("18.00", "15.00"), column=ESSAY)["sheet"]["differing"]
    ada = student("Moodle", "11", 1, 2, name="Ada Lovelace")
    assert marks([ada], MOODLE.replace('late",', 'late",80.00')) == {}


def test_a_new_assignment_needs_a_name_that_canvas_takes_for_a_new_one():
    for title in ("", " lab 1", "Section", "Week (8)", "Final Score 2"):
        assert "name" in book([ADA], CANVAS, column=NEW, title=title)["sheet"]["needs"]
    added = rows(book([ADA], CANVAS, column=NEW, title="Week 2")["sheet"]["csv"])
    assert [(row[0], *row[5:]) for row in added] == [
        ("Student", "Week 2"),
        ("Points Possible", "4"),
        ("Lovelace, Ada", "3"),
    ]


@pytest.mark.parametrize(
    "doubtful",
    [
        student("typed", "S1", 1, 0, name="José Núñez"),
        student("Canvas", "101", 1, 0, name="jose", typed_id="S2"),
        student("Blackboard", "ada", 1, 0, name="José Núñez", typed_id="S2"),
    ],
)
def test_an_id_and_a_name_that_point_to_two_rows_are_asked_about(doubtful):
    placed = [marks([doubtful], CANVAS, column=LAB, answers=each) for each in ([], [0], [1], [2])]
    assert placed == [{}, {"101": "2.5"}, {"102": "2.5"}, {}]


def test_a_name_alone_and_two_claims_to_a_row_are_asked_about():
    by_name = student("typed", "", 2, 2, name="Ada Lovelace")
    placed = [marks([ADA, by_name], CANVAS, column=LAB, answers=a) for a in ([0], [0, 0], [0, 1])]
    assert placed == [{}, {"101": "7.5"}, {"101": "10"}]
    assert marks([by_name], CANVAS, column=LAB) == {}


def test_moodle_gets_the_columns_that_its_importer_needs_and_says_who_was_late():
    ada = student("Moodle", "11", 1, 2, name="Ada Lovelace")
    result = book([ada, student("Moodle", "99", 1, 1, name="Zed")], MOODLE)
    assert rows(result["sheet"]["csv"]) == [
        ["Identifier", "Full name", "Grade", "Last modified (grade)", "Feedback comments"],
        ["Participant 11", "Ada Lovelace", "75", "-", ""],
    ]
    assert [each["late"] for each in result["students"]] == [True, False]
    assert result["sheet"]["missing"] == ["José Núñez"]


def test_moodle_in_another_language_and_with_anonymous_marking():
    german = (
        "ID;Name;E-Mail;Status;Bewertung;Bestwertung;Änderbar;Geändert (Bewertung);Feedback\n"
        "Teilnehmer/in11;Ada;ada@example.org;Abgegeben;;8,00;Ja;Samstag, 2. Januar 2027, 11:45;\n"
    )
    typed = student("typed", "ADA@example.org", 1, 2, name="Ada L")
    assert rows(book([typed], german)["sheet"]["csv"]) == [
        ["ID", "Name", "Bewertung", "Geändert (Bewertung)"],
        ["Teilnehmer/in11", "Ada", "6", "Samstag, 2. Januar 2027, 11:45"],
    ]
    blind = "Identifier,Status,Grade,Maximum grade\nParticipant 5,Submitted,,4\n"
    filled = book([student("Moodle", "5", 1, 2, name="Participant")], blind)["sheet"]["csv"]
    assert rows(filled)[1] == ["Participant 5", "3"]


@pytest.mark.parametrize(
    "heading",
    ["Identifier,Full name,Status,Group,Grade,Maximum grade", "ID,Nom,Statut,Groupe,Note,Max"],
)
def test_a_moodle_groups_number_is_never_taken_for_a_participants(heading):
    members = {5: "Ada,-,Red", 6: "Bo,-,Team_1/b", 7: "Cy,-,Team_1/b"}
    sheet = heading + "".join(f"\nP {id},{cells},,4.00" for id, cells in members.items())

    def placed(folder, **choices):
        return [*marks([student("Moodle", "5", 1, 2, name=folder)], sheet, **choices)]

    assert placed("Team 1b") == ["P 6", "P 7"]
    assert placed("Red-Ada") == ["P 5"]  # as older releases name each member's folder
    assert placed("Renamed since") == []
    assert placed("Renamed since", answers=[0]) == ["P 5"]


def test_numbers_are_read_as_a_spreadsheet_saves_them_or_refused():
    resaved = CANVAS.replace(",101,", ",101.0,").replace("10.00", "1.0E+01")
    assert [*marks([ADA], resaved, column=LAB).values()] == ["7.5"]
    with pytest.raises(ValueError, match="#VALUE!"):
        book([], MOODLE.replace("100.00", "#VALUE!"))


def test_another_table_is_refused():
    with pytest.raises(ValueError, match="neither a gradebook"):
        book([], "name,id,total\nAda,1,2\n")


@pytest.mark.parametrize(
    ("typed", "listed", "fits"),
    [
        ("Tom Smith", "Smith, Jane", False),
        ("Ann Müller", "größerann", False),
        ("Bo Li", "Li, Al", False),
        ("Ada K. Lovelace", "lovelaceada", True),
        ("José García", "Garcia Lopez, Jose", True),
    ],
)
def test_one_word_in_common_does_not_make_two_names_one_persons(typed, listed, fits):
    assert resembles(typed, listed) == fits


def test_a_sheet_whose_names_fit_two_code_pages_waits_for_their_spelling():
    sheet = CANVAS.replace("Núñez, José", "Núñez, Iñaki")
    waiting = book([JOSE], sheet, "cp1252", column=LAB)
    assert "csv" not in waiting["sheet"]
    assert waiting["students"][0]["name"] == "Jose Nunez"
    [question] = waiting["sheet"]["questions"]
    right = next(at for at, words in enumerate(question["options"]) if words.startswith("Núñez"))
    inaki = student("Canvas", "102", 1, 0, name="nunezinaki")
    filled = book([inaki], sheet, "cp1252", [right], column=LAB)["sheet"]["csv"]
    assert rows(filled)[1][0] == "Núñez, Iñaki"
