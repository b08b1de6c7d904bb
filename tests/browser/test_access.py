"""WCAG 2.2 AA by axe, and narrow screens."""

import json

import pytest
from playwright.sync_api import expect

from audit import AXE, assert_accessible
from course import COURSE, LATE_BIAS, SOLUTION
from driver import button, go_to, run


@pytest.fixture(scope="module", params=[("light", 1440), ("dark", 360)], ids=str)
def page(request, visit_once, shared_host):
    """Reduced motion is on, and 360 px is narrower than a laptop at 200% zoom."""
    scheme, width = request.param
    options = {
        "color_scheme": scheme,
        "viewport": {"width": width, "height": 900},
        "reduced_motion": "reduce",
    }
    return visit_once(shared_host.site, f"if (top === self) {{ {AXE} }}", **options)


# Lessons differ by their figures, and by whether they are a quiz.
KINDS = {(each.is_quiz, *each.config.get("figures", ())): id for id, each in COURSE.items()}


@pytest.mark.parametrize("id", KINDS.values())
def test_a_lesson_with_a_result_and_every_section_open(page, id):
    go_to(page, id)
    run(page, COURSE[id].solution.replace("np.maximum", "np.minimum").replace("(5, 4)", "(4, 5)"))
    if page.locator("forward-lab-network").count():
        expect(button(page, "Your code")).to_have_attribute("aria-pressed", "true")
    page.locator(".solution button").evaluate("button => button.click()")
    page.locator("details").evaluate_all("all => all.forEach((details) => (details.open = true))")
    assert_accessible(page)


def test_the_matrices_the_console_and_a_dialog(page):
    go_to(page, "two-layer")
    run(page, LATE_BIAS)
    expect(page.locator("forward-lab-workbench > [role=status]")).to_contain_text(
        "adds the bias b1 after ReLU"
    )
    expect(page.get_by_role("img", name="Hidden unit 3: 1×0.5 + 2×(−1)")).to_be_attached()
    button(page, "Matrices").click()
    button(page, "Console").click()
    assert_accessible(page)
    button(page, "Embed").click()
    assert_accessible(page)
    page.keyboard.press("Escape")
    for dialog in ("History", "Hand in"):
        button(page, dialog).click()
        expect(page.get_by_role("dialog")).to_be_visible()
        assert_accessible(page)
        page.keyboard.press("Escape")


@pytest.mark.parametrize(
    ("address", "landmark"),
    [
        ("index.html#/", ".overview"),
        ("playground.html", ".wiring"),
        ("embed.html?exercise=neuron", ".opening > h2"),
        ("class.html", "h1"),
    ],
)
def test_the_other_pages(page, shared_host, address, landmark):
    page.goto(shared_host.site + address)
    expect(page.locator(landmark)).to_be_visible()
    assert_accessible(page)


def test_a_graded_class(page, shared_host):
    def handed_in(name, code):
        work = {"two-layer": {"code": code, "savedAt": 1, "score": 1}}
        text = json.dumps({"format": "forward-lab-progress", "version": 2, "exercises": work})
        return {"name": name, "mimeType": "application/json", "buffer": text.encode()}

    page.goto(shared_host.site + "class.html")
    files = [handed_in("ann.json", SOLUTION), handed_in("bob.json", LATE_BIAS)]
    page.set_input_files("input[type=file]", files)
    expect(button(page, "Download gradebook")).to_be_enabled()
    assert_accessible(page)
