"""Networks, links and shared computers. tests/state/ tries far more orders of events."""

import json
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from course import COURSE, LATE_BIAS, SOLUTION
from driver import Host, button, code_of, go_to, run, set_code, until_saved
from forward_lab.authoring.site import site_files
from platforms import CANVAS
from playground_page import open_preset, shared_link

PHONE = {"viewport": {"width": 390, "height": 700}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def page(visit_once, shared_host):
    return visit_once(shared_host.site)


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_bytes()


def import_file(page, content):
    page.get_by_label("Import progress").set_input_files(
        {"name": "p.json", "mimeType": "", "buffer": content}
    )


def test_a_reopened_pass_goes_on_training_and_a_new_run_spares_the_last(page):
    caption = page.locator(".figure .caption")
    go_to(page, "descent")
    assert run(page, COURSE["descent"].solution)["passed"]
    button(page, "Your code").click()
    button(page, "Step").click()
    expect(caption).to_contain_text("After 1 step")
    page.get_by_label("Learning rate").press("ArrowLeft")
    until_saved(page)
    page.reload()
    expect(page.locator(".verdict.right")).to_contain_text("tests pass")
    expect(page.locator(".rate")).to_contain_text("Learning rate 0.2")
    button(page, "Step").click()
    expect(caption).to_contain_text("After 2 steps")
    page.get_by_label("Seed of the starting weights").fill("7")
    button(page, "Step from the start").click()
    expect(caption).to_contain_text("After 1 step")
    button(page, "Earlier networks").click()
    page.get_by_label("Seed 1 · Step 2").check()
    button(page, "Restore").click()
    expect(caption).to_contain_text("After 2 steps")
    expect(page.get_by_label("Seed of the starting weights")).to_have_value("1")


def test_ctrl_enter_at_the_prompt_runs_the_prompt(page):
    go_to(page, "neuron")
    button(page, "Console").click()
    for typed in ("kept = 6", "kept * 7"):
        page.get_by_label("Python prompt").fill(typed)
        page.keyboard.press("Control+Enter")
    expect(page.locator(".transcript")).to_contain_text("42")


def test_the_page_says_when_it_works_offline(page, shared_host):
    expect(page.get_by_text("Works offline", exact=True)).to_be_visible()
    shared_host.faults["/"] = "offline"
    try:
        page.goto(shared_host.site + "playground.html")
        open_preset(page, "XOR")
        expect(page.get_by_label("Input x1 value")).to_have_value("1")
    finally:
        shared_host.faults.clear()


def test_a_playground_link_says_that_it_was_changed_and_gives_back_the_original(page, shared_host):
    page.goto(shared_host.site + "playground.html")
    open_preset(page, "XOR")
    expect(page.get_by_label("Input x1 value")).to_have_value("1")
    page.goto(shared_link(page))
    expect(page.locator(".banner")).to_contain_text("This is a shared playground")
    button(page, "Add a layer").click()
    expect(page.get_by_label("Layer 2 activation")).to_be_visible()
    until_saved(page)
    page.reload()
    expect(page.locator(".banner")).to_contain_text("You have changed")
    button(page, "Show the original").click()
    expect(page.get_by_label("Layer 2 activation")).to_have_count(0)
    expect(page.locator(".banner")).to_contain_text("This is a shared playground")
    button(page, "Undo").click()
    expect(page.get_by_label("Layer 2 activation")).to_be_visible()


STALL = """if (top === self && sessionStorage.stall) {
    const post = MessagePort.prototype.postMessage, later = setTimeout;
    let stalling = false;
    MessagePort.prototype.postMessage = function (message, ...rest) {
        stalling = sessionStorage.stall && message?.request?.includes('"op":"playground"');
        if (!stalling) post.call(this, message, ...rest);
    };
    window.setTimeout = (task, wait, ...rest) => later(task, sessionStorage.stall && wait > 29_000 && wait < 40_000 ? 0 : wait, ...rest);
}"""


def test_a_playground_whose_first_call_runs_out_of_time_can_try_again(page, shared_host):
    tab = page.context.new_page()
    tab.add_init_script(STALL)
    tab.goto(shared_host.site + "playground.html")
    open_preset(tab, "XOR")
    expect(tab.get_by_label("Input x1 value")).to_have_value("1")
    tab.evaluate("sessionStorage.stall = 'yes'")
    until_saved(tab)
    tab.reload()
    expect(tab.get_by_role("alert")).to_contain_text("time limit")
    tab.evaluate("sessionStorage.removeItem('stall')")
    button(tab, "Try again").click()
    expect(tab.get_by_label("Input x1 value")).to_have_value("1")
    tab.close()


def test_two_students_at_one_computer_are_not_merged_and_each_can_leave_it_clean(visit, host):
    host.hold("runtime/")
    files = {}
    for name in ("Bob", "Ada"):
        page = visit(host.site)
        set_code(page, f"# by {name}")
        button(page, "Hand in").click()
        page.get_by_label("Name").fill(name)
        files[name] = downloaded(page, button(page, "Save hand-in file"))
        button(page, "Close").click()
    assert b"# by Ada" in downloaded(page, page.locator(".saved button"))
    page.evaluate("location.hash = '#/'")
    import_file(page, files["Bob"])
    expect(page.get_by_role("dialog")).to_contain_text("under the name Ada")
    adas = downloaded(page, button(page, "The work here is someone else's: set it aside"))
    button(page, "I have the file: remove the work").click()
    expect(page.locator(".overview .card")).to_contain_text("Imported")
    assert "Ada" not in page.evaluate("JSON.stringify(localStorage)")
    button(page, "Leave this computer").click()
    assert b"# by Bob" in downloaded(page, button(page, "Save my work to a file"))
    button(page, "I have the file: remove the work").click()
    with page.expect_navigation():
        button(page, "Close").click()
    assert "Bob" not in page.evaluate("JSON.stringify(localStorage)")
    import_file(page, adas)
    expect(page.locator(".overview .card")).to_contain_text("Imported")
    go_to(page, "two-layer")
    assert code_of(page) == "# by Ada"


def test_a_new_name_does_not_hand_in_the_last_students_work_and_leaving_clears_every_page(
    visit, host
):
    host.hold("runtime/")
    frame = f'<iframe src="{host.site}embed.html?exercise=neuron" width=900 height=900>'
    framed = visit(host.page(CANVAS + frame))
    expect(framed.frames[1].get_by_text("Waiting to hear")).to_have_count(0)
    set_code(framed.frames[1], "# by Ann, in a frame")
    page = framed.context.new_page()
    page.goto(host.site)
    for name in ("Ann", "Bob"):
        set_code(page, f"# by {name}")
        button(page, "Hand in").click()
        page.get_by_label("Name").fill(name)
        if name == "Bob":
            button(page, "Save hand-in file").click()
            aside = downloaded(page, button(page, "That is someone else: set their work aside"))
            with framed.frames[1].expect_navigation():
                button(page, "I have the file: remove the work").click()
            expect(page.get_by_text("Check what is left")).to_be_visible()
        file = downloaded(page, button(page, "Save hand-in file"))
        button(page, "Close").click()
    assert b"# by Bob" in file
    assert b"# by Ann, in a frame" in aside
    assert "Ann" not in page.evaluate("JSON.stringify(localStorage)") + file.decode()


def test_graded_work_in_frames_and_elements_is_imported_and_handed_in(visit):
    neuron, layers = (
        replace(COURSE[id], config=COURSE[id].config | {"solution": "withheld"})
        for id in ("neuron", "two-layer")
    )
    with Host(site_files([neuron, layers])) as host:
        page = visit()
        for id, code in (
            ("neuron", neuron.solution + "MINE = 42\n"),
            ("two-layer", f"import neuron\nprint(neuron.MINE)\n{SOLUTION}"),
        ):
            frame = f'<iframe src="{host.site}embed.html?exercise={id}" width=900 height=900>'
            page.goto(host.page(CANVAS + frame, f"{id}.html"))
            result = run(page.frames[1], code)
        assert (result["passed"], result["stdout"]) == (True, "42\n")
        elements = '<forward-lab exercise="neuron"></forward-lab><forward-lab exercise="two-layer">'
        other = page.context.new_page()
        other.goto(
            host.page(f'<script type="module" src="{host.site}embed.js"></script>{elements}')
        )
        for index in (0, 1):
            set_code(other, f"# element {index}", index)
        for tab, place, wanted in (
            (page, page.frames[1], [code]),
            (other, other, ["# element 0", "# element 1"]),
        ):
            button(place, "Hand in").first.click()
            place.get_by_label("Name").fill("Ada")
            file = json.loads(downloaded(tab, button(place, "Save hand-in file")))
            assert [work["code"] for work in file["exercises"].values()] == wanted


def test_on_a_phone_what_a_tap_causes_comes_into_view(visit, host):
    page = visit(host.site, **PHONE)
    set_code(page, LATE_BIAS + "\n" * 20)
    page.get_by_role("button", name="Run").tap()
    expect(page.locator(".verdict")).to_be_in_viewport()
    frame = f'<iframe src="{host.site}embed.html?exercise=two-layer" width=380 height=4000>'
    page.goto(host.page('<meta name="viewport" content="width=device-width">' + CANVAS + frame))
    button(page.frames[1], "History").tap()
    expect(page.frames[1].get_by_role("dialog")).to_be_in_viewport(ratio=0.99)
    page.goto(host.site + "playground.html")
    open_preset(page, "A rate too high")
    button(page, "Train").tap()
    page.locator(".scores").scroll_into_view_if_needed()
    expect(page.get_by_role("alert")).to_be_in_viewport()
