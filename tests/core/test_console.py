"""What people paste into the console, and what they draw."""

import json
import sys

import numpy as np
import pytest

from course import COURSE, SOLUTION, ask, run, two_layer
from forward_lab.classroom import judge, student
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.running.learner import Learner, compile_source
from forward_lab.tutor.running.limits import LEARNERS_FILES, Clock, Output, time_limit


def enter(typed, session="pasting"):
    ask(op="close", session=session)
    return ask(op="console", session=session, code="", typed=typed, seconds=9)


def text_of(typed):
    return "".join(entry["text"] for entry in enter(typed)["transcript"])


def pictures(typed):
    return [entry["picture"] for entry in enter(typed)["transcript"] if "picture" in entry]


@pytest.mark.parametrize(
    "typed",
    [
        "a = 2\nb = a * 3\nb",
        "a = 2\r\nb = a * 3\r\nb\r\n",
        "def triple(a):\n\n    return a * 3\nprint(triple(2))",
        "    a = 2\n    a * 3",
        "a = 2\n    b = 3\n    a * b",
        "for a in [6]: print(a)",
        "if True:\n\u00a0\u00a0\u00a0\u00a0print(6)",
        "```python\nint(np.arange(4).sum())\n```",
        ">>> a = 2\n>>> a * 3\n6\n",
        "  >>> def f(a):\n  ...     return a * 3\n  ...\n  >>> f(2)\n  6",
        "a = 2\n>>> a * 3\n6",
        ">>> a = np.arange(9999)\n>>> b = a\narray([0,\n ..., 9998])\n>>>6",
        "In [1]: def f(a):\n   ...:     return a * 3\n\nIn [2]: f(2)\nOut[2]: 6",
        'def f():\n    """\n    >>> 1 / 0\n    """\n    return 6\nf()',
        "for a in range(7):\n    a\na",
        "for a in [6]:\n    print(a)\n    ",
    ],
)
def test_a_paste_runs_as_it_was_meant(typed):
    assert text_of(typed) == "6\n"


@pytest.mark.parametrize("typed", ["def f():", "a = [1,", "a = 1\nif a:", ">>> for a in []:"])
def test_an_open_statement_waits_until_an_empty_line(typed):
    assert enter(typed)["incomplete"]
    assert "Error" in text_of(f"{typed}\n    ")


def test_an_error_names_its_line_and_keeps_what_came_before():
    assert text_of("print(1)\nb = 1 / 0\nprint(2)").startswith(
        "1\nLine 2 of what you entered: b = 1 / 0\nZeroDivisionError"
    )
    assert text_of("print(1)\nb = = 0").startswith("Line 2 of what you entered: b = = 0\nSyntaxE")


def test_pictures_keep_their_place_among_the_prints():
    body = ("print('in')", "imshow(W1)", "return np.maximum(X @ W1 + b1, 0) @ W2 + b2")
    result = run(two_layer(*body) + "print('a'); plot([1, 2]); plot([3, 4], 'r--'); print('b')")
    assert result["passed"]
    assert result["stdout"].startswith("a\nb\nin\n")
    kinds = [entry["kind"] for entry in result["transcript"]]
    assert kinds[:7] == ["out", "picture", "out", "note", "out", "picture", "value"]
    assert [each["ys"] for each in result["transcript"][1]["picture"]["series"]] == [[1, 2], [3, 4]]


def test_each_picture_holds_the_numbers():
    points, image, bars = pictures(
        "scatter([1, 2, 3], [4, 5, np.nan], c=[1, 0, 1]); imshow([[1, -2]], cmap='gray')\n"
        "hist([[0, 1], [1, 4]], bins=2)"
    )
    found = [(each["name"], each["xs"], each["ys"]) for each in points["series"]]
    assert found == [("0", [2], [5]), ("1", [1], [4])]
    assert points["notes"] == ["Left out as NaN or infinite: 1."]
    assert (image["cells"], image["ends"]) == ([[1, -2]], [-2, 1])
    assert (bars["counts"], bars["edges"]) == ([3, 1], [0, 2, 4])


def test_large_arrays_make_small_pictures_that_keep_their_features():
    line, image, cloud = drawn = pictures(
        "y = np.zeros(10**6); y[123457] = 7; plot(y); imshow(np.ones((999, 1234))); scatter(y, y)"
    )
    assert len(json.dumps(drawn)) < 100_000
    (series,) = line["series"]
    assert series["xs"][np.argmax(series["ys"])] == 123457
    assert np.array_equal(image["cells"], np.ones((100, 100)))
    assert len(cloud["series"][0]["xs"]) == 1000
    flood = pictures("for _ in range(500): hist([0.3, 0.1 + 0.2])")
    assert (len(flood), flood[-1]["notes"]) == (12, ["Only the first 12 pictures are shown."])


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("imshow(np.zeros(784))", "has shape (784,)"),
        ("plot([1, 2], [1, 2, 3])", "shapes (2,) and (3,)"),
        ("plot([])", "empty"),
        ("hist(None)", "real numbers"),
        ("plot([[1], [1, 2]])", "equal length"),
        ("hist([1], bins=10**9)", "200 bins at most"),
        ("scatter([1], [1, 2])", "1 x, 2 y"),
        ("import matplotlib.pyplot as plt", "imshow(image)"),
        ("from matplotlib import pyplot", "imshow(image)"),
    ],
)
def test_what_cannot_be_drawn_says_why(typed, says):
    assert says in text_of(typed)


def test_importing_matplotlib_in_a_run_points_to_the_pictures():
    diagnosis = run(f"import matplotlib.pyplot as plt\n{SOLUTION}")["diagnosis"]
    assert diagnosis["line"] == 1
    assert "imshow" in diagnosis["message"]


@pytest.mark.parametrize(
    "drawing",
    [
        "plot([]); imshow(b1); hist(None); scatter(X); plot(W1, X, b2)",
        "plot(__import__('itertools').repeat(1)) if len(W1[0]) == 3 == len(W2) > len(X) else 0",
        "[plot(b1, title='a') for _ in range(5000)]",
    ],
)
def test_drawing_changes_no_verdict_in_a_lesson_or_a_class(drawing):
    code = two_layer(drawing, "return np.maximum(X @ W1 + b1, 0) @ W2 + b2") + "plot([])"
    result = run(code)
    assert result["passed"]
    assert "empty" in result["transcript"][0]["picture"]["notes"][0]
    program = COURSE["two-layer"].program()
    reply = student.run(judge.prepare(program) | {"code": code, "solutions": {}, "answers": {}})
    assert judge.mark(task_of(program), reply["report"])["score"] == 1


def test_drawing_is_off_the_clock():
    clock = Clock(0, LEARNERS_FILES)

    class Ticking:
        def __array__(self, *_, **__):
            clock.tick(sys._getframe(1))
            return np.ones(2)

    output = Output()
    with time_limit(9):
        Learner(ticking=Ticking()).load(compile_source("plot(ticking)"), output)
    assert output.pictures[0][1]["text"] == "A plot"
