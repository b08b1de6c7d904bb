"""What an author can say about how results and arguments are judged."""

import numpy as np
import pytest

from authored import write_exercise
from course import ask
from forward_lab.authoring.check import check_exercise
from forward_lab.authoring.files import ExerciseError
from forward_lab.authoring.identity import identity
from forward_lab.authoring.lesson import render_lesson
from forward_lab.tutor.diagnosis.explanation import Explanation

HEAD = "import numpy as np\nfrom forward_lab.tutor import Case\n"


@pytest.fixture
def author(tmp_path):
    def written(body, settings="", cases="TESTS = [Case('a', {'x': [1.0, 0.0]})]", args="x"):
        files = {
            "exercise.toml": f'title = "T"\n{settings}\n',
            "lesson.md": "Write `go`.\n",
            "starter.py": f"def go({args}):\n    pass\n",
            "solution.py": f"import numpy as np\ndef go({args}):\n    {body}\n",
            "cases.py": HEAD + cases,
        }
        exercise = write_exercise(tmp_path / "go", files)
        check_exercise(exercise)
        return exercise

    return written


def graded(exercise, body, args="x"):
    code = f"import numpy as np\ndef go({args}):\n    {body}\n"
    return ask(op="run", program=exercise.program(), code=code)


@pytest.mark.parametrize(
    ("solution", "settings", "right", "wrong"),
    [
        ("return x + 0", "tolerance = 1e-6", "return x + 9e-7", "return x + 3e-6"),
        ("return x + 0", "tolerance = { relative = 0.1 }", "return x * 1.05", "return x + 1e-9"),
        ("return x + 1", 'in_place = ["x"]', "x += 1; return x", "x += 2; return x"),
        ("return x * 0", 'restored = ["x"]', "x += 0.1; x -= 0.1 + 1e-16; return x * 0", "x += 1e-7; return x * 0"),
        ("return {'a': x}", "extra_keys = true", "return {'b': 0, 'a': x}", "return {'b': x}"),
        ("return {'a': x}", "", "return {'a': x}", "return {'b': 0, 'a': x}"),
        ("return x.tolist()", "", "return x", "return x[:, None]"),
        ("return 1.0", "", "return np.array(1.0)", "return np.array([1.0])"),
        ("return np.array(1.0)", "", "return x[0]", "return [1.0]"),
        ("return 1.0, 0.0", "", "return [x[0], 0.0]", "return x"),
    ],
)  # fmt: skip
def test_a_setting_lets_through_what_it_says_and_no_more(author, solution, settings, right, wrong):
    exercise = author(solution, settings)
    assert (graded(exercise, right)["passed"], graded(exercise, wrong)["passed"]) == (True, False)


def test_a_case_overrides_the_exercise(author):
    cases = "TESTS = [Case('loose', {'x': [1.0]}), Case('tight', {'x': [1.0]}, tolerance=0)]"
    result = graded(author("return x + 0", "tolerance = 0.1", cases), "return x + 1e-11")
    assert [test["passed"] for test in result["tests"]] == [True, False]


def test_parts_are_shown_by_name(author):
    cases = "EXAMPLES = [Case('a', {'x': 2.0})]"
    exercise = author("return x, -x", 'returns = ["dW", "db"]', cases)
    assert graded(exercise, "return x, x")["tests"][0]["got"] == "dW = 2.0\ndb = 2.0"
    assert "# gives dW = 2.0" in str(render_lesson(exercise))


FUNCTIONS = """
A = np.array([3.0, 4.0])
def scaled(x):
    return A * x
def total(x):
    return sum(v for v in scaled(x))
def power(n):
    return lambda x: (x**n).sum()
pair = [lambda x: x[0], lambda x: (
    x[1] + total(x))]
named = {"def": total, "closure": power(3), "first": pair[0], "second": pair[1], "numpy": np.sum}
TESTS = [Case(name, {"f": f, "x": [1.0, 2.0]}) for name, f in named.items()]
"""


def test_a_function_is_shown_by_source_that_runs_in_the_console(author):
    tests = graded(author("return f(x)", cases=FUNCTIONS, args="f, x"), "pass", "f, x")["tests"]
    values = []
    for test in tests:
        exec(test["call"], {"np": np, "go": lambda f, x: values.append(f(x))})
    assert values == [11, 9, 1, 13, 3]
    assert "f=lambda x: x[0]," in tests[2]["call"]


@pytest.mark.parametrize(
    ("settings", "option", "said"),
    [
        ("tolerance = -1", "", "exercise.toml: `tolerance` must be a finite"),
        ("tolerance = { rel = 1 }", "", "`tolerance.rel` is not a field"),
        ('in_place = ["y"]', "", "exercise.toml: `in_place` names 'y'"),
        ('returns = ["a", "b"]', "", "`returns` has 2 names"),
        ("", "in_place='x'", "cases.py: the case 'a': `in_place` must be a list"),
        ("", "tolerance='big'", "cases.py: the case 'a': `tolerance"),
    ],
)
def test_a_setting_that_cannot_be_meant_is_named(author, settings, option, said):
    with pytest.raises(ExerciseError, match=said):
        author("return x + 0", settings, f"TESTS = [Case('a', {{'x': [1.0]}}, {option})]")


@pytest.mark.parametrize(
    "generator", ["np.random.default_rng(1)", "np.random.RandomState(1)", "random.Random(1)"]
)
def test_every_call_gets_a_random_generator_as_it_was_passed(author, generator):
    cases = f"import random\nrng = {generator}\nTESTS = [Case(n, {{'rng': rng}}) for n in 'ab']"
    exercise = author("return rng.random()", cases=cases, args="rng")
    assert graded(exercise, "return rng.uniform(0, 1)", args="rng")["passed"]
    assert not graded(exercise, "return 1 - rng.random()", args="rng")["passed"]


@pytest.mark.parametrize(
    ("body", "argument", "reason"),
    [
        ("return sum(x)", "iter([1.0])", "`x` holds an iterator"),
        ("return x.random()", "np.random", "another result each time"),
        ("return np.random.default_rng().random()", "1", "another result each time"),
    ],
)
def test_a_case_that_cannot_be_repeated_is_refused_for_that(author, body, argument, reason):
    with pytest.raises(ExerciseError, match=reason):
        author(body, cases=f"TESTS = [Case('a', {{'x': {argument}}})]")


@pytest.mark.parametrize(
    ("course", "settings", "fix"),
    [
        ("", "", "mended"),
        ("", "show_fix = false", None),
        ("show_fix = false", "", None),
        ("show_fix = false", "show_fix = true", "mended"),
        ("[[units]]\nexercises = [{ exercise = 'go', show_fix = false }]", "", None),
        ("", "show_fix = true\nsolution = 'withheld'", None),
    ],
)
def test_the_change_can_be_kept_out_of_the_result(
    author, tmp_path, monkeypatch, course, settings, fix
):
    report = {"id": "", "proved": True, "fix": "mended"}
    monkeypatch.setattr(Explanation, "report", lambda *_: report)
    version = identity(author("return x + 1"))["version"]
    (tmp_path / "course.toml").write_text(course)
    exercise = author("return x + 1", settings)
    assert graded(exercise, "return x - 1")["diagnosis"]["fix"] == fix
    assert identity(exercise)["version"] == version
