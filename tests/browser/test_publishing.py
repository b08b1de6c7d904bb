"""What is published is what loads: through caches, hosts' habits, two sites and old browsers."""

import gzip
import json
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from course import COURSE, SOLUTION
from driver import FOLDER, button, code_of, go_to, lab, run, set_code, until, until_stored
from forward_lab.authoring.output import write_site
from forward_lab.authoring.site import site_files

# With only this, a browser keeps a file for a tenth of its age without asking again.
NO_CACHE_CONTROL = {"Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}
SNIPPET = '<script type="module" src="/{}embed.js"></script><forward-lab exercise="two-layer"></forward-lab>'
CONTROLLED = "() => navigator.serviceWorker.controller"


def edition(title, scorm=False):
    old = COURSE["two-layer"]
    return site_files([COURSE["neuron"], replace(old, config=old.config | {"title": title})], scorm)


@pytest.fixture(scope="module")
def editions():
    return edition("First edition"), edition("Second edition")


def of_another_release(files):
    """Every script has another name, and the build another id."""
    stamp = json.loads(files["version.json"])

    def renamed(content):
        for old in stamp.values():
            content = content.replace(old.encode(), old[::-1].encode())
        return content.replace(b"assets/", b"assetz/")

    def changed(path, content):
        if path.endswith(".json.bin"):
            return gzip.compress(renamed(gzip.decompress(content)))
        return content if path.startswith("runtime/") else renamed(content)

    return {renamed(path.encode()).decode(): changed(path, each) for path, each in files.items()}


def title(scope):
    return scope.locator("h1, h2").first


@pytest.mark.parametrize("kind", ["tab", "frame", "sandboxed frame", "element"])
def test_a_new_edition_loads_at_once_on_a_host_without_cache_control(visit, host, editions, kind):
    host.headers = NO_CACHE_CONTROL | {"Access-Control-Allow-Origin": "*"}
    host.faults["runtime/"] = "missing"
    frame = (
        f'<iframe src="{host.site}embed.html?exercise=two-layer" width=900 height=900 %s></iframe>'
    )
    html = {"frame": frame % "", "sandboxed frame": frame % 'sandbox="allow-scripts"'}
    page = visit()
    for files, name in zip(editions, ("First edition", "Second edition"), strict=True):
        host.deploy(files)
        around = host.page(html.get(kind, SNIPPET.format(FOLDER)))
        page = page.context.new_page()
        page.goto(host.site if kind == "tab" else around, wait_until="commit")
        expect(title(page.frame_locator("iframe").first if kind in html else page)).to_have_text(
            name
        )


def test_an_open_tab_learns_of_a_new_version(visit, host, editions):
    host.headers = NO_CACHE_CONTROL
    host.faults["runtime/"] = "missing"
    host.deploy(editions[0])
    page = visit(host.site)
    set_code(page, "my draft")
    host.deploy(editions[1])
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator(".new-version")).to_contain_text("There is a new version")
    go_to(page, "neuron")
    go_to(page, "two-layer")
    expect(title(page)).to_have_text("Second edition")
    with page.expect_navigation():
        button(page, "Reload").click()
    assert code_of(page) == "my draft"
    expect(page.locator(".new-version")).to_have_count(0)


def test_reloading_replaces_a_stale_embed_script(visit, host, editions):
    host.headers = NO_CACHE_CONTROL
    host.faults["runtime/"] = "missing"
    host.deploy(editions[0])
    page = visit(host.page(SNIPPET.format(FOLDER)))
    expect(page.locator(".cm-content")).to_be_visible()
    page.goto("about:blank")  # an open tab might notice the release and replace the script itself
    host.deploy(of_another_release(editions[1]))
    page.goto(host.page(SNIPPET.format(FOLDER)))
    expect(page.get_by_role("alert")).to_contain_text("Reload this page")
    page.reload()
    expect(title(page)).to_have_text("Second edition")


def test_snippets_from_several_sites_each_load_from_their_own(visit, host, editions):
    sites = {"x/": editions[0], "y/": editions[1], "z/": of_another_release(edition("Third"))}
    host.files = {root + path: each for root in sites for path, each in sites[root].items()}
    page = visit(host.page("".join(map(SNIPPET.format, sites))))
    expect(title(lab(page, 0))).to_have_text("First edition")
    expect(title(lab(page, 1))).to_have_text("Second edition")
    expect(title(lab(page, 2).frame_locator("iframe"))).to_have_text("Third")
    assert run(page, SOLUTION, 1)["passed"]


def test_one_visit_keeps_the_whole_site_for_offline_use(visit, host, editions):
    host.drops_html = True
    page = visit(host.page(""))
    page.evaluate(
        "name => caches.open(name).then(() => {})", f"forward-lab-runtime {host.site} old"
    )
    page.goto(host.site + "playground.html")
    page.goto(host.site)
    set_code(page, "my draft")
    # This comes first, as `until_stored` opens every cache, which could bring a removed one back.
    until(page, "async () => !(await caches.keys()).some((name) => name.endsWith(' old'))")
    until_stored(page, "index.html", "rest-", "snapshot")
    until(page, CONTROLLED)
    stale = [name for name in page.evaluate("caches.keys()") if "-pages " in name]
    assert len(stale) == 1
    assert not [path for path in host.requests if "training.npz" in path]

    host.faults[""] = "offline"
    for address in ("playground", "playground.html"):
        page.goto(host.site + address)
        expect(page.get_by_label("Presets")).to_be_visible()
    page.goto(host.site + "#/mnist-forward")
    button(page, "Trained").click()
    expect(page.locator(".accuracy")).to_contain_text("92.2%")
    go_to(page, "init")
    assert run(page, COURSE["init"].solution)["passed"]

    host.faults.clear()
    host.deploy(editions[1])
    page.goto(host.site + "index.html#/two-layer")
    expect(title(page)).to_have_text("Second edition")
    assert code_of(page) == "my draft"
    until(page, "async (stale) => !(await caches.keys()).some((n) => stale.includes(n))", stale)


def test_a_download_that_was_cut_short_is_not_kept(visit, host):
    host.headers = NO_CACHE_CONTROL
    page = visit()
    for part in ("assets/course-", "exercises/mnist-forward", "weights.npz"):
        host.faults = {part: "cut unseen"}
        page.goto("about:blank")
        page.goto(host.site + "#/mnist-forward")
        told = page.get_by_text("cut short").or_(page.get_by_text("not the file that the build"))
        expect(told.or_(page.get_by_text("damaged or incomplete")).first).to_be_visible()
    host.faults.clear()
    page.reload()
    button(page, "Trained").click()
    expect(page.locator(".accuracy")).to_contain_text("92.2%")


def test_the_first_releases_worker_and_its_bad_copies_give_way(visit, host, files):
    data = next(path for path in files if path.endswith("weights.npz"))
    site = {"version": "old", "pages": ["index.html"], "files": [], "lazy": [data]}
    worker = Path(__file__).with_name("first-service-worker.txt").read_text()
    host.deploy(
        {
            "index.html": b"old",
            "service-worker.js": f"const SITE={json.dumps(site)};{worker}".encode(),
            data: files[data][:1000],
        }
    )
    host.headers = NO_CACHE_CONTROL
    page = visit(host.site)
    page.evaluate("navigator.serviceWorker.register('service-worker.js').then(() => {})")
    until(page, CONTROLLED)
    page.evaluate("path => fetch(path).then(() => {})", data)
    until_stored(page, "weights.npz")
    host.deploy(files)
    page.evaluate(
        """async () => {
            const replaced = new Promise((resolve) => navigator.serviceWorker.oncontrollerchange = resolve);
            await (await navigator.serviceWorker.ready).update();
            await replaced;
            // As that release's open tabs do.
            for (const name of await caches.keys()) if (/-site .* (?!old)/.test(name)) await caches.delete(name);
        }"""
    )
    page.goto("about:blank")
    page.goto(host.site + "#/mnist-forward")
    button(page, "Trained").click()
    expect(page.locator(".accuracy")).to_contain_text("92.2%")
    until(page, "async () => !(await caches.keys()).some((name) => name.endsWith(' old'))")
    until_stored(page, "playground.html")


def test_a_browser_that_is_too_old_is_told_so(visit, host):
    page = visit(script="delete self.DecompressionStream")
    for url in (host.site, host.site + "playground.html", host.page(SNIPPET.format(FOLDER))):
        page.goto(url)
        expect(page.locator("body")).to_contain_text("It needs Chrome or Edge 112")
    page.goto(host.page(f"<div lang=es>{SNIPPET.format(FOLDER)}</div>"))
    expect(page.locator("forward-lab")).to_contain_text("Este navegador")


def test_the_code_uses_nothing_that_the_oldest_browsers_lack(files):
    later = "light-dark( URL.canParse URL.parse( AbortSignal.any .withResolvers .groupBy( .fromAsync( Promise.try .fromBase64 .toBase64 .showPopover .checkVisibility"
    for path, content in files.items():
        if path.endswith((".js", ".html")) and "codemirror" not in path:  # which tests for each
            assert [each for each in later.split() if each.encode() in content] == [], path


@pytest.mark.parametrize("system", ["light", "dark"])
def test_each_theme_has_its_colours_whatever_the_system_prefers(visit, host, system):
    host.faults["runtime/"] = "missing"
    page = visit(host.page(SNIPPET.format(FOLDER)), color_scheme=system)
    papers = {"light": "rgb(255, 255, 255)", "dark": "rgb(20, 24, 31)"}
    for theme, paper in (papers | {"auto": papers[system]}).items():
        lab(page).evaluate("(lab, theme) => lab.setAttribute('theme', theme)", theme)
        expect(page.locator(".lab")).to_have_css("background-color", paper)


def test_github_pages_is_told_to_publish_every_file(editions, tmp_path):
    write_site(editions[0], tmp_path / "new")
    assert (tmp_path / "new/.nojekyll").exists()
    (tmp_path / ".nojekyll").write_text("\n")
    write_site(editions[0], tmp_path)
    assert (tmp_path / ".nojekyll").read_text() == "\n"
