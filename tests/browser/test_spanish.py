"""Choosing a language, and the work that is the same in all of them."""

import json

import pytest
from playwright.sync_api import expect

from audit import AXE, assert_accessible
from classroom import give, saved
from course import COURSE, LATE_BIAS, SOLUTION
from driver import button, code_of, go_to, lab, run, set_code, until, until_stored
from forward_lab.authoring.site import site_files
from platforms import CANVAS, scorm_page

ENGLISH, SPANISH = "A two-layer network", "Una red de dos capas"
MISTAKE = "La línea 4 suma el sesgo `b1` después de ReLU"
BUDGET = 60_000  # bytes more than in English, on a host that compresses nothing


def title(page, index=0):
    return lab(page, index).locator(".opening > :is(h1, h2)")


def in_spanish(host):
    """The bytes of each file that has been fetched for it."""
    return {path: len(host.files[path]) for path in host.requests if "/languages/" in path}


def test_the_site_follows_the_browser_then_the_switch_and_work_stays(visit, host):
    page = visit(host.site, f"if (top === self) {{ {AXE} }}", locale="es-MX")
    expect(title(page)).to_have_text(SPANISH)
    assert "# Devuelve" in code_of(page)
    assert run(page, LATE_BIAS)["diagnosis"]["title"] == MISTAKE
    assert 0 < sum(in_spanish(host).values()) <= BUDGET
    expect(page.locator(".credits")).to_contain_text("hablante nativo")
    assert_accessible(page)
    assert run(page, SOLUTION)["passed"]

    page.get_by_label("Idioma").select_option("en")
    expect(title(page)).to_have_text(ENGLISH)
    assert code_of(page) == SOLUTION
    expect(page.locator(".pips .passed")).to_have_count(1)
    assert run(page, LATE_BIAS)["diagnosis"]["title"].startswith("Line 4 adds")
    page.goto(host.site + "playground.html")
    expect(page.locator("html")).to_have_attribute("lang", "en")
    page.get_by_label("Language").select_option("es")
    expect(button(page, "Entrenar")).to_be_visible()
    assert_accessible(page)


def test_no_lesson_costs_more_than_the_budget(files):
    sizes = {path: len(each) for path, each in files.items() if path.startswith("languages/es/")}
    common = sum(
        size for path, size in sizes.items() if path.endswith(("lesson.bin", "course.json"))
    )
    assert common + max(size for path, size in sizes.items() if "/exercises/" in path) <= BUDGET


@pytest.mark.parametrize("id", ["sampling", "block"])
def test_a_table_or_a_formula_that_scrolls_on_a_phone_takes_the_focus(visit, host, id):
    host.hold("runtime/")
    phone = {"locale": "es", "viewport": {"width": 390, "height": 844}}
    page = visit(f"{host.site}#/{id}", f"if (top === self) {{ {AXE} }}", **phone)
    code_of(page)
    page.locator("details").evaluate_all("all => all.forEach((details) => (details.open = true))")
    expect(page.locator(":is(.prose, .math.block)[tabindex]").first).to_be_visible()
    assert_accessible(page)


def test_each_stores_only_its_own_language_for_offline_use(visit, host):
    page = visit(host.site, locale="fr")
    expect(title(page)).to_have_text(ENGLISH)
    until_stored(page, "index.html", "rest-", "snapshot")
    assert in_spanish(host) == {}

    page.goto(host.site + "index.html?lang=es#/neuron")
    until_stored(page, "languages/es/exercises/two-layer", "languages/es/playground", "class.bin")
    until(page, "() => navigator.serviceWorker.controller?.scriptURL.endsWith('lang=es')")
    host.faults[""] = "offline"
    page.goto(host.site + "#/two-layer")
    assert run(page, LATE_BIAS)["diagnosis"]["title"] == MISTAKE


def test_a_language_that_cannot_be_fetched_changes_nothing(visit, host):
    host.hold("runtime/")
    page = visit(host.site)
    host.faults["lesson.bin"] = "cut unseen"
    page.get_by_label("Language").select_option("es")
    expect(page.get_by_role("alert")).to_contain_text("damaged or incomplete")
    expect(page.get_by_label("Language")).to_have_value("en")
    del host.faults["lesson.bin"]
    page.get_by_label("Language").select_option("es")
    expect(title(page)).to_have_text(SPANISH)


def test_a_choice_lasts_from_page_to_page_where_storage_is_blocked(visit, host):
    host.hold("runtime/")
    blocked = "Object.defineProperty(window, 'localStorage', { get() { throw new Error(); } })"
    page = visit(host.site, blocked)
    page.get_by_label("Language").select_option("es")
    expect(title(page)).to_have_text(SPANISH)
    for link in ("playground.html", "index.html"):
        page.locator(f"header a[href='{link}']").click()
        page.wait_for_url(f"**/{link}?lang=es*")
        expect(page.get_by_label("Idioma")).to_have_value("es")


def test_each_element_follows_its_nearest_lang(visit, host):
    element = '<forward-lab exercise="two-layer"></forward-lab>'
    script = f'<script type="module" src="{host.site}embed.js"></script>'
    page = visit(host.page(f'{script}<div lang="es-AR">{element}</div>{element}'), locale="es")
    assert run(page, LATE_BIAS, 0)["diagnosis"]["title"] == MISTAKE
    assert run(page, LATE_BIAS, 1)["diagnosis"]["title"].startswith("Line 4 adds")
    for index, (heading, name) in enumerate([(SPANISH, "Historial"), (ENGLISH, "History")]):
        expect(title(page, index)).to_have_text(heading)
        expect(button(lab(page, index), name)).to_be_visible()
    set_code(page, "mine = 1", 1)
    page.evaluate("document.documentElement.lang = 'es'")
    expect(title(page, 1)).to_have_text(SPANISH)
    assert code_of(page, 1) == "mine = 1"


def test_a_frame_keeps_its_draft_when_its_language_changes(visit, host):
    host.hold("runtime/")
    page, drafts = visit(), []
    for query, heading in (("", ENGLISH), ("&lang=es", SPANISH)):
        frame = f'<iframe src="{host.site}embed.html?exercise=two-layer{query}"></iframe>'
        page.goto(host.page(CANVAS + frame))
        expect(title(page.frames[1])).to_have_text(heading)
        expect(page.frames[1].get_by_text("Waiting to hear")).to_have_count(0)
        drafts.append(code_of(page.frames[1]))
        set_code(page.frames[1], "mine = 1")
    assert drafts == [COURSE["two-layer"].starter, "mine = 1"]


def test_a_switch_does_not_end_a_scorm_attempt(visit, host):
    files = site_files([COURSE["two-layer"]], scorm=True)
    page = visit(scorm_page(host, files, {"core": {"student_id": "ana"}}))
    course = page.frames[1]
    course.get_by_label("Language").select_option("es")
    expect(title(course)).to_have_text(SPANISH)
    assert run(course, SOLUTION)["passed"]
    until(page, "() => API.cmi.core.score.raw == 100")


@pytest.fixture
def hand_ins(visit, host):
    files = {}
    students = (("es", "Ana", "Entregar", "def f(:"), ("en", "Bob", "Hand in", "def f(): pass"))
    for locale, name, hand_in, mended in students:
        page = visit(host.site, locale=locale)
        go_to(page, "two-layer")
        run(page, mended)
        run(page, LATE_BIAS)
        button(page, hand_in).click()
        page.locator("dialog input").first.fill(name)
        with page.expect_download() as download:
            page.keyboard.press("Enter")
        files[f"{name}.json"] = download.value.path().read_bytes()
        page.close()
    return files


def test_one_class_hands_in_from_two_languages(visit, host, hand_ins):
    ana, bob = (json.loads(each)["exercises"]["two-layer"] for each in hand_ins.values())
    assert ana["versions"][-1]["scores"] == bob["versions"][-1]["scores"]
    page = visit(host.site + "class.html", f"if (top === self) {{ {AXE} }}", locale="es")
    give(page, hand_ins)
    rows = saved(page, "Descargar calificaciones").splitlines()
    assert [row.partition(",")[0] for row in rows] == ["nombre", "Ana", "Bob"]
    assert rows[1][3:] == rows[2][3:]
    expect(page.locator(".notices[open]")).to_have_count(0)  # neither is from another course
    bars = page.get_by_role("region", name=SPANISH).locator("summary")
    expect(bars).to_contain_text(["suma el sesgo", "línea 1", "no define"])
    assert_accessible(page)
    host.faults[""] = "offline"
    page.get_by_label("Idioma").select_option("en")
    expect(page.get_by_role("alert")).to_contain_text("conexión")
    expect(button(page, "Descargar calificaciones")).to_be_enabled()
    del host.faults[""]
    page.get_by_label("Idioma").select_option("en")
    bars = page.get_by_role("region", name=ENGLISH).locator("summary")
    expect(bars).to_contain_text(["adds the bias", "ine 1", "does not define"])
    assert saved(page, "Download gradebook").splitlines()[1].startswith("Ana,")
