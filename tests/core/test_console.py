"""What people paste into the console, and what they draw."""

import json
import subprocess
import sys
from copy import deepcopy

import numpy as np
import pytest

from course import COURSE, SOLUTION, ask, run, two_layer
from forward_lab.classroom import judge, student
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.running import output
from forward_lab.tutor.running.learner import Learner, compile_source
from forward_lab.tutor.running.limits import LEARNERS_FILES, Clock, time_limit
from forward_lab.tutor.running.output import Output
from tools.downloads import ROOT


def enter(typed, session="pasting"):
    ask(op="close", session=session)
    return ask(op="console", session=session, code="", typed=typed)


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
    assert (image["maps"][0]["cells"], image["ends"]) == ([[1, -2]], [-2, 1])
    assert (bars["series"][0]["ys"], bars["series"][0]["xs"]) == ([3, 1], [0, 2, 4])


def test_large_arrays_make_small_pictures_that_keep_their_features():
    line, image, cloud = drawn = pictures(
        "y = np.zeros(10**6); y[123457] = 7; plot(y); imshow(np.ones((999, 1234))); scatter(y, y)"
    )
    assert len(json.dumps(drawn)) < 100_000
    (series,) = line["series"]
    assert series["xs"][np.argmax(series["ys"])] == 123457
    assert np.array_equal(image["maps"][0]["cells"], np.ones((100, 100)))
    assert image["notes"] == ["Each cell is the mean of a block."]
    assert len(cloud["series"][0]["xs"]) == 1000
    flood = pictures("for _ in range(500): hist([0.3, 0.1 + 0.2])")
    assert (len(flood), flood[0]["notes"]) == (12, ["Only the last 12 pictures are shown."])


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
        ("imshow(np.eye(2), rows='abc')", "3 labels for 2 rows"),
    ],
)
def test_what_cannot_be_drawn_says_why(typed, says):
    assert says in pictures(typed)[0]["notes"][0]


def test_a_stack_is_a_grid_with_its_labels_and_says_what_is_left_out():
    stack, many = pictures(
        "imshow(np.arange(24).reshape(1, 4, 2, 3), rows='ab', columns='xyz')\n"
        "imshow(np.zeros((100, 28, 28)))"
    )
    assert [each["title"] for each in stack["maps"]] == ["[0, 0]", "[0, 1]", "[0, 2]", "[0, 3]"]
    assert stack["maps"][3]["cells"] == [[18, 19, 20], [21, 22, 23]]
    assert (stack["rows"], stack["columns"], stack["notes"]) == (["a", "b"], ["x", "y", "z"], [])
    assert (len(many["maps"]), many["notes"]) == (64, ["The first 64 of 100 images."])


@pytest.mark.parametrize(
    "imported",
    ["import matplotlib.pyplot as plt", "from matplotlib import pyplot as plt"],
)
def test_what_beginners_paste_from_matplotlib_is_drawn(imported):
    first, second = pictures(
        f"{imported}\n"
        "plt.figure(figsize=(8, 4)); plt.plot([1, 2], [3, 4], 'r-', label='loss')\n"
        "plt.xlabel('step'); plt.yscale('log'); plt.title('Training'); plt.legend(); plt.show()\n"
        "fig, (left, right) = plt.subplots(1, 2)\n"
        "left.imshow(np.eye(2), cmap='gray'); left.axis('off'); right.bar(['a', 'b'], [1, 2])\n"
        "plt.tight_layout(); plt.show()"
    )
    [plot] = first["views"]
    assert (plot["title"], plot["x"]["label"], plot["y"]["log"]) == ("Training", "step", True)
    assert [(e["name"], e["xs"], e["ys"]) for e in plot["series"]] == [("loss", [1, 2], [3, 4])]
    assert [(each["kind"], each["notes"]) for each in second["views"]] == [
        ("maps", []),
        ("bars", []),
    ]


@pytest.mark.parametrize(
    ("call", "name"),
    [
        ("plt.contourf([1])", "plt.contourf"),
        ("plt.gca().pie([1])", "ax.pie"),
        ("plt.figure().savefig('a')", "fig.savefig"),
    ],
)
def test_any_other_call_of_matplotlib_says_that_it_is_not_there(call, name):
    [picture] = pictures(f"import matplotlib.pyplot as plt\n{call}")
    assert picture["notes"][0].startswith(f"{name} is not here")


def test_matplotlibs_options_that_change_the_meaning_are_followed():
    image, notice, curves = pictures(
        "import matplotlib.pyplot as plt\n"
        "plt.imshow([[1], [2]], origin='lower', vmin=0, vmax=9); plt.ylabel('True')\n"
        "for n in range(20): plt.text(0, 0, n)\n"
        "plt.show(); plt.plot([1]); plt.plot([2]); plt.legend(['train', 'val'])"
    )
    [image], [curves] = image["views"], curves["views"]
    assert (image["maps"][0]["cells"], image["rows"]) == ([[2], [1]], ["1", "0"])
    assert (image["limits"], image["y"]["label"], len(notice["notes"])) == ([0, 9], "True", 1)
    assert [each["name"] for each in curves["series"]] == ["train", "val"]


@pytest.mark.parametrize(
    ("style", "forms"),
    [
        ("line", ["red", "orange", "tab:blue", "#dd0000", "0.5", "C1", "b", "o-", "rx:"]),
        ("points", ["o", "ro", ".k", "D", "k,", "C1s"]),
    ],
)
def test_a_format_gives_points_only_if_it_has_a_marker_and_no_line(style, forms):
    [plot] = pictures(f"for form in {forms}: plot([1, 2], [3, 4], form)")
    assert [each["style"] for each in plot["series"]] == [style] * len(forms)


@pytest.mark.parametrize("typed", ["plot([1])", "import matplotlib.pyplot as plt; plt.plot([1])"])
def test_a_first_picture_loads_the_views(typed):
    script = (
        "from forward_lab.tutor.running.console import evaluate\n"
        f"print([each['kind'] for each in evaluate('', '', {typed!r}, None)['transcript']])"
    )
    said = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT / "py", text=True)
    assert said.strip() == "['picture']"


def at_the_prompt(typed):
    transcript = ask(op="console", session="test", code="", typed=typed)["transcript"]
    return "".join(entry["text"] for entry in transcript)


def test_the_consoles_names_outlive_a_run_and_never_help_it():
    ask(op="close", session="test")
    run(f"{SOLUTION}\nscale, gone = 2, 0")
    at_the_prompt("mine = 5\ndef scaled(): return mine * scale")
    run(f"{SOLUTION}\nscale = 3")
    assert at_the_prompt("scaled()") == "15\n"
    assert "NameError" in at_the_prompt("gone")
    assert "`mine`" in run(f"{SOLUTION}\nmine")["diagnosis"]["message"]
    assert at_the_prompt("mine") == "5\n"


@pytest.mark.parametrize(
    ("before", "first"),
    [
        ("wei", ["weights"]),
        ("1 + weights.sha", ["shape"]),
        ("np.linalg.nor", ["norm"]),
        ("'wei", []),
        ("nothing.s", []),
        ("weights", []),
    ],
)
def test_the_prompt_completes_the_names_that_are_there(before, first):
    enter("weights = np.ones(2)")
    assert ask(op="prompt", session="pasting", code="", before=before)[:1] == first


def test_output_is_told_while_the_code_runs(monkeypatch):
    told = []
    monkeypatch.setattr(output, "TELL_EVERY", -1)
    monkeypatch.setattr(output, "on_output", [lambda entries: told.append(deepcopy(entries))])
    for start in (enter, lambda code: run(f"{SOLUTION}\n{code}")):
        told.clear()
        start("plot([1, 2]); print('one')\nfor _ in range(10**5): pass\nplot([3]); print('two')")
        assert [entry["kind"] for entry in told[0]] in (["picture"], ["picture", "out"])
        assert "two" not in str(told[0])


def test_the_console_keeps_the_end_of_a_flood():
    text = text_of("for n in range(100_000): print(n)")
    assert text.startswith("… The earlier output")
    assert text.endswith("99998\n99999\n")


@pytest.mark.parametrize(
    "drawing",
    [
        "plot([]); imshow(b1); hist(None); scatter(X); plot(W1, X, b2)",
        "plot(__import__('itertools').repeat(1)) if len(W1[0]) == 3 == len(W2) > len(X) else 0",
        "[plot(b1, title='a') for _ in range(5000)]",
        "import matplotlib.pyplot as plt; plt.subplots(2)[1][0].plot(b1); plt.savefig('a')",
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

    shown = Output()
    with time_limit(9):
        Learner(ticking=Ticking()).load(compile_source("plot(ticking)"), shown)
    assert list(shown.pictures[0][1]["series"][0]["ys"]) == [1, 1]
