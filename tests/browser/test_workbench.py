"""The editor's room and help, the console, pictures, and the lesson beside them."""

import pytest
from playwright.sync_api import expect

from audit import AXE, assert_accessible
from course import COURSE, LATE_BIAS, SOLUTION
from driver import button, code_of, go_to, lab, run, set_code, type_code

HEAD = "import numpy as np\n\ndef mlp_forward(X, W1, b1, W2, b2):\n    "


@pytest.fixture(scope="module")
def course(visit_once, shared_host):
    return visit_once(shared_host.site, f"if (top === self) {{ {AXE} }}")


@pytest.fixture
def page(course):
    go_to(course, "neuron")
    go_to(course, "two-layer")
    expect(course.locator(".python.ready")).to_be_attached()
    return course


def enter(page, text):
    button(page, "Console").click()
    page.get_by_label("Python prompt").fill(text)
    page.get_by_label("Python prompt").press("Enter")


def test_the_help_and_the_pictures_are_not_part_of_the_start(page, shared_host):
    run(page, SOLUTION)
    fetched = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert [url for url in fetched if "/assets/codemirror" in url]
    assert not [url for url in fetched if "/assets/assistance" in url or "/assets/picture" in url]


def test_a_lesson_opens_with_the_place_to_write_in_sight(page):
    go_to(page, "mnist-forward")
    expect(page.locator(".cm-line", has_text="NotImplementedError")).to_be_in_viewport(ratio=1)
    assert page.locator(".cm-scroller").bounding_box()["height"] > 22 * 25
    set_code(page, "# notes\n" * 90 + COURSE["mnist-forward"].starter)
    go_to(page, "neuron")
    go_to(page, "mnist-forward")
    expect(page.locator(".cm-line", has_text="def forward_prop")).to_be_in_viewport(ratio=1)
    expect(page.locator("h1")).to_be_focused()
    page.get_by_role("button", name="Skip past the lesson").press("Enter")
    expect(page.get_by_text("Press Esc, then Tab")).to_be_visible()
    page.keyboard.type("return 1")
    assert COURSE["mnist-forward"].starter.replace(
        "raise NotImplementedError", "return 1", 1
    ) in code_of(page)


def test_the_panes_stay_where_the_pointer_and_the_keyboard_leave_them(page):
    across, down = (
        page.get_by_role("separator", name=n) for n in ("Lesson width", "Editor height")
    )
    editor = page.locator("forward-lab-editor")
    go_to(page, "activations")  # it has not passed, so it opens with no verdict
    before = editor.bounding_box()
    across.hover()
    page.mouse.down()
    page.mouse.move(576, 400)
    page.mouse.up()
    down.press("ArrowUp")
    go_to(page, "neuron")
    after = editor.bounding_box()
    assert (after["x"], after["height"]) == pytest.approx((576, before["height"] - 25), abs=2)
    expect(across).to_have_attribute("aria-valuenow", "40")
    across.dblclick()
    down.press("Enter")
    assert editor.bounding_box() == before


def test_tab_completes_and_enter_never_does(page):
    type_code(page, HEAD)
    page.keyboard.type("Z = np.maxi")
    expect(page.locator(".cm-completionInfo")).to_contain_text("Element-wise maximum")
    assert_accessible(page)
    page.keyboard.press("Tab")
    page.keyboard.type("(")
    expect(page.locator(".editor-note")).to_contain_text("maximum(x1, x2) Element-wise")
    page.keyboard.type("X, 0) + W")
    expect(page.get_by_role("listbox").get_by_role("option")).to_contain_text(["W1", "W2"])
    page.keyboard.press("Enter")
    assert code_of(page) == HEAD + "Z = np.maximum(X, 0) + W\n    "
    page.keyboard.type("X.su")
    expect(page.locator(".cm-completionInfo")).to_contain_text("sum of the array elements")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(button(page, "History")).to_be_focused()


def test_a_syntax_error_is_marked_before_any_run_and_goes_with_the_key_that_may_mend_it(page):
    mark = page.locator(".syntax-error")
    type_code(page, "while True: pass\nif 1\n    pass")
    expect(page.locator(".editor-note")).to_have_text("Line 2: expected ':'")
    page.keyboard.type("  # below it")
    assert mark.all_inner_texts() == ["1"]
    page.keyboard.press("ArrowUp")
    page.keyboard.type(" +")
    assert mark.count() == 0
    expect(mark).to_have_text("+")


def test_a_line_that_is_being_completed_is_not_marked_until_it_is_left(visit, shared_host):
    page = visit()
    page.clock.install()
    page.goto(shared_host.site)
    expect(page.locator(".python.ready")).to_be_attached()
    type_code(page, "import numpy as np\nH =")
    expect(page.locator(".syntax-error")).to_be_visible()  # so the help has loaded
    page.keyboard.type(" np.")
    for _ in range(3):
        expect(page.get_by_role("listbox")).to_be_visible()
        page.clock.fast_forward(5000)
        lab(page).evaluate("lab => lab.forward([[1, 2]])")  # Python has answered the check too
    assert page.locator(".syntax-error").count() == 0
    page.keyboard.press("Control+Home")
    expect(page.locator(".editor-note")).to_have_text("Line 2: invalid syntax")


def test_the_console_takes_a_paste_and_a_typed_block_and_has_numpy_after_stop(page):
    enter(page, ">>> def twice(a):\n...     return 2 * a\n>>> twice(np.arange(3))")
    expect(page.locator(".pane .out")).to_have_text(["array([0, 2, 4])"])
    prompt = page.get_by_label("Python prompt")
    enter(page, "for n in (1, 2):")
    expect(prompt).to_have_value("for n in (1, 2):\n    ")
    page.keyboard.type("n += 1\nprint(n)\n\n")
    expect(page.locator(".pane .out").last).to_have_text("2\n3")
    enter(page, "while True: pass\n")
    button(page, "Stop").click()
    enter(page, "np.pi > 3")
    expect(page.locator(".pane .out").last).to_have_text("True")
    run(page, LATE_BIAS)
    expect(page.locator(".verdict")).to_contain_text("after ReLU")
    expect(page.locator(".verdict")).to_be_in_viewport()


def test_a_run_shows_its_pictures_among_its_prints(page):
    drawing = (
        "print('a'); plot([1, 3, 2], label='<b>'); scatter([1], [2]); imshow(-np.eye(3)); hist([1])"
    )
    assert run(page, SOLUTION + drawing)["passed"]
    pictures = page.locator(".transcript > .out + forward-lab-picture ~ forward-lab-picture")
    expect(pictures.get_by_role("img")).to_have_count(2)
    expect(
        page.get_by_role("img", name="A plot: across from 0 to 2, and up from 1 to 3")
    ).to_be_visible()
    expect(page.locator("forward-lab-picture").first).to_contain_text("<b>")
    assert_accessible(page)


def test_a_lesson_shows_its_idea_runs_its_snippets_and_keeps_its_answer_folded(page):
    go_to(page, "backprop")
    expect(page.locator(".idea")).to_contain_text("You can already go back", use_inner_text=True)
    expect(page.get_by_text("Is that luck?")).to_be_visible()
    expect(page.get_by_text("Each row of probabilities adds up to 1")).to_be_hidden()
    page.get_by_text("Making labels one-hot").click()
    snippet = page.locator(".snippet", has_text="np.eye(4)")
    snippet.get_by_role("button", name="Try this code").click()
    expect(snippet.locator(".out")).to_contain_text("[[0. 0. 1. 0.]")
    page.get_by_text("Examples and requirements").click()
    example = page.locator(".snippet", has_text="mlp_gradients(").first
    example.get_by_role("button").click()
    expect(example).to_contain_text("Press Run first")
    run(page, COURSE["backprop"].solution)
    example.get_by_role("button").click()
    expect(example.locator(".out")).to_contain_text("array(")


def test_a_lesson_warns_where_the_convention_changes(page):
    expect(page.locator(".convention")).to_have_count(0)
    go_to(page, "deep-forward")
    expect(page.locator(".convention")).to_contain_text("From rows to columns")


def test_a_quiz_marks_a_wrong_answer_in_red_and_not_the_empty_ones(page):
    go_to(page, "shapes")
    page.locator("forward-lab-workbench input").first.fill("(4, 5)")
    page.keyboard.press("Enter")
    expect(page.locator(".mark.wrong")).to_have_text("W is transposed")
