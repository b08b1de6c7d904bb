import json

import pytest
from playwright.sync_api import expect

from course import COURSE, LATE_BIAS, SOLUTION, SUBMISSIONS, two_layer
from driver import button, code_of, go_to, lab, run, set_code, type_code
from tools.score.answers import SNAPSHOTS

REAL_MODULE = """from __future__ import annotations
import dataclasses, pickle, sys
from numpy import *
@dataclasses.dataclass
class Layer:
    size: int
assert pickle.loads(pickle.dumps(Layer(2))) == sys.modules[__name__].Layer(2)
"""
SAID = json.loads(SNAPSHOTS.read_bytes())


@pytest.fixture(scope="module")
def course(visit_once, shared_host):
    return visit_once(shared_host.site)


@pytest.fixture
def page(course):
    """A fresh two-layer lesson, on the Python that is already running."""
    course.evaluate("location.hash = '#/'")
    expect(course.locator(".overview")).to_be_visible()
    go_to(course, "two-layer")
    return course


def test_samples_get_their_native_diagnosis(page, shared_host):
    for submission in SUBMISSIONS["sample"][::2]:
        go_to(page, submission["exercise"])
        result = run(page, submission["code"])
        found = result["diagnosis"] or {}
        wanted = (submission["correct"], *SAID.get(submission["id"], [None, None])[:2])
        assert (result["passed"], found.get("id"), found.get("line")) == wanted, submission["id"]
    assert sum("/core-" in path for path in shared_host.requests) == 1


@pytest.mark.parametrize("id", COURSE)
def test_the_solution_passes_and_the_starter_fails(page, id):
    go_to(page, id)
    assert not run(page, COURSE[id].starter)["passed"]
    assert run(page, COURSE[id].solution)["passed"]


def test_a_real_module_passes_and_a_clipped_relu_does_not(page):
    assert run(page, REAL_MODULE + SOLUTION)["passed"]
    assert not run(page, two_layer("return np.clip(X @ W1 + b1, 0, 1e9) @ W2 + b2"))["passed"]


def test_a_lesson_imports_the_one_before_it_and_not_itself(page):
    go_to(page, "mlp-class")
    result = run(page, COURSE["mlp-class"].solution)
    assert (result["passed"], result["imports"][0]["id"]) == (True, "init")
    assert "is this exercise" in run(page, "import mlp_class")["error"]["message"]


def test_back_and_next_move_between_lessons_on_one_python(page):
    assert run(page, SOLUTION)["passed"]
    page.evaluate("window.sandbox = document.querySelector('iframe')")
    page.locator("a[slot=next]").click()
    expect(page.locator("h1")).to_have_text("A yes-or-no classifier")
    page.go_back()
    expect(page.locator("h1")).to_have_text("A two-layer network")
    assert page.evaluate("sandbox.isConnected")
    page.get_by_role("link", name="Forward Lab").click()
    expect(page.locator(".overview h2")).to_have_count(4)
    expect(page.locator(".overview li", has_text="A two-layer network")).to_contain_text("Passed")


def test_the_overview_unfolds_only_the_part_in_hand(visit, shared_host):
    page = visit(f"{shared_host.site}#/")
    expect(page.locator(".overview details[open]")).to_have_count(1)
    expect(page.get_by_role("link", name="Start with")).to_be_visible()


def test_the_caption_follows_the_pointer_the_keyboard_and_the_steps(page):
    caption = page.locator("forward-lab-network .caption")
    set_code(page, COURSE["two-layer"].starter)  # or an earlier test's pass is shown again
    expect(caption).to_have_text("Output: 2×1 + 1.5×2 + 0×(−1) + 0.1 = 5.1.")
    page.locator(".unit[data-pick='0 2']").hover()
    expect(caption).to_contain_text("1×0.5 + 2×(−1) + 0.2 = −1.3, so ReLU switches it off")
    page.mouse.move(0, 0)
    page.locator("svg.network").focus()
    for key in ("ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    expect(caption).to_contain_text("From x₁ to hidden unit 2: 1×(−1) = −1")
    run(page, SOLUTION)
    expect(button(page, "Your code")).to_have_attribute("aria-pressed", "true")
    for _ in range(2):
        button(page, "Previous step").click()
    expect(caption).to_contain_text("Z1 = X @ W1 + b1, shape (1, 3)")
    expect(page.locator(".cm-line .shown")).to_have_text("X @ W1 + b1")


def test_the_matrices_follow_the_exercises_convention(page):
    go_to(page, "deep-forward")
    button(page, "Matrices").click()
    captions = ["W1 (3, 2)", "X (2, 2)", "b1 (3, 1)", "Z1 (3, 2)", "A1 (3, 2)"]
    expect(page.locator(".equation").first.locator("caption")).to_have_text(captions)
    expect(page.locator("table.matrix").first.locator("tr").nth(1).locator("td")).to_have_text(
        ["0.5", "1"]
    )


def test_the_failing_case_loads_into_the_diagram(page):
    name = run(page, two_layer("return np.maximum(X @ W1 + b1, 0).clip(max=6) @ W2 + b2"))[
        "diagnosis"
    ]["case"]["name"]
    button(page, "Show this case in the diagram").click()
    expect(page.get_by_label("Case").locator("option:checked")).to_have_text(name)
    expect(page.locator(".first-wrong")).to_have_count(1)


def test_a_paste_is_repaired_with_one_click(page):
    run(page, SOLUTION.replace("float", "\u201cfloat\u201d"))
    button(page, "Replace them with plain characters").click()
    expect(page.locator(".verdict")).to_contain_text("tests pass")


def test_the_console_shows_prints_as_text_and_has_a_prompt(page):
    run(page, SOLUTION + "print('<img src=x><b>hi</b>'); answer = 42")
    page.get_by_role("button", name="Console").click()
    prompt = page.get_by_label("Python prompt")
    prompt.fill("answer + 1")
    prompt.press("Enter")
    expect(page.locator(".transcript .out")).to_have_text(["<img src=x><b>hi</b>", "43"])
    expect(page.locator(".transcript img")).to_have_count(0)


def test_tab_indents_and_escape_lets_it_leave(page):
    type_code(page, "x")
    page.keyboard.press("Tab")
    assert code_of(page) == "    x"
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(button(page, "History")).to_be_focused()


def test_hints_open_one_at_a_time_and_the_solution_waits_for_a_try(visit, shared_host):
    page = visit(shared_host.site)
    expect(page.get_by_text("Hint 2 of 3")).to_have_count(0)
    page.get_by_text("Hint 1 of 3").click()
    expect(page.get_by_text("Hint 2 of 3")).to_be_visible()
    page.locator(".solution > summary").click()
    expect(page.locator(".solution pre")).to_have_count(0)
    run(page, COURSE["two-layer"].starter + "# I have tried")
    expect(page.locator(".solution button")).to_have_count(0)
    run(page, two_layer("return X"))
    button(page, "I have tried: show the solution").click()
    expect(page.locator(".solution pre").first).to_contain_text("A1 @ W2 + b2")
    page.get_by_text("Why ReLU matters").click()
    button(page, "ReLU off").click()
    expect(page.get_by_role("img", name="A flat plane")).to_be_visible()


def test_run_pressed_many_times_answers_each_press_for_its_own_code(page):
    presses = (
        "(lab, codes) => Promise.all(codes.map((code) => { lab.code = code; return lab.run(); }))"
    )
    set_code(page, "")
    results = lab(page).evaluate(presses, [SOLUTION] * 20 + [LATE_BIAS, SOLUTION] * 3)
    assert [result["passed"] for result in results] == [True] * 20 + [False, True] * 3


def test_the_quiz_is_typed_and_marked(page):
    go_to(page, "shapes")
    set_code(page, "[]")
    first = page.get_by_role("group", name="Question 1")
    first.get_by_role("textbox").nth(0).fill("4 × 5")
    first.get_by_role("textbox").nth(1).fill("5,1")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict")).to_have_text("Question 1: W is transposed")
    assert json.loads(code_of(page))[0] == {"W": "4 × 5", "b": "5,1"}


def test_the_learners_function_reads_real_and_drawn_digits(page):
    go_to(page, "mnist-forward")
    run(page, COURSE["mnist-forward"].solution)
    button(page, "Trained").click()
    expect(page.locator(".accuracy")).to_contain_text("Your code: 92.2%")
    page.locator(".pad").scroll_into_view_if_needed()
    pad = page.locator(".pad").bounding_box()
    page.mouse.move(pad["x"] + 20, pad["y"] + 20)
    page.mouse.down()
    for x, y in ((75, 20), (40, 95)):
        page.mouse.move(pad["x"] + x, pad["y"] + y, steps=6)
    page.mouse.up()
    expect(page.locator(".reading p")).to_have_text("Read as 7")


def test_every_module_of_the_library_and_numpy_imports_or_lacks_only_its_c_part(page):
    """Stock Pyodide leaves out some C modules, so their wrappers fail there too."""
    code = """import importlib, pkgutil, sys, numpy
skipped = {"antigravity", "this", "__main__", "conftest"}
def walk(path, prefix):
    for found in pkgutil.iter_modules(path, prefix):
        if found.name.rpartition(".")[2] not in skipped and found.name != "site-packages":
            yield found.name
            if found.ispkg: yield from walk([found.module_finder.path + "/" + found.name.rpartition(".")[2]], found.name + ".")
import statistics
print(*walk(["/lib/python3.14"], ""), *walk(numpy.__path__, "numpy."))
"""
    names = run(page, code)["stdout"].split()
    assert {"sqlite3", "email.mime.text", "numpy.fft", "numpy.polynomial", "numpy.testing"} <= set(
        names
    )
    missing = set()
    for start in range(0, len(names), 25):
        batch = f"""for name in {names[start : start + 25]}:
    try: __import__(name)
    except ModuleNotFoundError as error: print(error.name)
    except Exception: pass"""
        result = run(page, batch)
        assert result["error"] is None or result["error"]["type"] != "TimeLimit"
        missing |= set(result["stdout"].split())
    assert missing.isdisjoint(names)
