"""`forward-lab import`, and the course that it writes."""

import json

import pytest

from authored import published
from forward_lab.authoring.exercise import load_course
from forward_lab.authoring.languages.offered import translations_of
from forward_lab.authoring.notebooks.notebook import Text
from forward_lab.authoring.notebooks.prose import Prose
from forward_lab.authoring.publish_course import course_files
from forward_lab.classroom import judge, student
from forward_lab.cli import main
from forward_lab.tutor.grading.task import task_of, working_folder
from notebooks import (
    MODEL,
    NBGRADER,
    NO_ROOT,
    SCORES,
    SPREAD,
    answer,
    asserts,
    cell,
    imported_course,
    write_notebook,
)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return imported_course(tmp_path_factory.mktemp("notebooks"))


def points_for(course, id, code):
    """As the class page marks it."""
    exercise = published(course, id, teacher=True)
    program = exercise["program"]
    request = judge.prepare(program) | {
        "code": code,
        "solutions": program["imports"],
        "answers": {},
    }
    with working_folder(program):
        report = student.run(request)["report"]
    return round(judge.mark(task_of(program), report)["score"] * exercise["points"], 3)


def imported(tmp_path, cells):
    path = write_notebook(tmp_path / "a.ipynb", cells)
    return main(["import", str(path), "--out", str(tmp_path / "out")])


def test_every_task_is_accounted_for_and_check_passes(course):
    assert (course / "IMPORTED.txt").read_text().splitlines() == [
        "Week 1.ipynb",
        "  spread (3 points) is carried over as week-1-spread.",
        "  scores (1 point) is carried over as week-1-scores.",
        "  why (2 points) is to be marked by hand as week-1-why: it is a written question.",
        "  draw (1 point) is to be marked by hand as week-1-draw: it has no tests.",
        "  table (1 point) is left out: it needs pandas, which the browser does not have.",
        "two.ipynb",
        "  q1 (4 points) is carried over as two-q1.",
        "3 carried over, 2 to be marked by hand, 1 left out.",
    ]
    assert main(["check", str(course)]) == 0


def test_the_site_has_no_solution_hidden_test_or_unnamed_file(course):
    exercises = load_course(course)
    site = b"".join(course_files(exercises, translations_of(exercises), False).values()).decode()
    for secret in (
        "mean) ** 2",
        "7.75",
        "15.5",
        "8128",
        MODEL,
        "nothing names",
        "to myself",
        "Two for units",
        "heights.mean",
    ):
        assert secret not in site
    assert "data:image/png" in site
    assert "raise NotImplementedError()" in published(course, "week-1-spread")["starter"]
    assert "self.items = ..." in published(course, "two-q1")["starter"]


STACK = "class Stack:\n    items = []\n    def push(self, item):\n        self.items{}"


@pytest.mark.parametrize(
    ("id", "code", "points"),
    [
        ("week-1-spread", SPREAD, 3),
        ("week-1-spread", NO_ROOT, 0),
        ("week-1-spread", "def spread(x):\n    return x.std() if x.max() < 9 else 0", 1),
        ("week-1-scores", SCORES + "\nraise NotImplementedError()", 1),
        ("week-1-scores", "scores = heights / spread(heights)", 0.5),
        ("two-q1", STACK.format(" = self.items + [item]"), 4),
        ("two-q1", STACK.format(".append(item)"), 2.5),
        ("two-q1", STACK.format(" = [item] + self.items"), 3),
    ],
)
def test_marks_follow_the_notebooks_own_rules(course, id, code, points):
    assert points_for(course, id, code) == points


def test_nothing_is_overwritten_and_the_notebooks_folder_is_left_alone(tmp_path, capsys):
    cells = [answer("open('made.txt', 'w').write('x')\nx = 1", "a"), asserts("assert x", "b", 1)]
    assert imported(tmp_path, cells) == 0
    assert "Running the notebooks' code" in capsys.readouterr().out
    assert list(tmp_path.rglob("made.txt")) == []
    assert imported(tmp_path, cells) == 1
    assert "already exists" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("test", "said"),
    [
        ("### AUTOTEST x", "--source_with_tests"),
        ("assert x == 2", "its solution fails the test 'b' (test: assert x == 2; values: x is 1)"),
        ("assert True", "its starter passes"),
        ("import scipy", "its tests need scipy"),
    ],
)
def test_tests_that_cannot_judge_are_never_left_to(tmp_path, capsys, test, said):
    assert imported(tmp_path, [answer("x = 1", "a"), asserts(test, "b", 1)]) == 0
    assert said in capsys.readouterr().out
    assert published(tmp_path / "out", "a-a")["unmarked"]


def test_old_otter_notebooks_are_read_too(tmp_path):
    cells = [
        cell("markdown", "Square it.\n```\nBEGIN QUESTION\nname: q\n```"),
        cell("code", "def square(x):\n    return x * x # SOLUTION"),
        cell("code", "# TEST\nsquare(2)", "4"),
        cell("code", "# HIDDEN TEST\nsquare(3) == 9"),
    ]
    assert imported(tmp_path, cells) == 0
    assert points_for(tmp_path / "out", "a-q", "def square(x):\n    return x + x") == 0.5


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (json.dumps({"cells": NBGRADER})[:300], "not a whole Jupyter notebook"),
        (json.dumps({"cells": [cell("code", "1")]}), "no nbgrader cells"),
        (json.dumps({"cells": [answer("raise NotImplementedError()", "a")]}), "students' copy"),
        (json.dumps({"cells": [], "metadata": {"kernelspec": {"language": "R"}}}), "written in R"),
    ],
)
def test_another_kind_of_file_is_named(tmp_path, capsys, content, said):
    (tmp_path / "a.ipynb").write_text(content, "utf-8-sig")
    assert main(["import", str(tmp_path / "a.ipynb"), "--out", str(tmp_path / "out")]) == 1
    assert said in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("<font color=red><b>Do</b> <tt>a<b</tt></font><!-- 42 -->", "**Do** `a<b`"),
        ("## Solution\nis `<b>`, \\(x_1\\) or $ y $2", "**Solution**\n\nis `<b>`, $x_1$ or $y$ 2"),
        ("#Title\n<ul><li>one</li></ul>", "### Title\n\n* one"),
        (
            "![a](https://example.org/a.png) [b](../secret.txt)",
            "[a](<https://example.org/a.png>) b",
        ),
        (r"$\nosuch{x}$", r"`\nosuch{x}`"),
    ],
)
def test_jupyters_markdown_becomes_a_lessons(tmp_path, typed, wanted):
    (tmp_path / "secret.txt").write_text("no")
    assert Prose(tmp_path / "beside", tmp_path, print).markdown(Text(typed)) == wanted
