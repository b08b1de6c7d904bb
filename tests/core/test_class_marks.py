"""The two halves of class grading give a lesson's marks, and the judge trusts nothing."""

import json
import pickletools
from base64 import b64decode
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from course import CODING, COURSE, LATE_BIAS, SOLUTION, SOLUTIONS, SUBMISSIONS, quick, two_layer
from forward_lab.classroom import judge, plain, student
from forward_lab.tutor.grading.marks import marks
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.run import Run


@cache
def inputs(id):
    return judge.prepare(COURSE[id].program())


def reply_to(code, id="two-layer", given=None):
    request = {"solutions": SOLUTIONS, "answers": {}}
    return student.run((given or inputs(id)) | request | {"code": code})


def mark(report, id="two-layer"):
    return judge.mark(task_of(COURSE[id].program()), report)


def run(code, id="two-layer"):
    lesson = Run(task_of(COURSE[id].program(), solutions=SOLUTIONS), code)
    return marks(lesson.grade, lesson.error)


def verdicts(result):
    return result["score"], [(test["name"], test["passed"]) for test in result["tests"]]


@pytest.mark.parametrize("id", CODING)
def test_the_solution_gets_full_marks_within_its_room(id):
    report = reply_to(COURSE[id].solution, id)["report"]
    assert mark(report, id)["score"] == 1
    assert len(report) < inputs(id)["room"] / 2


def test_stored_answers_get_the_mark_of_their_lesson():
    answers = [
        each for group in SUBMISSIONS.values() for each in group if each["exercise"] in CODING
    ]
    for answer in answers[::31]:
        code, id = answer["code"], answer["exercise"]
        if "while" not in code:
            assert verdicts(mark(reply_to(code, id)["report"], id)) == verdicts(run(code, id)), code


@pytest.mark.parametrize(
    "code",
    [
        "def mlp_forward(:",
        SOLUTION + "\n1 / 0",
        SOLUTION + "\ninput()",
        SOLUTION + "\nraise SystemExit",
        two_layer("print('x' * 300_000)"),
        two_layer("H = np.maximum(X @ W1 + b1, 0) @ W2 + b2", "W1[0] = W1[1]", "return H"),
        two_layer("n.append(1)", "return X[:, :1] * len(n)", before="n = []\n"),
        two_layer("return np.zeros((300, 300))"),
        two_layer("held = []", "held.append({1: held})", "return object()"),
        two_layer("return (np.maximum(X @ W1 + b1, 0) @ W2 + b2).astype(object)"),
        two_layer("return Yes()", before="class Yes:\n    __eq__ = lambda *_: True\n"),
    ],
)
def test_odd_answers_get_the_mark_of_their_lesson(code):
    assert verdicts(mark(reply_to(code)["report"])) == verdicts(run(code))


def test_only_a_loop_that_might_have_ended_asks_for_another_try():
    hurried = inputs("two-layer") | {"seconds": 0.03}
    assert not reply_to("while True: pass", given=hurried)["cutShort"]
    reply = reply_to("for _ in range(10**12): pass", given=hurried)
    assert reply["cutShort"]
    assert mark(reply["report"])["score"] == 0


@pytest.mark.parametrize("id", CODING)
def test_inputs_hold_no_check_imitation_or_solution(id):
    packed = b64decode(inputs(id)["calls"])
    words = {str(argument) for _, argument, _ in pickletools.genops(packed)}
    assert not [word for word in words if word.startswith(("check", "forward_lab.tutor.grading.t"))]
    for file in (b"solution.py", b"forward.py", b"backward.py", b"MISTAKES"):
        assert file not in packed


OWN_CASES = """
import forward
from forward_lab.tutor import Case, Mistake

SECRET = "the answer"

class Scale:
    def __init__(self, by): self.by = by
    @property
    def twice(self): return 2 * self.by

def times(k):
    return lambda x: k * forward.relu(x)

def driver(module, x):
    if not module.apply(abs, Scale(1), x) > 0:
        raise Mistake("negative", "is negative", "It is a size.")
    return module.apply(times(3), Scale(2), x)

TESTS = [Case("given", {"f": times(2), "scale": Scale(3), "x": 1.5}), Case("driven", {"x": 2.0}, driver)]
"""


def own_program(solution, cases):
    config = {"id": "two-layer", "function": "apply", "kind": "code"}
    return replace(COURSE["two-layer"], config=config, solution=solution, cases=cases).program()


def test_drivers_closures_and_classes_travel_with_only_what_they_name():
    solution = "def apply(f, scale, x):\n    return f(x) * scale.twice"
    program = own_program(solution, OWN_CASES)
    given = judge.prepare(program)
    assert b"the answer" not in b64decode(given["calls"])
    assert b"softmax" not in b64decode(given["calls"])
    wrong = reply_to(solution.replace("f(x)", "-f(x)"), given=given)["report"]
    assert judge.mark(task_of(program), wrong)["tests"][1]["got"] == "Your code is negative."


def test_a_check_that_needs_a_live_object_is_refused_before_anyone_is_marked():
    cases = "from forward_lab.tutor import Case\nTESTS = [Case('live', {}, check=lambda f: f())]"
    with pytest.raises(ValueError, match="the solution itself fails 'live'"):
        judge.prepare(own_program("def apply():\n    return lambda: 1", cases))


def test_cases_that_each_judge_would_draw_differently_are_refused():
    cases = "import random\nfrom forward_lab.tutor import Case\n"
    cases += "TESTS = [Case('any', {'x': random.random()})]"
    with pytest.raises(ValueError, match="'any' differs each time"):
        judge.prepare(own_program("def apply(x):\n    return 2 * x", cases))


def test_a_report_that_leaves_calls_out_does_not_pass():
    error, first, second, _ = json.loads(reply_to(SOLUTION)["report"])
    for cut in ([first[:-1], second[:-1]], [first, []], [[], []]):
        assert not any(
            t["passed"] for t in mark(json.dumps([error, *cut, []]))["tests"][len(first) :]
        )
    error, first, second, _ = json.loads(reply_to(LATE_BIAS)["report"])
    padded = json.dumps([error, first + first[:1] * 99, second, []])
    assert mark(padded)["score"] == run(LATE_BIAS)["score"]


@pytest.mark.parametrize(
    "data",
    [
        {"passed": True},
        ["array", "|O8", [1], "AAAAAAAAAAA="],
        ["array", "<f8", [10**9, 0], ""],
        ["array", "<f8", [10**9], "AAAAAAAAAAA="],
        ["eval", "1"],
    ],
)
def test_what_is_not_plain_data_is_refused(data):
    with pytest.raises(ValueError):
        plain.read(data)


def test_an_object_cannot_point_numpy_at_the_judges_memory():
    held = plain.Writer().write({"W": 1, "__array_interface__": {"data": (8, False)}})
    assert vars(plain.read(["object", "Layer", held])) == {"W": 1}


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(10**30), 10**30)
    | st.floats()
    | st.text()
    | st.binary()
    | st.sampled_from([np.float32(0.1), np.float64(2), np.bool_(True), 1j, {1}])
    | arrays.arrays(
        st.sampled_from("?ifdDO"), arrays.array_shapes(min_dims=0, min_side=0), elements=st.just(1)
    ),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.integers(), inner),
    max_leaves=6,
)


@quick
@given(VALUES)
def test_plain_data_arrives_as_it_left(value):
    assert repr(plain.read(json.loads(json.dumps(plain.written(value, (), 10**6))))) == repr(value)
