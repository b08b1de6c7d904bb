"""With private tests, remembered results earn nothing and working code earns its share."""

import pytest

from authored import edit, new_course, published, write_files
from course import ask
from forward_lab.authoring.exercise import load_exercise
from forward_lab.classroom import judge, student
from forward_lab.cli import main
from forward_lab.tutor.grading.marks import OTHER_NUMBERS_TEST
from forward_lab.tutor.grading.task import task_of

IMPORT = "from forward_lab.tutor import Case\n"
PARTS = "[[parts]]\nname = 'F'\nfunction = 'f'\n[[parts]]\nname = 'G'\nfunction = 'g'\n"
F, G = "def f(x): return x * abs(x)\n", "def g(x): return x + x.sum()\n"
POSITIVE_F = "def f(x): return x * x\n"
NO_F, NO_G = "def f(x): pass\n", "def g(x): pass\n"
FLOATS, WHOLE = ([[kind(n), kind(n + 1)] for n in range(2, 7)] for kind in (float, int))


def table(name, inputs):
    results = {"f": lambda a, b: [a * a, b * b], "g": lambda a, b: [2 * a + b, a + 2 * b]}[name]
    rows = {x[0]: results(*x) for x in inputs}
    return f"import numpy\ndef {name}(x): return numpy.array({rows}.get(int(x[0]), [9, 9]))\n"


def marks(folder, inputs, parts, private, answers):
    """The score of each answer, which is the same for a class and on the teacher's page."""
    public = f"[Case(f'{{f}} {{x}}', {{'x': x}}, f) for f in 'fg' for x in {inputs}]"
    files = {
        "exercise.toml": f"title = 'T'\nsolution = 'withheld'\n{parts}",
        "lesson.md": "Write them.",
        "starter.py": NO_F + NO_G,
        "solution.py": F + G,
        "cases.py": f"{IMPORT}TESTS = {public}",
        "private.py": f"{IMPORT}TESTS = [Case(f, {{'x': [-1.5, 2.5]}}, f) for f in {private!r}]",
    }
    program = published(write_files(folder / "two", files), "two", teacher=True)["program"]
    given = judge.prepare(program) | {"solutions": {}, "answers": {}}
    reports = (student.run(given | {"code": code})["report"] for code in answers)
    found = [judge.mark(task_of(program), report) for report in reports]
    for code, each in zip(answers, found, strict=True):
        assert ask(op="run", program=program, code=code)["score"] == each["score"]
    return found


@pytest.mark.parametrize("parts", ["", PARTS])
@pytest.mark.parametrize(("inputs", "private"), [(FLOATS, "fg"), (FLOATS, "f"), (WHOLE, "fg")])
def test_a_table_earns_nothing_and_costs_working_code_nothing(tmp_path, inputs, private, parts):
    f, g = table("f", inputs), table("g", inputs)
    answers = [f + g, f + NO_G, NO_F + g, F + g, f + G, F + NO_G, NO_F + G, F + G]
    found = marks(tmp_path, inputs, parts, private, answers)
    assert [each["score"] for each in found] == [0, 0, 0, 0.5, 0.5, 0.5, 0.5, 1]
    assert [each["passed"] for each in found] == [False] * 7 + [True]


def test_code_that_misses_only_what_the_private_test_is_about_keeps_its_share(tmp_path):
    honest, copied = marks(tmp_path, FLOATS, "", "f", [POSITIVE_F + G, table("f", FLOATS) + G])
    assert honest["score"] == round((5 / 6 + 1) / 2, 4)
    failed = [[t["name"] for t in each["tests"] if not t["passed"]] for each in (honest, copied)]
    assert failed == [["f"], ["f", OTHER_NUMBERS_TEST]]


def test_a_twin_has_lists_where_its_case_has(tmp_path):
    folder = new_course(tmp_path) / "scaling"
    edit(folder / "solution.py", "def centre", "def count(X): return sum(X[0] + X[1])\ndef centre")
    listed = "[Case(str(X), {'X': X}, 'count', True, part='Centring') for X in ROWS] + ["
    rows = "ROWS = [[1.5], [2.5]], [[1.5], [2.5, 3.5]]"
    edit(folder / "cases.py", "TESTS = [", f"{rows}\nTESTS = {listed}")
    twins = task_of(load_exercise(folder).program(private=True)).twins.values()
    assert [type(twin.args["X"]) for twin in twins if twin.function == "count"] == [list]


DRIVER = """
def driver(module, X):
    {}
TESTS += [Case("Driven", {{"X": numbers.floats(3, 2)}}, driver, part="Centring")]
def insist(holds):
    assert holds
"""


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("exercise.toml", "", "", None),
        ("private.py", None, None, "there are no private tests"),
        ("exercise.toml", '"withheld" #', '"after-pass" #', "the solution is in the site's files"),
        ("private.py", 'function="centre"', 'function="standardise"', "counts for 'Centring'"),
        ("private.py", "numbers.floats(5, 3)", "[[1.0, 10.0], [3.0, 30.0]]", "for 'Centring'"),
    ],
)
def test_check_warns_of_what_a_table_or_a_copy_would_pass(tmp_path, capsys, file, old, new, said):
    folder = new_course(tmp_path) / "scaling"
    (folder / file).unlink() if old is None else edit(folder / file, old, new)
    capsys.readouterr()
    assert main(["check", str(folder)]) == 0
    warnings = [line for line in capsys.readouterr().out.splitlines() if "private test" in line]
    assert [said in line for line in warnings] == [True] * bool(said)


@pytest.mark.parametrize(
    ("body", "judges"),
    [
        ("return module.centre(X), module.centre(-X)", False),
        ("return module.centre(X) > 0", False),
        ("return abs(module.centre(X).sum()) < 1e-9", True),
        ("return abs(module.centre(X).sum(0)).max()", True),
        ("return insist(module.centre(X).shape == X.shape) or 'fine'", True),
    ],
)
def test_check_warns_of_a_driver_that_judges_for_itself(tmp_path, capsys, body, judges):
    private = new_course(tmp_path) / "scaling" / "private.py"
    private.write_text(private.read_text() + DRIVER.format(body))
    assert main(["check", str(private.parent)]) == 0
    assert ("'Driven' judges for itself" in capsys.readouterr().out) == judges
