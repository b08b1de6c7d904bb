"""What every lesson's text gives a learner, and what it holds back."""

import re
from itertools import pairwise

import pytest

from course import CODING, COURSE, ask, run

CODE_BLOCK = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def sections(id, title=""):
    """Each on one line, title first. The task comes before them all."""
    parts = re.split(r"^## ", COURSE[id].lesson, flags=re.MULTILINE)
    return [" ".join(part.split()) for part in parts if part.startswith(title)]


def statements_to_write(id):
    given = COURSE[id].starter.splitlines()
    lines = [line.strip(" ,") for line in COURSE[id].solution.splitlines() if line not in given]
    return [line for line in lines if line not in ("", "}") and not line.startswith("def ")]


@pytest.mark.parametrize("id", COURSE)
def test_a_lesson_opens_with_its_idea_and_asks_one_question(id):
    assert sections(id, "The idea") == [sections(id)[1]]
    (check,) = sections(id, "Check yourself")
    question, answer = check.split(" ### Answer ")
    assert "?" in question
    assert answer


@pytest.mark.parametrize("id", CODING)
def test_no_hint_gives_a_line_of_the_solution(id):
    hints = " ".join(sections(id, "Hint"))
    assert "```" not in hints
    assert [line for line in statements_to_write(id) if line in hints] == []


@pytest.mark.parametrize("id", CODING)
def test_the_worked_solution_quotes_every_line_that_the_starter_lacks(id):
    (explanation,) = sections(id, "Worked solution")
    assert [line for line in statements_to_write(id) if f"`{line}`" not in explanation] == []


def test_each_change_between_rows_and_columns_is_announced_in_the_task():
    laid_out = [(id, c) for id, each in COURSE.items() if (c := each.config.get("convention"))]
    changes = [(id, now) for (_, before), (id, now) in pairwise(laid_out) if now != before]
    assert len(changes) == 6
    for id, convention in changes:
        assert re.search(rf"\b{convention}?\b", sections(id)[0]), id


@pytest.mark.parametrize(
    ("id", "snippet"),
    [
        pytest.param(id, snippet, id=f"{id} {number}")
        for id, exercise in COURSE.items()
        for number, snippet in enumerate(CODE_BLOCK.findall(exercise.lesson), start=1)
    ],
)
def test_a_snippet_prints_what_its_comments_say_in_a_fresh_console(id, snippet):
    promised = re.findall(r"^(?:print\(.*\) +)?# (.*)$", snippet, re.MULTILINE)
    request = {"session": snippet, "program": COURSE[id].program(), "code": "", "seconds": 30}
    transcript = ask(op="console", typed=snippet, **request)["transcript"]
    if "plot(" in snippet:
        assert [entry["kind"] for entry in transcript] == ["picture"]
    else:
        assert transcript == [{"kind": "out", "text": "\n".join(promised) + "\n"}]


@pytest.mark.parametrize("id", ["forward-bug", "training-bug", "gpt-bug"])
def test_a_bug_to_find_raises_no_error_and_hides_from_some_tests(id):
    result = run(COURSE[id].starter, id)
    assert result["error"] is None
    assert {test["passed"] for test in result["tests"][:-2]} == {True, False}
