"""Slow, broken and missing downloads, damaged caches, and being offline."""

import re

import pytest
from playwright.sync_api import expect

from course import LATE_BIAS, SOLUTION
from driver import FOLDER, button, lab, run, until_stored
from playground import TWO_LAYER
from playground_page import caption, open_preset
from tools.runtime import START

DAMAGE = """async ([part, how]) => {
    const cache = await caches.open((await caches.keys()).find((name) => name.includes("runtime")));
    const request = (await cache.keys()).find((each) => each.url.includes(part));
    const response = await cache.match(request);
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (how === "evict") return cache.delete(request);
    const body = how === "cut" ? bytes.subarray(0, 1000) : bytes.fill(7, 1000);
    await cache.put(request, new Response(body, { headers: response.headers }));
}"""


def test_the_diagram_comes_first_and_an_early_slider_takes_effect(visit, host):
    arrival = host.hold("runtime/core")
    page = visit(host.site)
    caption = page.locator(".caption").first
    expect(caption).to_contain_text("= 5.1")
    expect(page.locator(".download")).to_contain_text("Downloading Python")
    page.get_by_label("Input x1", exact=True).fill("-2")
    expect(caption).to_contain_text("as soon as Python has loaded")
    stopped = lab(page).evaluate("lab => { const result = lab.run(); lab.stop(); return result; }")
    assert stopped["error"]["type"] == "Stopped"
    arrival.set()
    expect(caption).to_contain_text("= 9.1")


PLACES = """() => Array.from(
    [document.querySelector("header"), ...document.querySelector("forward-lab").shadowRoot.querySelectorAll(".opening > *")],
    (each) => each.getBoundingClientRect().toJSON(),
)"""


@pytest.mark.parametrize("width", [1440, 390])
def test_a_lesson_is_read_after_150_kb_and_the_rest_moves_nothing(visit, host, files, width):
    index = files["index.html"].decode()
    named = re.findall(
        r'<(?:script type="module"|link rel="\w*preload").*?(?:src|href)="([^"?]+)', index
    )
    first = {"index.html", *named}
    assert sum(len(files[path]) + 300 for path in first) < 150_000  # with the headers
    arrival = host.hold("runtime/")
    host.faults |= {FOLDER + path: arrival for path in files if not first & {path, f"{path}.bin"}}
    page = visit(host.site, viewport={"width": width, "height": 900})
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    expect(page.locator(".caption").first).to_contain_text("= 5.1")
    expect(button(page, "History")).to_have_count(0)
    places = page.evaluate(PLACES)
    lab(page).evaluate("(lab, code) => { lab.code = code; window.early = lab.run(); }", SOLUTION)
    arrival.set()
    assert (
        lab(page)
        .evaluate("lab => lab.ready.then(() => lab.shadowRoot.textContent)")
        .count("History")
    )
    assert page.evaluate(PLACES) == places
    assert page.evaluate("early")["passed"]


@pytest.mark.parametrize(
    ("fault", "reason"), [("missing", "answered 404"), ("cut unseen", "damaged or incomplete")]
)
def test_a_lesson_says_why_the_rest_of_its_page_did_not_come(visit, host, fault, reason):
    host.headers = {"Cache-Control": "max-age=600"}
    host.faults["assets/course-rest"] = fault
    page = visit(host.site)
    expect(page.get_by_role("alert")).to_contain_text(reason)
    expect(page.locator(".caption").first).to_contain_text("= 5.1")
    assert run(page, SOLUTION)["diagnosis"]["id"] == "python-unavailable"
    host.faults.clear()
    with page.expect_navigation():
        button(page, "Try again").click()
    assert run(page, SOLUTION)["passed"]


def test_a_first_verdict_needs_only_the_start_and_no_other_host(visit, host):
    packs = {
        path: size for path in host.files if "/runtime/" in path and (size := len(host.files[path]))
    }
    start = [path for path in packs if path.split("/")[-1].split("-")[0] in START]
    assert sum(packs[path] for path in start) < 4_900_000  # the page itself adds 0.25 MB
    host.faults = dict.fromkeys(packs.keys() - start, "missing")
    page, requested = visit(), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(host.site)
    assert run(page, LATE_BIAS)["diagnosis"]["id"] == "bias-after-activation"
    extra = "import math\nfrom numpy.typing import NDArray\nassert np.linalg.norm([3, 4]) == 5"
    assert run(page, SOLUTION + extra)["passed"]
    assert [url for url in requested if not url.startswith((host.site, "blob:", "data:"))] == []


def test_what_a_start_leaves_out_comes_when_it_is_needed(visit, host):
    host.faults["runtime/rest"] = "missing"
    page = visit(host.site + "playground.html")
    open_preset(page, TWO_LAYER)
    page.get_by_label("Input x1", exact=True).fill("-2")
    expect(caption(page)).to_contain_text("= 9.1")
    page = visit(host.site)  # and so a first start, in which NumPy has no docstrings yet
    code = "import numpy as np\nprint(np.linalg.inv([[2.0]]), np.random.default_rng(0).integers(9), np.median([1, 2]))"
    assert run(page, code)["stdout"] == "[[0.5]] 7 1.5\n"
    assert run(page, "import torch")["error"]["type"] == "ModuleNotFoundError"
    host.faults.clear()
    assert (
        run(page, "import sqlite3, numpy.fft, numpy.testing; print(numpy.fft.fft([1, 1]))")[
            "stdout"
        ]
        == "[2.+0.j 0.+0.j]\n"
    )


DOCUMENTED = """import functools, inspect, json, pydoc, sys, numpy as np
help(np.maximum)
print(inspect.signature(np.zeros), inspect.signature(np.dot))
places = json.load(open(sys.modules["_numpy_docstrings"].__file__[:-2] + "json"))
for place, text in places.items():
    module, *names = filter(None, place.split(":"))
    thing = functools.reduce(getattr, names, sys.modules[module])
    if (thing.__doc__ or "") != text.rpartition(")\\n--\\n\\n")[2]: print("lacks", place)
print(len(places) > 1000, np.sum.__doc__.split()[:3], np.ndarray.reshape.__doc__[:9])
"""


def test_numpy_gets_its_docstrings_back(visit, host):
    said = run(visit(host.site), DOCUMENTED)["stdout"]
    assert "Element-wise maximum" in said
    assert "(shape, dtype=None" in said
    assert [line for line in said.splitlines() if line.startswith("lacks")] == []
    assert said.endswith("True ['Sum', 'of', 'array'] a.reshape\n")


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("missing", "answered 404"), ("corrupt", "damaged"), ("cut", "damaged or incomplete")],
)
def test_a_failed_download_says_why_and_can_be_tried_again(visit, host, fault, reason):
    host.faults["runtime/stdlib"] = fault
    page = visit(host.site)
    expect(page.get_by_role("alert")).to_contain_text(reason)
    assert run(page, SOLUTION)["diagnosis"]["id"] == "python-unavailable"
    host.faults.clear()
    button(page, "Try again").click()
    assert run(page, SOLUTION)["passed"]


def test_a_damaged_or_evicted_cache_heals_itself(visit, host):
    page = visit(host.site)
    for part, how in (
        ("snapshot", "overwrite"),
        ("libraries", "overwrite"),
        ("core", "cut"),
        ("stdlib", "evict"),
    ):
        until_stored(page, "snapshot", part)
        page.goto(host.page(""))
        page.evaluate(DAMAGE, [part, how])
        page.goto(host.site)
        assert run(page, SOLUTION)["passed"], part


def test_a_site_opened_as_files_says_how_to_serve_it(visit, files, tmp_path):
    (tmp_path / "index.html").write_bytes(files["index.html"])
    expect(visit((tmp_path / "index.html").as_uri()).locator("body")).to_contain_text(
        "Serve its folder over HTTP"
    )
