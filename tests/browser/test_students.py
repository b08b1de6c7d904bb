"""Students share a browser under a platform. tests/state/ tries far more orders of events."""

import pytest
from playwright.sync_api import expect

from course import COURSE, SOLUTION
from driver import Host, button, code_of, lab, run, set_code, until
from forward_lab.authoring.site import site_files
from platforms import CANVAS, scorm_page, splice_page
from playground_page import copied

STARTER = COURSE["two-layer"].starter
SAVED = {"version": 1, "exercise": "two-layer", "code": "saved = 1", "savedAt": 5, "best": 0.5}


def answer(page, **fields):
    until(page, "() => asked.length")
    page.evaluate("fields => answer(fields)", fields)


def test_until_a_slow_answer_comes_no_one_elses_work_is_shown_and_no_pass_is_replaced(visit, host):
    page = visit(splice_page(host))
    assert run(page.frames[1], SOLUTION + "# by ada")["passed"]
    until(page, "() => reports.at(-1)?.score === 1")
    page.reload()
    frame = page.frames[1]
    expect(frame.get_by_role("alert")).to_contain_text("perhaps by someone else")
    expect(frame.get_by_text("Waiting to hear")).to_be_visible()
    assert code_of(frame) == STARTER
    assert not run(frame, "# by bob")["passed"]
    answer(page, state=SAVED | {"best": 1}, user_id="bob")
    until(page, "() => reports.length")
    assert page.evaluate("reports.every((r) => r.score === 1 && !/by ada/.test(JSON.stringify(r)))")
    assert code_of(frame) == SAVED["code"]


def test_a_reply_with_no_student_and_no_state_proves_nothing(visit, host):
    host.hold("runtime/")
    page = visit(splice_page(host, {"context_id": "a book"}))
    set_code(page.frames[1], "# logged out")
    expect(page.frames[1].locator(".saved")).to_contain_text("Saved for now")
    page.reload()
    frame = page.frames[1]
    assert code_of(frame) == STARTER
    button(frame, "It is mine: bring it back").click()
    assert code_of(frame) == "# logged out"
    assert page.evaluate("reports") == []
    page.evaluate("reply = { get state() { return reports.at(-1)?.state; } }")
    button(frame, "This is my first try: send everything").click()
    expect(frame.locator(".saved")).to_have_text("Saved to the course")


def test_a_frame_keeps_its_draft_when_it_reloads_itself_and_each_page_has_its_own(visit, host):
    host.hold("runtime/")
    page = visit(host.site)
    button(page, "Embed").click()
    snippet = copied(page, "Frame")
    with Host({}) as elsewhere:
        for name, around in (("one", CANVAS), ("two", CANVAS), ("silent", "")):
            page.goto(elsewhere.page(around + snippet, f"{name}.html"))
            frame = page.frames[1]
            assert code_of(frame) == STARTER
            set_code(frame, f"# {name}")
            for _ in range(2):
                with frame.expect_navigation():
                    frame.evaluate("location.reload()")
                assert code_of(frame) == f"# {name}"
        page.goto(f"{elsewhere.url}one.html")
        assert code_of(page.frames[1]) == "# one"


def test_early_typing_and_an_error_overwrite_nothing_and_pass_to_nobody(visit, host):
    host.hold("runtime/")
    page = visit(splice_page(host))
    frame = page.frames[1]
    answer(page, error={"code": "timeout"})
    expect(frame.get_by_role("alert")).to_contain_text("nothing is being sent")
    set_code(frame, "# early")
    expect(frame.locator(".saved")).to_contain_text("Saved for now")
    answer(page, state=SAVED)
    until(page, "() => reports.length")
    assert page.evaluate("reports.map((r) => [r.score, r.state.code])") == [[0.5, "saved = 1"]]
    assert "# early" in [each["code"] for each in lab(frame).evaluate("lab => lab.versions()")]
    typing = "lab => void setInterval(() => (lab.code += 'x'), 100)"
    lab(frame).evaluate(typing)
    until(page, "() => reports.at(-1).state.code.endsWith('x')")
    page.goto(splice_page(host, {"state": None}))
    assert code_of(page.frames[1]) == STARTER
    assert lab(page.frames[1]).evaluate("lab => lab.versions()") == []


def test_frames_with_one_address_have_a_draft_each(visit, host):
    host.hold("runtime/")
    page = visit(splice_page(host, {"state": None, "user_id": "ada"}, frames=3))
    frames = [page.locator("iframe").nth(index).content_frame for index in range(3)]
    for index, frame in enumerate(frames):
        set_code(frame, f"frame = {index}")
        expect(frame.locator(".saved")).to_contain_text("Saved for now")
    page.reload()
    for index, frame in enumerate(frames):
        frame.locator("forward-lab-editor").scroll_into_view_if_needed()
        expect(frame.locator(".cm-content")).to_have_text(f"frame = {index}")


def test_a_twin_that_has_not_loaded_keeps_its_draft_to_itself(visit, host):
    host.hold("runtime/")
    frame = f'<iframe src="{host.site}embed.html?exercise=two-layer" loading=lazy height=600 id=%s>'
    gap = '<div style="height: 20000px"></div>'
    html = CANVAS + "".join(f"{gap}{frame % name}</iframe>" for name in ("first", "second"))
    with Host({}) as elsewhere:
        for site in (host, elsewhere):
            address = site.page(html)
            page = visit(address)
            for name in ("first", "second"):
                page.locator(f"#{name}").scroll_into_view_if_needed()
                set_code(page.frame_locator(f"#{name}"), name)
                expect(page.frame_locator(f"#{name}").locator(".saved")).to_contain_text(
                    "Saved for now"
                )
            page = page.context.new_page()
            page.goto(f"{address}#second")
            assert code_of(page.frame_locator("#second")) == "second"


WITHOUT_SLOW_TIMERS = """() => {
    const real = setTimeout;
    window.setTimeout = (task, wait) => (wait > 500 ? 0 : real(task, wait));
}"""


def test_each_sign_of_leaving_sends_the_last_keystroke_to_the_platform(visit, host):
    host.hold("runtime/")
    page = visit(splice_page(host, {"state": None}))
    page.evaluate(
        "addEventListener('message', ({ data }) => data.state && (localStorage.held = data.state.code))"
    )
    set_code(page.frames[1], "# saved")
    until(page, "() => localStorage.held === '# saved'")
    frame = page.frames[1]
    frame.locator(".cm-content").click()
    frame.evaluate(WITHOUT_SLOW_TIMERS)  # so that no report is the timer's
    for key, sign in (("x", "blur"), ("y", "beforeunload"), ("z", "pagehide")):
        frame.locator(".cm-content").press(key)
        until(frame, "(key) => document.querySelector('forward-lab').code.includes(key)", key)
        frame.evaluate("sign => dispatchEvent(new Event(sign))", sign)
        until(page, "(key) => localStorage.held.includes(key)", key)


@pytest.fixture(scope="module")
def package():
    return site_files([COURSE["two-layer"]], scorm=True)


def test_a_scorm_score_stays_with_its_attempt_and_code_with_its_student(visit, host, package):
    def launch(revision=1, **core):
        page.goto(scorm_page(host, package, core and {"core": core}, revision))
        return page.frames[1]

    page = visit()
    frame = launch(student_id="ada", entry="ab-initio")
    code_of(frame)
    page.evaluate("() => { commit = API.LMSCommit; API.LMSCommit = () => 'false'; }")
    assert run(frame, SOLUTION)["passed"]
    expect(frame.get_by_role("alert")).to_contain_text("not taking your scores")
    page.evaluate("() => { API.LMSCommit = commit; }")
    set_code(frame, SOLUTION + "# more")
    expect(frame.get_by_role("alert")).to_have_count(0)
    assert page.evaluate("[refused, API.cmi.core.score.raw]") == [[], "100"]
    for core in ({"lesson_mode": "browse"}, {"credit": "no-credit"}, {"entry": "ab-initio"}):
        frame = launch(2, student_id="ada", **core)
        assert code_of(frame) == SOLUTION + "# more"
        expect(frame.locator(".pips .passed")).to_have_count(0)
        assert page.evaluate("API.cmi.core.score.raw") == ""
    assert code_of(launch(student_id="bob")) == STARTER
    for _ in range(2):
        frame = launch()
        expect(frame.get_by_role("alert")).to_contain_text("cannot reach the course platform")
        assert code_of(frame) == STARTER
        set_code(frame, "# whose?")
