"""The playground as it is used: one network on screen, in storage, in links and in exports."""

import base64
import gzip
import io
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from driver import button, until_saved
from forward_lab.playground.state import STOCK
from playground import LEAKY, RELU, SQUARE, TWO_LAYER, Lab, network_json
from playground_page import (
    caption,
    exported,
    open_file,
    open_preset,
    run_file,
    shared_link,
    until_drawn,
)
from tools.downloads import ROOT

BROKEN = STOCK.forward.replace(RELU, "np.maximun(z, 0.0)")
NUMBERS = Lab().state["network"]["base"]["numbers"]


@pytest.fixture(scope="module")
def tab(visit_once, shared_host):
    return visit_once(shared_host.page(""))


def forget_work(page, host):
    """Python stays stored, and so starts quickly."""
    page.goto(host.page(""))
    page.evaluate("""async () => {
        localStorage.clear();
        await new Promise((resolve) => (indexedDB.deleteDatabase("forward-lab").onsuccess = resolve));
        for (const name of await caches.keys())
            if (name.startsWith("forward-lab-network")) await caches.delete(name);
    }""")


@pytest.fixture
def page(tab, shared_host):
    """It is loaded again only if the last test left it elsewhere, or with something open."""
    page, address = tab, shared_host.site + "playground.html"
    is_open = button(page, "Hide the code").or_(page.get_by_label("Its value", exact=True))
    if page.url != address or is_open.count():
        forget_work(page, shared_host)
        page.goto(address)
    open_preset(page, TWO_LAYER)
    expect(caption(page)).to_contain_text("= 5.1")
    until_drawn(page)  # the last test may have left the same caption
    yield page
    for other in set(page.context.pages) - {page}:
        other.close()


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def test_edits_are_drawn_undone_kept_and_exported(page):
    page.locator(".weight[data-pick='1 0 1']").click()
    page.get_by_label("Its value", exact=True).fill("4")
    expect(caption(page)).to_contain_text("1.5×4 = 6")
    page.locator(".plane.large").click(position={"x": 2, "y": 2})
    expect(page.get_by_label("Input x1 value")).to_have_value("-2.95")
    open_preset(page, "XOR")
    until_drawn(page)
    expect(page.get_by_label("Input x1 value")).to_have_value("1")
    page.get_by_label("Presets").press("ArrowDown")
    expect(page.get_by_label("Presets")).to_have_value("One input: a bump from three ReLUs")
    button(page, "Undo").click()
    button(page, "Undo").click()
    expect(page.get_by_label("Input x1 value")).to_have_value("-2.95")
    until_drawn(page)
    page.get_by_label("Input x1 value").fill("50")
    expect(page.get_by_text("is outside the map")).to_be_visible()
    expect(page.locator(".cursor")).to_have_count(0)
    button(page, "Off").click()
    expect(page.locator("forward-lab-function table").first.locator("td")).to_have_text(
        ["−3.5", "5.5"]
    )
    assert json.loads(exported(page, "JSON"))["layers"][1]["weights"] == [[1], [4], [-1]]
    picture = ElementTree.fromstring(exported(page, "SVG"))
    assert {"rgb(31, 102, 199)", "rgb(176, 80, 10)"} <= {
        node.get("stroke") for node in picture.iter()
    }
    until_saved(page)
    page.reload()
    expect(page.locator(".weight[data-pick='1 0 1']")).to_have_text("4")
    button(page, "Undo").click()
    expect(page.locator(".weight[data-pick='1 0 1']")).to_have_text("2")


def test_a_file_is_asked_about_or_refused_and_a_large_one_is_kept(page):
    open_file(page, "<b>m.npz", npz(**{"<i>conv.weight": np.ones((2, 1, 3, 3))}))
    expect(page.get_by_role("alert")).to_contain_text("<i>conv.weight")
    expect(caption(page)).to_contain_text("= 5.1")
    button(page, "Off").click()
    W1 = np.arange(8100.0).reshape(90, 90)
    open_file(page, "m.npz", npz(W1=W1, W2=W1))
    expect(page.get_by_role("alert")).not_to_contain_text("conv.weight")
    page.get_by_role("alert").get_by_role("button").first.click()
    for choice in ("relu", "softmax"):
        page.get_by_role("alert").locator("select:invalid").first.select_option(choice)
    button(page, "Open").click()
    expect(page.locator("[data-map]")).to_have_count(2)
    expect(button(page, "Off")).to_have_attribute("aria-pressed", "false")
    until_saved(page)
    page.reload()
    page.get_by_label("from", exact=True).fill("77")
    page.get_by_label("to", exact=True).fill("77")
    expect(page.get_by_label("Its value", exact=True)).to_have_value(str(76 * 91))


def test_an_older_tab_does_not_lose_a_newer_ones_edit(page):
    older = page.context.new_page()
    older.goto(page.url)
    expect(caption(older)).to_contain_text("= 5.1")
    button(page, "Add a layer").click()
    expect(page.locator(".unit")).to_have_count(7)
    older.get_by_label("Input x1 value").fill("0")
    expect(caption(older)).to_contain_text("= 6.1")
    page.reload()
    expect(page.locator(".unit")).to_have_count(7)
    button(older, "Layer 1: one more").click()
    expect(older.locator(".unit")).to_have_count(5)
    until_saved(older)
    page.reload()
    expect(page.locator(".unit")).to_have_count(7)
    button(older, "History").click()
    older.get_by_label("Layers of 3, 3, 1").first.check()
    button(older, "Restore").click()
    expect(older.locator(".unit")).to_have_count(7)


def test_a_network_handed_over_by_a_lesson_opens_beside_the_visitors_own(page, shared_host):
    host = shared_host
    script = (ROOT / "web/playground/handover.js").read_text("utf-8")
    host.files["handover.js"] = script.encode()
    host.files["site.js"] = f'export const siteRoot = new URL("{host.site}");'.encode()
    lesson = page.context.new_page()
    lesson.goto(host.page(""))
    network = json.loads(network_json([90, 60, 10], ["relu", "softmax"]))
    with page.context.expect_page() as opened:
        lesson.evaluate(
            "async (network) => (await import('/handover.js')).openInPlayground(network)", network
        )
    expect(opened.value.locator("[data-map]")).to_have_count(2)
    until_saved(opened.value)
    opened.value.reload()
    expect(opened.value.locator("[data-map]")).to_have_count(2)
    page.reload()
    expect(caption(page)).to_contain_text("= 5.1")


def test_everything_follows_the_code_behind_the_picture(page):
    button(page, "Off").click()
    run_file(page, BROKEN)
    expect(page.get_by_role("log")).to_contain_text("AttributeError")
    button(page, "Activations on").click()
    page.reload()
    expect(caption(page)).to_contain_text("= 5.1")

    run_file(page, LEAKY)
    expect(caption(page)).to_contain_text("(−0.13)×(−1) + 0.1 = 5.23")
    page.get_by_text("Export", exact=True).click()
    button(page, "JSON").click()
    expect(page.get_by_role("alert")).to_contain_text("other numbers than the page")

    page.set_viewport_size({"width": 1280, "height": 800})
    run_file(page, BROKEN)
    expect(page.get_by_text("AttributeError")).to_be_in_viewport(ratio=1)
    expect(page.locator(".stale")).to_contain_text("last picture that worked")
    expect(caption(page)).to_contain_text("= 5.23")
    link = shared_link(page)
    page.goto(link)
    expect(page.locator(".stale")).to_contain_text("not run")
    expect(caption(page)).to_contain_text("= 5.1")
    page.locator(".primary", has_text="Run").click()
    expect(caption(page)).to_contain_text("= 5.23")

    page.goto(link[:-40])
    expect(page.get_by_role("alert")).to_contain_text("incomplete")
    expect(page.locator("forward-lab-trainer")).to_have_count(0)


def test_a_network_with_its_own_activation_survives_undo_a_reload_and_a_link(page):
    run_file(page, SQUARE)
    page.get_by_label("Layer 1 activation").select_option(label="Square")
    expect(caption(page)).to_contain_text("= 6.91")
    page.get_by_label("Layer 1 activation").select_option(label="relu")
    run_file(page, STOCK.forward + "\n")
    expect(page.get_by_label("Layer 1 activation")).not_to_contain_text("Square")
    for _ in range(2):
        page.locator(".bench").get_by_role("button", name="Undo").click()
    expect(caption(page)).to_contain_text("= 6.91")
    page.reload()
    expect(caption(page)).to_contain_text("= 6.91")
    page.goto(shared_link(page))
    expect(page.get_by_role("alert")).to_contain_text("needs its own forward.py")
    page.locator(".primary", has_text="Run").click()
    expect(caption(page)).to_contain_text("= 6.91")


def test_what_version_1_stored_opens_whole(tab, shared_host):
    store = """async ([records, bytes]) => {
        for (const [key, record] of Object.entries(records))
            localStorage.setItem(`forward-lab:${key}:playground /a/lab/`, JSON.stringify({ ...record, version: 1 }));
        const cache = await caches.open("forward-lab-network:playground /a/lab/");
        await cache.put("uploads/1-1", new Response(new Uint8Array(bytes)));
    }"""
    page, host = tab, shared_host
    forget_work(page, host)
    base = {"file": "/uploads/1-1", "activations": ["relu", "linear"]}
    recipe = {"base": base, "edits": [{"kind": "bias", "layer": 1, "unit": 0, "value": 7}]}
    network = {"recipe": recipe, "code": LEAKY, "inputs": [[-1, -1]], "points": []}
    file = npz(W1=np.ones((2, 1000)), W2=np.ones((1000, 1)))
    draft = {"code": LEAKY + "# not run", "savedAt": 1}
    page.evaluate(store, [{"network": network, "draft": draft}, list(file)])
    page.goto(host.site + "playground.html")
    expect(caption(page)).to_contain_text("−193")
    expect(page.locator(".stale")).to_contain_text("not run")

    # Version 1 could store code that worked only with the activations off.
    network = {"recipe": {"base": {"numbers": NUMBERS}, "edits": []}, "code": BROKEN}
    page.goto(host.page(""))
    page.evaluate(store, [{"network": network | {"inputs": [[1, 2]]}}, []])
    page.goto(host.site + "playground.html")
    expect(caption(page)).to_contain_text("= 5.1")

    link = {"numbers": NUMBERS, "inputs": [[0, 2]], "points": [[0, 1, 1]], "code": "", "version": 1}
    packed = base64.urlsafe_b64encode(gzip.compress(json.dumps(link).encode())).decode()
    page.goto(f"{host.site}playground.html#{packed.rstrip('=')}")
    expect(page.get_by_label("Data", exact=True).locator(":checked")).to_have_text("Paint your own")
    button(page, "Numbers").click()
    expect(caption(page)).to_contain_text("= 6.1")
