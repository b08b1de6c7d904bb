"""A third language needs no code. In a made-up one, no text escapes, overflows or is scrambled."""

import io
import keyword
import tokenize
import zipfile
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from audit import OVERLAPS
from classroom import GRADING_MS, give, hand_in
from course import COURSE, LATE_BIAS, SOLUTION
from driver import Host, go_to, run, type_code
from forward_lab.authoring.exercise import load_course
from forward_lab.authoring.site import site_files
from made_up import TAG, made_up, made_up_course

AUDIT = (Path(__file__).parents[1] / "made_up_audit.js").read_text("utf-8").rstrip(";\n")
DRAWN = "all => Promise.all(all.map(({ model }) => model?.settled?.() ?? model?.caughtUp))"
WIDE, NARROW = 1280, 360

# What may stay Latin. First by where it stands:
CODE = "code, pre, kbd, textarea, .cm-editor, .listing"
FORMULAS = "math, .sum"
DATA = ".passage, .pieces, .tokens option, option[lang]"  # a model's text, and languages' names
# and then by what it is.
NAMES = "Forward Lab|Python|NumPy|ReLU|Adam|He|Xavier|GPT|XOR|NaN|JSON|SVG|HTML"
FUNCTIONS = "relu|tanh|sigmoid|softmax|linear|log|sin|nan|inf"
NOT_WORDS = (
    r"`[^`]*`|“\u2068[^”]*\u2069”",  # code, and data that is quoted
    rf"\b({NAMES}|{FUNCTIONS}|\w+Error|d[A-Zbwxza])\b",  # dW is a gradient
    r"\w*(\d|_|\.[a-z])[\w.]*|\w+\(",  # W1, np.eye, .npz, plot(
)
LEFT_TO_RIGHT = f"""code, pre:not([dir], .note), {FORMULAS}, .cm-editor, .listing, .matrix, .blocks,
    svg text, input[type=range], input[type=number]"""
PANES = ".flow, .pane, .bench, dialog"  # these scroll down, and must not scroll sideways


def faults(page, names=(), widths=(NARROW, WIDE)):
    """`names` are those that the test's own input brings, such as its variables."""
    not_words = "|".join([*(rf"\b{name}\b" for name in sorted(names, reverse=True)), *NOT_WORDS])
    rules = {
        "asWritten": f"{CODE}, {FORMULAS}, {DATA}",
        "notWords": not_words,
        "leftToRight": LEFT_TO_RIGHT,
        "panes": PANES,
    }
    page.locator("details:not(.menu)").evaluate_all("all => all.forEach((d) => (d.open = true))")
    page.locator(".figure").evaluate_all(DRAWN)
    found = []
    for width in widths:
        page.set_viewport_size({"width": width, "height": 900})
        seen = page.evaluate(AUDIT, rules)
        pairs = page.locator("svg:visible").evaluate_all(f"all => all.flatMap({OVERLAPS})")
        found += [f"{width}: {each}" for each in (*seen, *(f"overlap: {each}" for each in pairs))]
    return found


def names_in(code):
    tokens = tokenize.generate_tokens(io.StringIO(code).readline)
    return {each.string for each in tokens if each.type == tokenize.NAME} - set(keyword.kwlist)


def button(page, name):
    return page.get_by_role("button", name=made_up(name), exact=True).first


def faults_in_dialog(page, opener, names=()):
    opener.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    found = faults(page, names)
    page.keyboard.press("Escape")
    return found


def upload(page, label, name, content):
    page.get_by_label(made_up(label)).set_input_files(
        {"name": name, "mimeType": "", "buffer": content}
    )


def weights():
    file = io.BytesIO()
    np.savez(file, W1=np.ones((2, 3)), b1=np.ones(3), W2=-np.ones((3, 1)), b2=np.ones(1))
    return file.getvalue()


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with Host(site_files(load_course(made_up_course(tmp_path_factory.mktemp("made-up"))))) as host:
        yield host


@pytest.fixture(scope="module")
def page(visit_once, host):
    return visit_once(f"{host.site}index.html?lang={TAG}#/", reduced_motion="reduce")


def test_the_overview_and_that_each_kind_of_fault_is_seen(page):
    expect(page.locator(".overview")).to_be_visible()
    assert faults(page) == []
    spoiled = {
        "escaped": "<button aria-label='Close'></button>",
        "scrambled": "<p>אב (2, 3)</p>",
        "ends on the right": "<p dir=ltr>אב גד.</p>",
        "sticks out of p": "<p style='width: 20px; white-space: nowrap'>אב גד הו</p>",
        "mirrored": "<code style='direction: rtl'>x</code>",
        "overlap": "<svg><text x=50 y=50>אב</text><text x=52 y=50>גד</text></svg>",
    }
    add = "(at, html) => at.insertAdjacentHTML('beforeend', `<aside>${html}</aside>`)"
    page.locator(".overview").evaluate(add, "".join(spoiled.values()))
    found = faults(page)
    page.locator(".overview > aside").evaluate("aside => aside.remove()")
    assert {each.split(": ")[1] for each in found} == set(spoiled)


# Lessons differ by their figures. Those that draw their own differ by the views that they use.
KINDS = {tuple(each.config["figures"]): id for id, each in reversed(COURSE.items())}
LESSONS = [id for id in COURSE if id in {*KINDS.values(), "adam", "sampling", "gpt-train"}]


@pytest.mark.parametrize("id", LESSONS)
def test_a_lesson_with_a_mistake_and_every_section_open(page, id):
    go_to(page, id)
    exercise = COURSE[id]
    wrong = exercise.solution.replace(" + ", " - ").replace("-=", "+=").replace("(5, 4)", "(4, 5)")
    run(page, wrong)
    page.locator(".solution button").evaluate("button => button.click()")
    if page.locator("progress.trained").count():
        button(page, "Step").click()
        expect(page.locator("progress.trained")).not_to_have_attribute("value", "0")
    labels = page.locator(".figure code").all_text_contents()
    names = () if exercise.is_quiz else names_in(wrong) | set(filter(str.isidentifier, labels))
    assert faults(page, names) == []


def test_the_matrices_the_console_completion_and_the_dialogs(page):
    go_to(page, "two-layer")
    run(page, LATE_BIAS)
    button(page, "Matrices").click()
    button(page, "Console").click()
    for width in (NARROW, WIDE):
        page.set_viewport_size({"width": width, "height": 900})
        type_code(page, "import numpy as np\nnp.ma")
        page.keyboard.type("x")
        expect(page.locator(".cm-completionInfo")).to_be_in_viewport()
        assert faults(page, widths=[width]) == []
        page.keyboard.press("Escape")
    for name in ("History", "Share", "Embed", "Hand in"):
        assert faults_in_dialog(page, button(page, name)) == []


def test_the_divider_goes_where_it_is_sent(page):
    go_to(page, "two-layer")
    divider = page.get_by_role("separator", name=made_up("Lesson width"))
    box = divider.bounding_box()
    divider.press("ArrowLeft")
    assert divider.bounding_box()["x"] < box["x"]
    divider.hover()
    page.mouse.down()
    page.mouse.move(800, 400)
    page.mouse.up()
    assert divider.bounding_box()["x"] == pytest.approx(800, abs=20)


def test_a_frame_and_an_element_with_a_network(page, host):
    page.goto(f"{host.site}embed.html?exercise=neuron&lang={TAG}")
    run(page, COURSE["neuron"].starter)
    assert faults(page) == []
    host.files["net.npz"] = weights()
    element = (
        f'<forward-lab lang="{TAG}" network="/net.npz" activations="relu,linear" training="{{}}">'
    )
    page.goto(host.page(f'<script type="module" src="{host.site}embed.js"></script>{element}'))
    expect(page.locator("svg.network")).to_be_visible()
    assert faults(page, [page.title()]) == []


def test_the_playground_and_its_panels(page, host):
    page.goto(f"{host.site}playground.html?lang={TAG}")
    button(page, "More settings").click()
    page.locator(".menu summary").click()
    assert faults(page) == []
    assert faults_in_dialog(page, button(page, "Embed snippet")) == []
    for name in ("More settings", "Slow motion", "Edit the code"):
        button(page, name).click()
    expect(button(page, "Move the weights")).to_be_visible()
    assert faults(page) == []
    assert faults_in_dialog(page, button(page, "History")) == []
    rows = "".join(f"{n},{n * n % 7},{'אב'[n % 2]}\n" for n in range(40))
    upload(page, "Open CSV…", "rows.csv", f"גובה,רוחב,סוג\n{rows}".encode())
    expect(button(page, "Open")).to_be_visible()
    assert faults(page) == []
    button(page, "Open").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    upload(page, "Open weights…", "net.npz", weights())
    expect(button(page, "Open")).to_be_visible()
    assert faults(page) == []


def test_a_graded_class_and_its_feedback(page, host):
    page.goto(f"{host.site}class.html?lang={TAG}")
    expect(page.locator("h1")).to_be_visible()
    assert faults(page) == []
    copied = hand_in({"two-layer": LATE_BIAS})
    files = {"אדה.json": hand_in({"two-layer": SOLUTION}), "בו.json": copied, "גיל.json": copied}
    give(page, files | {"דן.json": "{"})
    expect(button(page, "Download gradebook")).to_be_enabled(timeout=GRADING_MS)
    for name in ("Show to the class", "Compare"):
        expect(page.locator("button", has_text=made_up(name))).to_be_attached()
    assert faults(page, COURSE) == []  # the exercises' ids head the columns
    for opener in (
        page.locator(".marks button.part").first,
        *(button(page, name) for name in ("Show to the class", "Compare")),
    ):
        assert faults_in_dialog(page, opener, COURSE) == []
    with page.expect_download(timeout=GRADING_MS) as download:
        button(page, "Download feedback").click()
    with zipfile.ZipFile(download.value.path()) as pages:
        host.files["feedback.html"] = pages.read(next(n for n in pages.namelist() if "בו" in n))
    page.goto(f"{host.url}feedback.html")
    assert faults(page) == []
