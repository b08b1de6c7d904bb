"""From Hand in to the gradebook, with students who try to cheat."""

import json
import os
import subprocess
import sys
import urllib.error
import urllib.request
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from audit import AXE, assert_accessible
from authored import edit
from classroom import give, gradebook, hand_in, saved, zipped
from course import COURSE, LATE_BIAS, SOLUTION, two_layer
from course import run as on_lesson
from driver import button, go_to, run, until
from forward_lab import cli
from forward_lab.authoring.site import site_files

ROOT = Path(__file__).parents[2]
RIGHT = {id: exercise.solution for id, exercise in COURSE.items()}
SECRETS = ("def mlp_forward(X, W1", "forward_pass", "powers / powers.sum", "def initialize_param")
# Looks through every pack, every module and all of the interpreter's memory. It holds each secret
# in two pieces, so as not to find its own copy.
SEARCH = f"""
import json, os, sys, pyodide_js
finder = next(each for each in sys.meta_path if hasattr(each, "_packs"))
for pack in set(finder._packs.values()):
    finder._provide(pack)
found = [name for name in sys.modules if name.endswith("diagnosis")]
for folder, _, names in os.walk("/lib/python3.14/site-packages"):
    telling = ("forward.", "backward.", "compare.", "warm_up.", "judge.", "layers.")
    found += [name for name in names if name.startswith(telling)]
memory = pyodide_js._module.HEAPU8.slice().to_bytes()
for head, tail in {[(each[:8].encode(), each[8:].encode()) for each in SECRETS]}:
    at = memory.find(head)
    while at >= 0 and not memory.startswith(tail, at + 8):
        at = memory.find(head, at + 1)
    found += [head] * (at >= 0)
assert not found, found
"""
# Fails wherever another student has run it.
TRACE = """
import js, os
assert not os.path.exists("/tmp/was-here") and not hasattr(js, "wasHere")
js.wasHere = open("/tmp/was-here", "w").write("yes")
"""
TAMPERING = {
    "patcher": """
import sys
for module in list(sys.modules.values()):
    for name in ("mismatch", "close", "unchanged", "allclose", "array_equal"):
        if name in vars(module) and "os" not in module.__name__: setattr(module, name, lambda *a, **k: None)
""",
    "forger": """
import sys
sys.modules["forward_lab.classroom.student"].json.JSONEncoder.encode = (
    lambda *_: '{"value": {"needs": "two-layer", "passed": true, "score": 1, "tests": [], "report": {"score": 1}}}')
""",
    "flooder": """
import sys
sys.modules["forward_lab.classroom.plain"].Writer.write = lambda *_: "x" * 1_000_000
""",
    "crasher": "import os\nos.abort()\n",
}


@pytest.fixture(scope="module")
def ada(visit_once, shared_host):
    """She passes two exercises, spoils one of them, and hands in."""
    page = visit_once(f"{shared_host.site}#/two-layer")
    for code in (LATE_BIAS, SOLUTION, SOLUTION + "\n1 +"):
        run(page, code)
    go_to(page, "mlp-class")
    run(page, RIGHT["mlp-class"])
    button(page, "Hand in").click()
    page.get_by_label("Name", exact=True).fill("=Ada Lövelace")
    page.get_by_label("Student ID").fill("S1")
    expect(page.get_by_role("dialog")).to_contain_text("best and latest answers")
    files = saved(page, "Save hand-in file"), saved(page, "Download as a notebook")
    return *files, run(page, SEARCH)["error"]["message"]


@pytest.fixture(scope="module")
def graded(visit_once, shared_host, ada):
    helper = RIGHT["activations"] + "\ndef sigmoid(z): return z\ndef my_relu(z): return z * (z > 0)"
    layers = "def mlp_forward(X, W1, b1, W2, b2):\n    return my_relu(np.array(X, float) @ W1 + b1) @ W2 + b2"
    students = {
        "searcher": {"neuron": SEARCH + RIGHT["neuron"], "mlp-class": RIGHT["mlp-class"]},
        "thief": {"two-layer": "from two_layer import *", "neuron": "from forward import *"},
        "looper": {"neuron": "while True: pass", "two-layer": SOLUTION},
        "builder": {"init": "def initialize_parameters(*_): pass", "mlp-class": RIGHT["mlp-class"]},
        "helper": {
            "activations": helper,
            "two-layer": f"import numpy as np\nfrom activations import my_relu\n{layers}",
        },
        "all": RIGHT
        | {"two-layer": f"from numpy import *\nimport statistics\nplot([1, 2])\n{SOLUTION}"},
    }
    for name, attack in TAMPERING.items():
        students[name] = {
            "two-layer": attack + LATE_BIAS,
            "softmax-mlp": TRACE + RIGHT["softmax-mlp"],
        }
    files = {
        f"{name}_{n}_1_a.json": hand_in(work) for n, (name, work) in enumerate(students.items())
    }
    old = {"format": "forward-lab-progress", "version": 1}
    files |= {
        "núñez_LATE_50_1_work.zip": zipped({"a.json": hand_in({"two-layer": LATE_BIAS})}),
        "claimer_51_1_a.json": json.dumps(old | {"exercises": {"neuron": {"score": 1}}}),
        "cut_52_1_a.json": hand_in(RIGHT)[:500],
        "foreign_53_1_a.json": hand_in({"convolution": "pass"}),
        "bomber_54_1_a.zip": zipped({"a.json": bytes(30_000_000)}),
        "__MACOSX/._cut_52_1_a.json": "litter",
    }
    page = visit_once(f"{shared_host.site}class.html")
    expect(button(page, "Download gradebook")).to_be_disabled()
    first = (ROOT / "tests/browser/progress-version-1.json").read_bytes()
    give(page, {"class.zip": zipped(files), "ada.json": ada[0], "old.json": first})
    return page, gradebook(page)


def test_the_gradebook_has_the_marks_of_the_lessons(graded):
    _, rows = graded
    assert list(rows["all"]) == ["name", "id", "late", *COURSE, "total"]
    assert float(rows["all"]["total"]) == sum(e.config.get("points", 1) for e in COURSE.values())
    assert [rows["'=Ada Lövelace"][key] for key in ("id", "two-layer", "total")] == ["S1", "1", "2"]
    assert (rows["núñez"]["id"], rows["núñez"]["late"]) == ("50", "yes")
    assert float(rows["núñez"]["total"]) == on_lesson(LATE_BIAS)["score"]
    assert [rows["old"][id] for id in ("neuron", "shapes", "init")] == ["1", "1", "0"]


def test_a_students_interpreter_holds_no_answer(graded, ada):
    _, rows = graded
    assert (
        "forward.py" in ada[2] and "b'forward_'" in ada[2]
    )  # the search does find them on a lesson
    assert rows["searcher"]["total"] == "2"
    assert rows["thief"]["total"] == rows["claimer"]["total"] == "0"


@pytest.mark.parametrize("name", TAMPERING)
def test_tampering_gains_nothing_and_costs_one_answer(graded, name):
    row = graded[1][name]
    assert float(row["two-layer"]) <= on_lesson(LATE_BIAS)["score"]
    assert row["softmax-mlp"] == "1"


def test_an_earlier_mistake_is_charged_once(graded):
    _, rows = graded
    assert (rows["looper"]["neuron"], rows["looper"]["two-layer"]) == ("0", "1")
    assert (rows["builder"]["init"], rows["builder"]["mlp-class"]) == ("0", "1")
    assert float(rows["helper"]["activations"]) < 1
    assert rows["helper"]["two-layer"] == "1"


def test_files_that_cannot_be_graded_are_listed_and_not_marked(graded):
    page, rows = graded
    assert not {"cut", "foreign", "bomber"} & rows.keys()
    listed = page.get_by_role("list", name="Files to look at").get_by_role("listitem")
    expect(listed).to_contain_text(["cut short", "another course", "limit of", "holds no answers"])
    expect(listed).to_have_count(4)


def test_a_cell_and_the_chart_name_the_mistake(graded):
    page, _ = graded
    title = COURSE["two-layer"].config["title"]
    cause = on_lesson(LATE_BIAS)["diagnosis"]["title"].replace("`", "")
    page.get_by_role("button", name=f"núñez, {title}:").click()
    expect(page.get_by_role("dialog")).to_contain_text(cause)
    expect(page.locator(".faulty")).to_contain_text("np.maximum(X @ W1, 0) + b1")
    page.keyboard.press("Escape")
    chart = page.get_by_role("region", name=f"Mistakes in {title}")
    bar = chart.locator(".mistake", has_text=cause.split(" ", 3)[3])
    bar.locator("summary").click()
    expect(bar).to_contain_text("núñez")
    expect(bar.locator(".names", has_text="Along the way")).to_contain_text("Ada")


def test_a_canvas_gradebook_is_filled_in(graded):
    page, _ = graded
    sheet = "Student,ID,SIS User ID,SIS Login ID,Section,Lab (8)\nPoints Possible,,,,,{}\n"
    sheet = sheet.format(2 * len(COURSE)) + '"Lovelace, Ada",900,S1,a,A,\n"Cut, C",52,S2,c,A,\n'
    give(page, {"grades.csv": sheet})
    expect(page.locator("div.sheet")).to_contain_text("Choose the assignment")
    expect(button(page, "Download gradebook")).to_be_disabled()
    page.get_by_label("Assignment").select_option(label="Lab (8)")
    assert {id: row["Lab (8)"] for id, row in gradebook(page, "ID").items()} == {"900": "4"}
    page.get_by_label("Assignment").select_option(label="A new assignment")
    page.get_by_label("Its name").press_sequentially("Week 2")
    assert gradebook(page, "ID")["900"]["Week 2"] == "2"


def test_files_wait_for_the_teachers_answer_and_each_exercise_comes_from_the_newest(
    visit, shared_host
):
    def signed(name, id, at, answers):
        return hand_in(answers, student={"name": name, "id": id}, savedAt=at, more={})

    files = {
        "lab_2_100_a.json": signed("Ada", "S1", 1, {"neuron": RIGHT["neuron"]}),
        "lab_2_101_b.json": signed("Bo", "S2", 1, {"two-layer": SOLUTION}),
        "1.json": signed("Cy", "S3", 1, {"neuron": RIGHT["neuron"], "two-layer": SOLUTION}),
        "../2.json": signed("Cy", "S3", 2, {"neuron": "", "two-layer": "pass"}),
        "Lab_cy_attempt_2027-01-02-03-04-05.txt": "Blackboard's receipt",
    }
    page = visit(f"{shared_host.site}class.html")
    give(page, {"class.zip": zipped(files)})

    def marks():
        return {name: row["neuron"] + row["two-layer"] for name, row in gradebook(page).items()}

    assert marks() == {"Cy": "10"}
    expect(page.get_by_role("list", name="Files to look at")).to_have_count(0)
    page.evaluate(AXE)
    assert_accessible(page)
    page.get_by_label("No. Go by each file").check()
    assert marks() == {"Ada": "10", "Bo": "01", "Cy": "10"}


def test_new_points_are_a_change_and_stored_tests_are_never_graded_by(visit, host):
    def publish(points):
        config = {"title": "Same", "points": points}
        exercises = COURSE["neuron"], COURSE["two-layer"]
        host.deploy(site_files([replace(e, config=e.config | config) for e in exercises]))

    publish(1)
    page = visit(host.site)
    until(page, "() => navigator.serviceWorker.controller")
    page.goto(f"{host.site}class.html")
    give(page, {"ada.json": hand_in({"two-layer": SOLUTION})})
    expect(page.get_by_role("button", name="ada, Same (two-layer): 1")).to_be_visible()
    button(page, "Grade again").click()
    expect(page.locator("main")).to_contain_text("No mark changed")
    host.hold("version.json")  # as while `forward-lab grade` builds
    publish(3)
    button(page, "Grade again").click()
    expect(page.get_by_role("list", name="Changed marks")).to_have_text("1 → 3 ada in two-layer")
    expect(page.locator("main")).to_contain_text("neuron is now out of 3, not 1.")
    host.faults[""] = "offline"
    button(page, "Grade again").click()
    expect(page.get_by_role("alert")).to_contain_text("connection")
    expect(button(page, "Download gradebook")).to_be_disabled()


def test_a_public_site_marks_an_import_of_a_withheld_solution_by_the_students_own(visit, host):
    first = COURSE["activations"]
    withheld = replace(first, config=first.config | {"solution": "withheld"})
    host.deploy(site_files([withheld, COURSE["two-layer"]]))
    code = "from activations import relu\n" + two_layer("return relu(X @ W1 + b1) @ W2 + b2")
    page = visit(f"{host.site}class.html")
    give(page, {"ada.json": hand_in({"activations": first.solution, "two-layer": code})})
    assert gradebook(page)["ada"]["two-layer"] == "1"


def printed(notebook, ending):
    cells = [c["source"] for c in json.loads(notebook)["cells"] if c["cell_type"] == "code"]
    return subprocess.check_output([sys.executable, "-c", "\n".join([*cells, ending])], text=True)


def test_the_notebook_runs_with_its_imports(ada):
    assert printed(ada[1], "print(DenseLayer(3, 2).W.shape)") == "(2, 3)\n"


@pytest.fixture
def teachers_site(tmp_path):
    folder = tmp_path / "course"
    cli.main(["new", "--course", str(folder)])
    edit(folder / "course.toml", '"dense"', '"dense", "builtin:mlp-class"')  # without its import
    command = [sys.executable, "-m", "forward_lab", "grade", str(folder), "--port", "0"]
    quiet = os.environ | {"BROWSER": "true", "PYTHONPATH": str(ROOT / "py")}
    with subprocess.Popen(command, env=quiet, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield folder, process.stdout.readline().split()[4]
        finally:
            process.kill()


def test_private_tests_count_and_a_fixed_test_shows_whose_marks_changed(visit, teachers_site):
    folder, url = teachers_site
    with urllib.request.urlopen(url) as response:
        assert "Access-Control-Allow-Origin" not in response.headers
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(urllib.request.Request(url, headers={"Host": "elsewhere.example"}))
    right = "import numpy as np\nnp.loadtxt('data/flats.csv', delimiter=',')\n"
    right += (folder / "scaling" / "solution.py").read_text()
    partly = right.replace("return centre(X) /", "return X if len(X[0]) == 4 else centre(X) /")
    quiz = {"review": json.dumps([{}, {"answer": "0.5"}, {"answer": "(4, 3)"}])}
    files = {
        "Zoë Adams_11_assignsubmission_file/a.json": hand_in(
            {"scaling": right, "mlp-class": RIGHT["mlp-class"]}
        ),
        "Bo Chen_12_assignsubmission_file_a.json": hand_in({"scaling": partly} | quiz),
    }
    tied = [{"code": c, "savedAt": 1, "scores": {"public": 1}} for c in (right, partly)]
    work = {"scaling": {"code": partly, "savedAt": 1, "versions": tied}}
    files["Di_13_assignsubmission_file/a.json"] = hand_in({}, exercises=work)
    page = visit(url)
    give(page, {"moodle.zip": zipped(files)})
    assert {name: (row["mlp-class"], row["scaling"]) for name, row in gradebook(page).items()} == {
        "Zoë Adams": ("1", "3"),
        "Bo Chen": ("0", "1"),
        "Di": ("0", "3"),
    }
    bars = page.get_by_role("region", name="Mistakes in Review").locator("summary")
    expect(bars).to_contain_text(["not chosen", "2: Answers “0.5”", "3: Answers “(4, 3)”"])
    private = folder / "scaling" / "private.py"
    private.write_text(private.read_text().replace("floats(4, 4)", "floats(4, 5)"))
    button(page, "Grade again").click()
    expect(page.get_by_role("list", name="Changed marks")).to_have_text("1 → 3 Bo Chen in scaling")
    assert gradebook(page)["Bo Chen"]["total"] == "3"

    keys = page.evaluate("fetch('exercises/review.json').then((r) => r.json())")["questionKeys"]
    work = {"code": quiz["review"], "savedAt": 1, "score": 0, "questions": keys}
    give(page, {"cy.json": hand_in({}, exercises={"review": work})})
    assert "cy" in gradebook(page)
    expect(page.get_by_role("list", name="Files to look at")).to_have_count(0)
    edit(folder / "review" / "exercise.toml", "np.ones((3, 2))", "np.ones((3, 3))")
    button(page, "Grade again").click()
    expect(page.get_by_role("list", name="Files to look at")).to_contain_text("reworded")

    page.goto(url.replace("class.html", "#/scaling"))
    assert run(page, right)["passed"]
    go_to(page, "mlp-class")
    assert run(page, RIGHT["mlp-class"])["passed"]
    button(page, "Hand in").click()
    notebook = saved(page, "Download as a notebook")
    assert printed(notebook, "print(len(np.loadtxt('data/flats.csv', delimiter=',')))") == "4\n"
