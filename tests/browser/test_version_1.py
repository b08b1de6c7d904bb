"""What the first release stored opens whole. The data was recorded from that release's pages."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from course import COURSE, SOLUTION
from driver import Host, button, code_of, go_to, lab, set_code, until
from forward_lab.authoring.site import site_files
from platforms import scorm_page, splice_page

STORED = json.loads(Path(__file__).with_name("stored-version-1-recorded.json").read_bytes())
WORK = STORED["progressFile"]["exercises"]
EXERCISES = [COURSE[id] for id in WORK]


@pytest.fixture(scope="module")
def host():
    with Host(site_files(EXERCISES)) as server:
        server.hold("runtime/")
        yield server


@pytest.fixture
def page(visit, host):
    """In a browser that the first release has been used in."""
    page = visit(host.page(""))
    items = json.dumps(STORED["localStorage"]).replace("HOST", host.url.split("/")[2])
    page.evaluate("items => Object.assign(localStorage, items)", json.loads(items))
    return page


def assert_whole(page):
    standings = page.locator(".standing")
    for index, text in {0: "Passed", 2: "22% so far", 3: "27% so far"}.items():
        expect(standings.nth(index)).to_have_text(text)
    for id, work in WORK.items():
        go_to(page, id)
        assert code_of(page) == (work["code"] if work["score"] else COURSE[id].starter)
    expect(page.get_by_role("group", name="Question 1").get_by_label("W")).to_have_value("(5, 4)")


def test_the_course_and_an_embedded_element(page, host):
    page.goto(host.site)
    expect(page.locator("forward-lab")).to_have_attribute("exercise", "shapes")
    page.goto(host.site + "index.html#/activations")
    page.reload()
    assert [each["code"] for each in lab(page).evaluate("lab => lab.versions()")] == [
        "# before Reset\n"
    ]
    button(page, "Undo reset").click()
    assert code_of(page) == "# before Reset\n"
    button(page, "Reset").click()
    page.goto(host.site + "index.html#/")
    assert_whole(page)
    element = '<forward-lab exercise="two-layer"></forward-lab>'
    page.goto(host.page(f'<script type="module" src="{host.site}embed.js"></script>{element}'))
    assert code_of(page) == "# embedded\n"


def test_a_progress_file_and_links(visit, host):
    page = visit(host.site + "index.html#/")
    content = json.dumps(STORED["progressFile"]).encode()
    page.locator("[type=file]").set_input_files({"name": "p", "mimeType": "", "buffer": content})
    assert_whole(page)
    for link, id in (("link", "two-layer"), ("quizLink", "shapes")):
        page = visit(host.site + STORED[link])
        assert code_of(page) == WORK[id]["code"]


def test_frames_and_splice_state(visit, page, host):
    page.goto(splice_page(host, name="silent.html"))
    button(page.frames[1], "It is mine: bring it back").click()
    assert code_of(page.frames[1]) == SOLUTION + "# silent\n"
    named = {"state": None, "user_id": "ada", "context_id": "week 1"}
    page.goto(splice_page(host, named, name="named.html"))
    elsewhere = visit(splice_page(host, {"state": json.dumps(STORED["spliceState"])}))
    for each in (page, elsewhere):
        expect(each.frames[1].locator(".cm-content")).to_contain_text("# named")
        set_code(each.frames[1], "# later")
        until(each, "() => reports.at(-1)?.state.code === '# later'")
        assert each.evaluate("reports.every(({ score }) => score === 1)")


def test_scorm_data_and_drafts_from_an_earlier_revision(visit, page, host):
    cmi = {"core": {"student_id": "ada", "entry": "resume"}, "suspend_data": STORED["suspendData"]}
    address = scorm_page(host, site_files(EXERCISES, scorm=True), cmi, revision=4)
    page.goto(address)
    for each in (visit(address), page):
        until(each, "() => API.cmi.core.score.raw === '25'")
        go_to(each.frames[1], "two-layer")
        assert code_of(each.frames[1]) == SOLUTION
    go_to(page.frames[1], "neuron")
    assert code_of(page.frames[1]) == "# only in the browser\n"
