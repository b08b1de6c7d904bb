"""An author's own figures, and the console as a place to experiment."""

import pytest
from playwright.sync_api import expect

from audit import AXE, assert_accessible
from authored import EVERY_VIEW, edit, figure_course, write_files
from driver import Host, button, go_to, run, set_code, until_saved
from forward_lab.authoring.exercise import load_course
from forward_lab.authoring.site import site_files


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = figure_course(tmp_path_factory.mktemp("figures"))
    files = {path.name: path.read_text("utf-8") for path in (root / "chances").iterdir()}
    write_files(root / "views", files | {"figure.py": EVERY_VIEW})
    edit(root / "line/figure.py", "400", "10**7")
    return root


@pytest.fixture(scope="module")
def page(visit_once, root):
    with Host(site_files(load_course(root))) as host:
        yield visit_once(host.site, f"if (top === self) {{ {AXE} }}")


def enter(page, text):
    page.get_by_label("Python prompt").fill(text)
    page.get_by_label("Python prompt").press("Enter")


def test_a_figure_follows_its_controls_and_the_learners_code(page, root):
    go_to(page, "chances")
    solution = (root / "chances/solution.py").read_text("utf-8")
    run(page, solution.replace("1 / temperature", "temperature"))
    figure = page.locator("forward-lab-own")
    expect(figure).to_contain_text("do not show why your code fails")
    figure.get_by_label("Text").fill("<b<")
    figure.get_by_role("slider").fill("2")
    expect(figure.locator("li.wrong")).to_contain_text(["< 0.8", "b 0.2"])
    run(page, solution)
    expect(figure).to_contain_text("Yours matches")


def test_each_view_works_by_keyboard_on_a_phone_and_a_file_is_read(page):
    go_to(page, "views")
    figure = page.locator("forward-lab-own")
    maps = figure.get_by_role("application", name="Maps")
    for key in ("ArrowDown", "ArrowDown", "ArrowRight"):
        maps.press(key)
    expect(figure).to_contain_text("[0] [b, ␣] is wrong: 0")
    for size, says in ((2**20 + 1, "past the limit of 1 MB"), (3, "ñ!")):
        file = {"name": "a.txt", "mimeType": "", "buffer": "ñ".encode().ljust(size, b"!")}
        figure.get_by_label("Open a text…").set_input_files(file)
        expect(figure).to_contain_text(says)
    for scheme, width in (("dark", 390), ("light", 1440)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 900})
        expect(figure.get_by_role("table")).to_be_visible()
        assert_accessible(page)


def test_a_run_outlives_a_new_sandbox_and_a_reload(page):
    go_to(page, "line")
    figure = page.locator("forward-lab-own-training")

    def step_to(position):
        button(page, "Step").click()
        plot = figure.get_by_role("img", name=f"across from 0 to {position},")
        expect(plot).to_be_visible()

    step_to(1)
    button(page, "Console").click()
    enter(page, "while True:\n    try: any(iter(int, 1))\n    except BaseException: pass\n")
    button(page, "Stop").click()
    step_to(2)
    until_saved(page)
    page.reload()
    step_to(3)


def test_output_comes_while_code_runs_and_the_consoles_names_outlive_a_run(page):
    go_to(page, "chances")
    endless = (
        "import matplotlib.pyplot as plt\nprint('so far'); plt.plot([1, 2])\nwhile True: pass\n"
    )
    page.get_by_role("button", name="Console").click()
    enter(page, "my_own_name = 7")
    expect(page.locator(".transcript")).to_contain_text("my_own_name")
    enter(page, endless)
    live = page.locator(".transcript[aria-busy=true]")
    expect(live.locator(".out")).to_have_text("so far")
    expect(live.get_by_role("img")).to_be_visible()
    button(page, "Stop").click()
    expect(page.locator(".transcript[aria-busy=false] .out")).to_have_text("so far")
    enter(page, "import time\nfor last in range(10**6): print(last); time.sleep(0.01)\n")
    expect(live.locator(".out").last).to_contain_text("20")
    button(page, "Stop").click()
    enter(page, "last")
    expect(page.locator(".transcript .out")).to_have_count(3)
    *_, printed, last = page.locator(".transcript .out").all_inner_texts()
    assert int(last) - int(printed.split()[-1]) in (0, 1)
    set_code(page, endless)
    page.locator(".cm-content").press("Control+Enter")
    expect(live.get_by_role("img")).to_be_visible()
    expect(live).to_have_count(0)
    page.get_by_role("button", name="Console").click()
    page.get_by_label("Python prompt").fill("6 * my_o")
    expect(button(page, "my_own_name")).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".pane .out").last).to_have_text("42")
