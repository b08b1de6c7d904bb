"""What the tutor states without a search: unreadable code, exceptions, and how values relate."""

import numpy as np
import pytest

from course import COURSE, run, two_layer
from forward_lab.tutor import Case
from forward_lab.tutor.diagnosis import errors
from forward_lab.tutor.diagnosis.result.relations import relation
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.tracing.trace import Trace


@pytest.mark.parametrize(
    ("lines", "line"),
    [
        (["Z = # todo", "return Z"], 4),
        (["Z = X", "Z +=", "return Z"], 5),
        (["Z = ???"], 4),
        (["for row in X:", "    # todo", "return X"], 4),
        (["if X.ndim:", "else:", "    return X"], 4),
        (["def relu(z):"], 4),
    ],
)
def test_a_gap_is_unfinished_and_not_invalid(lines, line):
    found = run(two_layer(*lines))["diagnosis"]
    assert (found["id"], found["line"]) == ("not-implemented", line)
    assert "unfinished" in found["title"]


def test_what_an_empty_array_holds_is_no_matter_of_luck():
    start = "np.zeros((len(X), len(b2))); Y = np.empty((len(X), len(b2)))"  # freed, then used again
    for sign, passes in (("=", True), ("+=", False)):
        code = two_layer(start, f"Y[:] {sign} np.maximum(X @ W1 + b1, 0) @ W2 + b2", "return Y")
        result = run(code)
        assert any(test["passed"] for test in result["tests"]) == result["passed"] == passes


@pytest.mark.parametrize("lines", [["for row in X:", "print(row)"], ["return X =="], ["1 = 'a'"]])
def test_other_unreadable_code_is_not_called_unfinished(lines):
    assert run(two_layer(*lines))["diagnosis"]["id"] != "not-implemented"


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        (["Z = np.ones((2, 3))", "return Z @ Z"], "Line 5 gives `@` the shapes (2, 3) and (2, 3), which do not fit"),
        (["Z = print()", "return Z + 1"], "Line 5 uses `Z`, which is `None`"),
        (["Z = X", "return {'a': Z}['W{n}']"], "Line 5 looks up the key `'W{n}'`, which is not there"),
        (["Z = X", "return Z + ___"], "Line 5 is unfinished: it has the placeholder `___`"),
        (["Z = '{}'", "raise ValueError(Z)"], "Line 5 raises `ValueError`"),
    ],
)  # fmt: skip
def test_an_exception_is_a_fact_about_the_line_that_raised_it(lines, title):
    task = task_of(COURSE["two-layer"].program())
    trace = Trace(task, two_layer(*lines), task.cases[0])
    assert errors.explain(trace.attempt.error, trace, task).report()["title"] == title


def test_a_class_without_a_constructor():
    for name, id in (("_init_", "misspelt-name"), ("setup", "missing-init")):
        code = COURSE["mlp-class"].solution.replace("__init__", name)
        assert run(code, "mlp-class")["diagnosis"]["id"] == id


RIGHT = np.array([0.9, 0.5, 0.2])


@pytest.mark.parametrize(
    ("theirs", "name", "sentence"),
    [
        (4 * RIGHT, "dW", "`dW` is 4 times too large, and `X` has 4 rows."),
        (RIGHT / 7, None, "The result is 7 times too small."),
        (RIGHT - 2, "z", "`z` is too small by 2 throughout."),
        (RIGHT + 1e-8, None, None),
    ],
)
def test_a_relation_is_a_whole_sentence(theirs, name, sentence):
    found = relation([(Case("Four rows", {"X": np.ones((4, 2))}), theirs, RIGHT)], name)
    assert (found and found.sentence) == sentence
