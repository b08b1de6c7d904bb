"""Drafts, progress and links: nothing is lost."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from authored import write_exercise
from course import COURSE, LATE_BIAS, SOLUTION
from driver import Host, button, code_of, go_to, lab, run, set_code, type_code
from forward_lab.authoring.site import site_files
from forward_lab.tutor.grading.quiz import solution
from tools.downloads import NODE_MODULES

STORED = json.loads(Path(__file__).with_name("stored-version-1.json").read_bytes())
STARTER = COURSE["two-layer"].starter


@pytest.fixture
def no_python(host):
    """These tests are about text, and are quicker without the runtime."""
    host.hold("runtime/")
    return host


def overview(page):
    page.evaluate("location.hash = '#/'")
    return page.locator(".overview")


def import_file(page, content):
    overview(page).locator("[type=file]").set_input_files(
        {"name": "<b>p.json", "mimeType": "", "buffer": content}
    )


def progress_file(code):
    """From a computer whose clock is far ahead."""
    work = {"score": 0, "code": code, "savedAt": 9e12}
    return json.dumps(STORED["progressFile"] | {"exercises": {"two-layer": work}}).encode()


def test_two_tabs_share_one_draft_and_reset_can_be_undone_after_a_reload(visit, no_python):
    first = visit(no_python.site)
    second = first.context.new_page()
    second.goto(no_python.site)
    type_code(first, "one = 1")
    expect(second.locator(".cm-content")).to_have_text("one = 1")
    second.locator(".cm-content").click()
    second.keyboard.type("0")
    expect(first.locator(".cm-content")).to_have_text("one = 10")
    button(first, "Reset").click()
    assert code_of(first) == STARTER
    first.reload()
    button(first, "Undo reset").click()
    assert code_of(first) == "one = 10"


@pytest.mark.parametrize(
    "script",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', "
        "'SecurityError'); } });"
        "Object.defineProperty(window, 'caches', { get() { throw new DOMException('', "
        "'SecurityError'); } });",
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); };"
        "if (self.Cache) Cache.prototype.put = () => Promise.reject(new DOMException('', "
        "'QuotaExceededError'));",
    ],
    ids=["blocked", "full"],
)
def test_without_storage_the_page_works_and_says_so(visit, host, script):
    page = visit(host.site, script)
    assert run(page, SOLUTION)["passed"]
    expect(page.locator(".saved")).to_contain_text("Not saving")
    with page.expect_download() as download:
        button(page, "Download it").click()
    assert download.value.path().read_text() == SOLUTION
    go_to(page, "neuron")
    go_to(page, "two-layer")
    assert code_of(page) == SOLUTION
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()


def test_a_replacement_and_a_keystroke_lose_nothing(visit, no_python):
    ask = "navigator.storage.persist = async () => (window.asked = true)"
    page = visit(no_python.site, f"if (top === self) {ask}")
    expect(page.locator(".cm-content")).to_be_visible()
    assert not page.evaluate("window.asked")
    type_code(page, "before_reset")
    assert page.evaluate("window.asked")
    button(page, "Reset").click()
    page.locator(".cm-content").press("Control+z")
    assert code_of(page) == "before_reset"
    button(page, "Reset").click()
    page.locator(".cm-content").press("x")
    type_code(page, "before_import")
    import_file(page, progress_file("imported"))
    expect(page.locator(".overview .card")).to_contain_text("kept in History")
    import_file(page, progress_file(STARTER))
    expect(page.locator(".overview .card")).to_have_text("Imported the scores.")
    go_to(page, "two-layer")
    assert code_of(page) == "imported"
    expect(page.locator(".work-note")).to_contain_text("changed in two places")
    page.locator(".cm-content").press("x")
    page.goto(no_python.site + STORED["link"])
    button(page, "Make this my draft").click()
    expect(button(page, "Undo")).to_be_visible()
    page.locator(".cm-content").press("x")
    page.reload()
    versions = lab(page).evaluate("lab => lab.versions()")
    assert {"before_reset", "before_import", "imported", "shared = 1"} <= {
        version["code"] for version in versions
    }
    assert set(versions[0]) == {"code", "savedAt", "reason"}
    assert versions == sorted(versions, key=lambda version: -version["savedAt"])
    button(page, "History").click()
    page.get_by_label("Before Reset").check()
    expect(page.get_by_label("Preview")).to_have_text("before_reset")
    button(page, "Restore").click()
    assert code_of(page) == "before_reset"
    expect(page.locator(".work-note")).to_have_count(0)


def test_an_import_that_cannot_be_stored_says_so(visit, no_python):
    page = visit(no_python.site, "Storage.prototype.setItem = () => { throw new Error(); }")
    import_file(page, progress_file("imported"))
    expect(page.locator(".overview .card")).to_contain_text("could not be saved")
    with page.expect_download() as download:
        button(page, "Save it as a file").click()
    saved = json.loads(download.value.path().read_bytes())
    assert saved["exercises"]["two-layer"]["code"] == "imported"


def test_verdicts_and_answers_follow_their_code_and_their_exercise(visit):
    neuron, layers, quiz = (COURSE[id] for id in ("neuron", "two-layer", "shapes"))
    with Host(site_files([neuron, layers, quiz])) as host:
        page = visit(host.site, service_workers="block")
        assert run(page, SOLUTION)["passed"]
        claims = page.get_by_text(re.compile("tests pass|Your code agrees"))
        expect(page.get_by_text("Your code agrees")).to_be_visible()
        page.locator(".cm-content").press("#")
        expect(claims).to_have_count(0)
        page.locator(".cm-content").press("Control+z")
        expect(page.locator(".verdict.right")).to_be_visible()
        button(page, "Reset").click()
        expect(claims).to_have_count(0)
        for exercise in (neuron, quiz):
            go_to(page, exercise.id)
            assert run(page, exercise.solution)["passed"]

        questions = quiz.config["questions"]
        added = quiz.config | {"questions": [questions[0] | {"sizes": [7, 9]}, *questions]}
        changed = [
            replace(neuron, lesson="See [NumPy](https://numpy.org/).\n\n" + neuron.lesson),
            replace(layers, cases=layers.cases + "\nTESTS = TESTS[::-1]\n"),
            replace(quiz, config=added, solution=solution(added["questions"])),
        ]
        host.deploy(site_files(changed))
        page.reload()
        overview(page)
        again = "Changed: check it again"
        expect(page.locator(".standing")).to_have_text(["Passed", again, again])
        go_to(page, "shapes")
        assert json.loads(code_of(page)) == [{}, *json.loads(quiz.solution)]
        expect(page.locator(".about-run")).to_contain_text("now scores 68%")
        go_to(page, "two-layer")
        expect(page.locator(".pips .passed")).to_have_count(2)
        go_to(page, "neuron")
        expect(page.locator(".prose a[href*='numpy.org']")).to_have_attribute("target", "_blank")


def test_a_pass_outlasts_new_words_for_a_choice_but_not_a_swap_of_words(visit, tmp_path):
    def site(right, wrong, text="Which?"):
        choices = f"choices = [{{ text = '{right}', right = true }}, {{ text = '{wrong}' }}]"
        config = f"title = 'Quiz'\n[[questions]]\ntext = '{text}'\n{choices}"
        return site_files([write_exercise(tmp_path, {"exercise.toml": config, "lesson.md": "Go."})])

    def after(right, wrong, standing, **question):
        host.deploy(site(right, wrong, **question))
        page.reload()
        expect(overview(page).locator(".standing")).to_have_text(standing)

    with Host(site("Rows", "Columns")) as host:
        page = visit(host.site, service_workers="block")
        page.get_by_label("Rows").check()
        button(page, "Check").click()
        expect(page.locator(".verdict.right")).to_be_visible()
        after("The rows", "Columns", "Passed")
        after("Columns", "Rows", "Changed: check it again")
        page.go_back()
        expect(page.locator(".about-run")).to_contain_text("now scores 0%")
        after("Columns", "Rows", "Started")
        after("Rows", "Columns", "Passed")
        after("Rows", "Columns", "Passed", text="Which of the two is it?")
        after("Layers", "Columns", "Changed: check it again", text="What has its own bias?")


def test_an_import_gets_the_learners_passing_answer_or_the_solution(visit):
    with Host(site_files([COURSE["neuron"], COURSE["two-layer"]])) as host:
        page = visit(host.site)
        code = f"import neuron\nprint(hasattr(neuron, 'MINE'))\n{SOLUTION}"
        assert run(page, code)["stdout"] == "False\n"
        expect(page.locator(".imports")).to_contain_text("worked solution to “One neuron”")
        go_to(page, "neuron")
        assert run(page, COURSE["neuron"].solution + "MINE = 42\n")["passed"]
        run(page, "broken since")
        go_to(page, "two-layer")
        assert run(page, code)["stdout"] == "True\n"
        expect(page.locator(".imports")).to_contain_text("your own answer to “One neuron”")
        expect(page.get_by_text("Your code agrees")).to_be_visible()
        page.get_by_role("button", name="Console").click()
        page.get_by_label("Python prompt").fill("neuron.MINE")
        page.keyboard.press("Enter")
        expect(page.locator(".transcript")).to_contain_text("42")


def test_what_version_1_stored_still_opens(visit, no_python):
    page = visit(no_python.site + "index.html#/")
    page.evaluate("items => Object.assign(localStorage, items)", STORED["localStorage"])
    page.reload()
    expect(overview(page).locator("li").first).to_contain_text("Passed")
    go_to(page, "two-layer")
    assert code_of(page) == "my draft"
    import_file(page, json.dumps(STORED["progressFile"]).encode())
    expect(page.locator(".overview .card")).to_contain_text("Activation functions")
    page.goto(no_python.site + STORED["link"])
    expect(page.locator(".cm-content")).to_have_text("shared = 1")


def test_a_record_from_a_later_release_is_kept_aside(visit, no_python):
    page, key = visit(no_python.site), "work:course /a/lab/ two-layer"
    page.evaluate("key => localStorage[`forward-lab:${key}`] = '{\"version\":9}'", key)
    page.reload()
    set_code(page, "new")
    assert (
        page.evaluate("key => localStorage[`forward-lab:unreadable:${key}`]", key)
        == '{"version":9}'
    )


def test_progress_moves_between_browsers_without_replacing_newer_work(visit, no_python):
    source, target = visit(no_python.site), visit(no_python.site)
    set_code(source, "older")
    go_to(source, "neuron")
    set_code(source, "only here")
    with source.expect_download() as download:
        overview(source).get_by_text("Export progress").click()
    content = download.value.path().read_bytes()
    set_code(target, "newer")
    import_file(target, content[:-20])
    expect(target.locator(".overview .card")).to_contain_text("Nothing was changed")
    expect(target.locator(".overview li").first).not_to_contain_text("Started")
    import_file(target, b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"))
    expect(target.locator(".overview .card")).to_contain_text(
        "newer, and were kept: A two-layer network"
    )
    go_to(target, "neuron")
    assert code_of(target) == "only here"
    go_to(target, "two-layer")
    assert code_of(target) == "newer"


def test_a_link_carries_code_and_inputs_runs_nothing_and_spares_the_draft(visit, host):
    page = visit(host.site)
    set_code(page, "print('ran')\n" + LATE_BIAS)
    page.get_by_label("Input x1 value").fill("-2")
    button(page, "Share").click()
    link = page.get_by_label("Link").input_value()
    button(page, "Close").click()
    set_code(page, "my own")
    page.goto(link)
    expect(page.locator(".banner")).to_contain_text("shared code")
    expect(page.locator(".caption").first).to_contain_text("= 9.1")
    expect(button(page, "Your code")).to_be_disabled()
    assert lab(page).evaluate("lab => lab.run()")["stdout"] == "ran\n"
    page.get_by_text("Back to my draft").click()
    expect(page.locator(".cm-content")).to_have_text("my own")
    page.goto(link)
    button(page, "Make this my draft").click()
    button(page, "Undo").click()
    expect(page.locator(".cm-content")).to_have_text("my own")
    page.goto(link[:-9])
    expect(page.get_by_role("alert")).to_contain_text("cut short")
    page.goto(host.site + "index.html#/<img src=x>")
    expect(page.locator(".overview .card")).to_contain_text("no exercise at that address")


def test_the_link_and_progress_readers_give_a_result_or_a_message(visit, no_python):
    """A seeded property test, on the source modules themselves."""
    web = Path(__file__).parents[2] / "web"
    for path in [*web.glob("*.js"), *web.glob("state/*.js")]:
        no_python.files[path.relative_to(web).as_posix()] = path.read_bytes()
    no_python.files["idb.js"] = (NODE_MODULES / "idb" / "build" / "index.js").read_bytes()
    imports = '<script type="importmap">{"imports": {"idb": "/idb.js"}}</script>'
    outcomes = visit(no_python.page(imports)).evaluate("""async () => {
        const { packLink, unpackLink } = await import("/state/link.js");
        const { readFile } = await import("/state/belongings.js");
        let seed = 1;
        const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
        const damage = (text) => {
            const at = random(text.length);
            return text.slice(0, at) + (random(2) ? "" : 'A0_-"}%[n'[random(9)] + text.slice(at + random(3)));
        };
        const outcomes = new Set();
        const note = (work, sound) => work.then((read) => outcomes.add(sound(read) ? "sound" : "WRONG"), (e) => outcomes.add(e.message));
        for (let turn = 0; turn < 200; turn++) {
            const code = String.fromCodePoint(...Array.from({ length: random(200) }, () => random(0x2000)), 0x1f600);
            const link = await packLink({ code });
            for (const text of [link, `${link}).`, damage(link)]) await note(unpackLink(text), (read) => read.code === code);
            const file = JSON.stringify({ format: "forward-lab-progress", version: 1, exercises: { a: { score: 0.5, code: "x", savedAt: 5 } } });
            await note(readFile(new Blob([damage(file)]), []), (read) => [...read.histories.values()].every((work) => Object.values(work.carried).every((score) => score <= 1)));
        }
        await note(unpackLink(await packLink({ code: "0".repeat(3e6) })), () => false);
        return [...outcomes];
    }""")
    assert "sound" in outcomes
    assert "This link holds more than the limit of 2 MB." in outcomes
    assert [each for each in outcomes if each != "sound" and not each.startswith("This ")] == []
