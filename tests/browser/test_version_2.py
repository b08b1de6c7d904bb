"""What the second release stored opens whole. The data was recorded from that release's pages."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from course import SOLUTION
from driver import button, code_of, lab, set_code, until, until_saved
from platforms import splice_page

STORED = json.loads(Path(__file__).with_name("stored-version-2-recorded.json").read_bytes())
STORE = """async ([items, files]) => {
    Object.assign(localStorage, items);
    for (const name in files) await (await caches.open(name)).put("/file", new Response(files[name]));
}"""


@pytest.fixture
def page(visit, host):
    page = visit(host.page(""))
    items = json.dumps(STORED["localStorage"]).replace("HOST", host.url.split("/")[2])
    page.evaluate(STORE, [json.loads(items), STORED["caches"]])
    return page


def test_a_trained_network_and_the_playground_with_its_table_and_undo(page, host):
    page.goto(host.site + "index.html#/descent")
    expect(page.locator(".figure .caption")).to_have_text(STORED["caption"])
    page.goto(host.site + "playground.html")
    for _ in ("as it was stored", "as it is stored now"):
        expect(page.locator(".epoch b")).to_have_text("2")
        expect(page.get_by_text("weight across")).to_be_visible()
        until_saved(page)
        page.reload()
    button(page, "Undo").click()
    expect(page.locator(".epoch b")).to_have_text("0")
    assert not page.evaluate("async (name) => caches.has(name)", [*STORED["caches"]][-1])
    page.goto(host.site + STORED["playgroundLink"])
    expect(page.get_by_label("Layer 2 activation")).to_be_visible()


def test_drafts_links_files_and_frames(visit, page, host):
    host.hold("runtime/")
    page.goto(host.site + STORED["link"])
    assert code_of(page) == "shared = 2  # changed"
    page.get_by_text("Back to my draft").click()
    expect(page.locator(".cm-content")).to_have_text("my draft = 2")
    versions = lab(page).evaluate("lab => lab.versions()")
    assert "shared = 2  # changed" in [each["code"] for each in versions]
    page.goto(splice_page(host, name="silent.html"))
    button(page.frames[1], "It is mine: bring it back").click()
    assert code_of(page.frames[1]) == "# silent"

    page = visit(host.site + "index.html#/")
    content = json.dumps(STORED["progressFile"]).encode()
    page.locator("[type=file]").set_input_files({"name": "p", "mimeType": "", "buffer": content})
    expect(page.locator(".overview .card")).to_contain_text("A two-layer network")
    page.goto(splice_page(host, {"state": STORED["spliceState"]}))
    expect(page.frames[1].locator(".saved")).to_have_text("Saved to the course")
    assert code_of(page.frames[1]) == SOLUTION
    set_code(page.frames[1], "# later")
    until(page, "() => reports.at(-1)?.state.code === '# later' && reports.at(-1).score === 1")
