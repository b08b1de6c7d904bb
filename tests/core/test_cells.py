"""Exercises that test cells judge, written questions, and what a check says of a pass."""

import json
import sys

import pytest

from authored import CROSS_ENTROPY, published, refusal, write_files
from forward_lab.bridge.api import handle
from forward_lab.cli import main

MEAN = "def mean(x):\n    total = 0\n    for n in range(len(x)):\n        total += x[n]\n    return total / len(x)\n"
FILES = {
    "mean/exercise.toml": 'title = "Mean"\norder = 1\n',
    "mean/lesson.md": "Write `mean`.",
    "mean/before.py": "import numpy as np\nsample = np.array([1.5, 2.25, 6.0])\n",
    "mean/starter.py": "def mean(x):\n    ...\n",
    "mean/solution.py": MEAN,
    "mean/tests.py": "# %% A sample\nassert abs(mean(sample) - 3.25) < 1e-9\n"
    '# %% A list\n"""\n>>> mean([1, 2])\n1.5\n>>> mean([])\nTraceback (most recent call last):\nZeroDivisionError: division by zero\n"""\n',
    "gap/exercise.toml": 'title = "Gap"\norder = 2\n',
    "gap/lesson.md": "Set `gap`.",
    "gap/before.py": "from mean import mean\nvalues = [2, 4, 9]\n",
    "gap/starter.py": "gap = ...\n",
    "gap/solution.py": "gap = max(values) - mean(values)\n",
    "gap/tests.py": "for wanted in [4]:\n    assert gap == wanted, 'Look again.'\n",
}


def run(root, id, code, **more):
    request = {"op": "run", "program": published(root, id)["program"], "code": code, **more}
    return json.loads(handle(json.dumps(request)))["value"]


@pytest.fixture(params=["after-try", "withheld"])
def root(tmp_path, request):
    return write_files(tmp_path, FILES | {"course.toml": f'solution = "{request.param}"'})


def test_a_failed_test_shows_its_line_and_values_and_the_tutor_names_the_cause(root):
    assert main(["check", str(root)]) == 0
    result = run(root, "mean", MEAN.replace("range(len", "range(1, len"))
    assert [test["rows"] for test in result["tests"]] == [
        [
            ["test", "assert abs(mean(sample) - 3.25) < 1e-9"],
            ["values", "sample is np.array([1.5, 2.25, 6.0])\nmean(sample) is 2.75"],
        ],
        [["test", "mean([1, 2])"], ["expected", "1.5"], ["got", "1.0"]],
    ]
    said = result["diagnosis"]
    assert (said["line"], said["proved"]) == (3, True)
    assert (said["fix"] is None) == ("withheld" in (root / "course.toml").read_text())


def test_nothing_is_blamed_that_the_teachers_tests_do_not_mind(root):
    code = "def mean(x):\n    return round(sum(x) / len(x), 2) if len(x) else None"
    main_module = sys.modules["__main__"]
    said = run(root, "mean", code)["diagnosis"]
    assert sys.modules["__main__"] is main_module
    assert "round" not in said["message"]
    assert said["rows"][0] == ["test", "mean([])"]


@pytest.mark.parametrize(
    ("code", "id"),
    [
        ("def mean(x):\n    ...", "not-implemented"),
        ("def mean(x):\n    while True:\n        pass", "time-limit"),
        ("def mean(x):\n    return summ(x)", "undefined-name"),
        ("def mean(x)\n    return 1", "missing-colon"),
    ],
)
def test_plain_faults_are_named(tmp_path, code, id):
    write_files(
        tmp_path, FILES | {"mean/exercise.toml": 'title = "Mean"\norder = 1\ntime_limit = 0.2'}
    )
    assert run(tmp_path, "mean", code)["diagnosis"]["id"] == id


def test_an_earlier_answer_runs_among_the_same_names(root):
    own = {"mean": "def mean(x):\n    return sum(values) / 3"}
    assert run(root, "gap", FILES["gap/solution.py"], answers=own)["passed"]
    rows = run(root, "gap", "gap = 3", answers=own)["tests"][0]["rows"]
    assert rows[1:] == [
        ["values", "gap is 3\nwanted is 4"],
        ["error", "AssertionError: Look again."],
    ]
    result = run(root, "gap", FILES["gap/solution.py"])
    assert result["passed"] or result["diagnosis"]["id"] == "needs-earlier"
    assert result["passed"] != ("withheld" in (root / "course.toml").read_text())


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("tests.py", "assert mean([1]) == 2", "fails the test 'Tests'"),
        ("tests.py", "assert mean", "already passes"),
        ("tests.py", "", "it has no test"),
        ("tests.py", "### BEGIN HIDDEN TESTS\nassert mean([1])", "hides nothing"),
        ("before.py", "x = 1\n1 / 0", "before.py, line 2: ZeroDivisionError"),
        (
            "exercise.toml",
            'title = "M"\norder = 1\nparts = [{name = "A sample"}]',
            "'A list' is none of",
        ),
    ],
)
def test_check_names_a_fault(tmp_path, capsys, file, text, said):
    assert said in refusal(write_files(tmp_path, FILES | {f"mean/{file}": text}), capsys)


def test_the_console_has_the_set_up_before_any_run(root):
    request = {"op": "console", "session": str(root), "code": "", "typed": "len(sample)\n"}
    reply = handle(json.dumps(request | {"program": published(root, "mean")["program"]}))
    assert json.loads(reply)["value"]["transcript"][0]["text"].strip() == "3"


def test_a_written_question_keeps_its_model_answer_for_the_teacher(tmp_path):
    questions = '[[questions]]\ntext = "Why?"\nmodel = "Because of **this**."\n[[questions]]\ntext = "2?"\nanswer = 2'
    write_files(tmp_path, {"q/exercise.toml": f'title = "Q"\n{questions}', "q/lesson.md": "Say."})
    public, own = (published(tmp_path, "q", teacher) for teacher in (False, True))
    assert public["unmarked"]
    assert "Because" not in json.dumps(public)
    assert "<strong>this</strong>" in own["questions"][0]["model"]


def test_a_check_tells_a_passing_learner_something_and_awards_a_share(tmp_path):
    cases = """from forward_lab.tutor import Case, Mistake, Remark
def good(result, p, labels):
    if result is None:
        raise Mistake("none", "returns nothing", "Return it.")
    return Remark(f"Your loss is {result:.1f}.", share=1 if result < 1 else 0.25)
TESTS = [Case("One", {"p": [[0.9, 0.1]], "labels": [0]}, check=good)]"""
    write_files(tmp_path / "loss", CROSS_ENTROPY | {"cases.py": cases})
    result = run(tmp_path, "loss", "def loss(p, labels):\n    return 2.0")
    assert (result["passed"], result["score"], result["notes"]) == (
        True,
        0.25,
        ["Your loss is 2.0."],
    )
    assert run(tmp_path, "loss", CROSS_ENTROPY["solution.py"])["score"] == 1


def test_no_line_is_blamed_while_an_earlier_answer_may_be_at_fault(root):
    answers = {"mean": "def mean(x):\n    return -sum(x) / len(x)"}
    code = FILES["gap/solution.py"].replace(
        "gap =", "def f(x):\n    return max(x) - mean(x)\ngap = f(values) #"
    )
    said = run(root, "gap", code, answers=answers, unproven=["mean"])["diagnosis"]
    assert (said["line"], said["proved"], said["fix"]) == (None, False, None)


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("# gap = ...\ngap = 4", None),
        ("gap = 4  # it was gap = ...", None),
        ('"""Like this:\ngap = ...\n"""\ngap = 4', None),
        ('"""Two\nlines."""\nsign = "\\"#"; gap = ...  # don\'t forget', 3),
    ],
)
def test_a_placeholder_in_a_comment_or_a_string_is_none(tmp_path, code, line):
    only_private = {"gap/tests.py": "# %% Gap\n", "gap/private.py": "# %% Gap\nassert gap == 4\n"}
    result = run(write_files(tmp_path, FILES | only_private), "gap", code)
    assert (result["passed"], result["diagnosis"] and result["diagnosis"]["line"]) == (
        not line,
        line,
    )
