"""An imported course, from a student's Run to the teacher's last word and the feedback."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

from audit import AXE, assert_accessible
from classroom import GRADING_MS, give, gradebook, hand_in, saved, zipped
from driver import Host, button, go_to, run
from forward_lab.authoring.exercise import load_course
from forward_lab.authoring.site import site_files
from notebooks import MODEL, NO_ROOT, SCORES, SPREAD, imported_course

SNOOP = """import sys
def spread(x):
    if x.max() > 9:
        raise ValueError(f"It was {x.max()}")
    return x.std()
"""
# In their notebook, the second answer makes up for the first.
MAKING_UP = {
    "week-1-spread": "def spread(x):\n    return x.std() + 1",
    "week-1-scores": SCORES.replace("spread(heights)", "(spread(heights) - 1)"),
}
WORKSHEET = (
    "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
    "Participant 1,Ada Lovelace,,11.00,-,\nParticipant 2,Bo Chen,,11.00,-,\n"
)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return imported_course(tmp_path_factory.mktemp("notebooks"))


@pytest.fixture(scope="module")
def student(visit_once, course):
    with Host(site_files(load_course(course))) as host:
        yield visit_once(f"{host.site}#/week-1-spread", AXE)


@pytest.fixture(scope="module")
def ada(student):
    page = student
    assert run(page, NO_ROOT)["diagnosis"]["line"] == 3
    expect(page.locator(".pane .card")).to_contain_text("spread(np.array(x)) is 4.0")
    assert_accessible(page)
    go_to(page, "week-1-scores")
    assert not run(page, SCORES)["diagnosis"]["proved"]
    expect(page.locator(".imports")).to_contain_text("does not pass yet")
    go_to(page, "week-1-spread")
    assert run(page, SPREAD)["passed"]
    expect(page.locator(".pane .card")).to_contain_text("not your mark yet")
    expect(page.get_by_label("Parts")).to_contain_text("Up to 2 points")
    go_to(page, "week-1-scores")
    assert run(page, SCORES)["score"] == 1
    go_to(page, "week-1-why")
    page.get_by_role("textbox", name="Question 1").fill("Ada Lovelace says <b>units</b>.")
    go_to(page, "week-1-draw")
    assert run(page, "plt.plot(heights)")["transcript"][0]["picture"]
    go_to(page, "two-q1")
    assert run(page, "class Stack:\n    items = []\n    push = id")["score"] == 0.6
    button(page, "Hand in").click()
    page.get_by_label("Name", exact=True).fill("Ada Lovelace")
    file = saved(page, "Save hand-in file")
    page.keyboard.press("Escape")
    return file


def cell(page, name):
    return page.get_by_role("button", name=name).first


def test_the_teacher_has_the_last_word(visit, course, student, ada):
    essay = json.dumps([{"answer": "No idea."}])
    files = {
        "Ada Lovelace_1": ada,
        "Bo Chen_2": hand_in({"week-1-spread": f"# By Bo Chen\n{NO_ROOT}", "week-1-why": essay}),
        "Cy Dee_3": hand_in({"week-1-spread": SNOOP}),
        "Ed Fox_5": hand_in(MAKING_UP),
        "Di Eve_4": ada.replace("Ada Lovelace", "Di Eve"),
    }
    sent = {
        "all.zip": zipped({f"{who}_assignsubmission_file/a.json": t for who, t in files.items()})
    }
    with Host(site_files(load_course(course, teacher=True))) as host:
        page = visit(f"{host.site}class.html", AXE)
        give(page, sent)
        totals = {name: row["total"] for name, row in gradebook(page).items()}
        assert totals == {
            "Ada Lovelace": "",
            "Bo Chen": "",
            "Cy Dee": "1",
            "Di Eve": "",
            "Ed Fox": "1",
        }
        expect(page.get_by_label("Marked by hand")).to_contain_text("left to mark: 5")
        page.get_by_label("Hide names while marking").check()
        dialog = page.get_by_role("dialog")
        for title, count in (("Why", 3), ("Draw", 2)):
            button(page, f"Mark {title}").click()
            for number in range(count):
                expect(dialog).to_contain_text(f"Student {number + 1}")
                expect(
                    dialog.locator(".written, .transcript > forward-lab-picture")
                ).to_be_visible()
                expect(dialog).not_to_contain_text("Ada")
                if not number:
                    assert_accessible(page)
                page.keyboard.type("0,5\n")
            expect(dialog).to_have_count(0)
        cell(page, "Bo Chen, Spread").click()
        dialog.get_by_label("Your mark").fill("2")
        dialog.get_by_label("Your comment").fill("Nearly <i>there</i>.")
        page.keyboard.press("Escape")
        page.locator(".mistake summary", has_text="leaves out a root").click()
        page.get_by_label("A comment for everyone").locator("visible=true").fill("Take the root.")
        button(page, "Show to the class").locator("visible=true").click()
        expect(dialog.locator(".faulty")).to_contain_text("return")
        expect(dialog).not_to_contain_text("By")
        page.keyboard.press("Escape")
        expect(page.get_by_text("Pairs with work in common: 1")).to_be_visible()
        assert_accessible(page)

        marks = saved(page, "Save marks")
        page.reload()
        give(page, sent | {"worksheet.csv": WORKSHEET})
        rows = gradebook(page, "Full name")
        assert [row["Grade"] for row in rows.values()] == ["8", "2.5"]
        assert "there&lt;/i&gt;.<br>Take the root." in rows["Bo Chen"]["Feedback comments"]

        def feedback():
            with page.expect_download(timeout=GRADING_MS) as download:
                button(page, "Download feedback").click()
            with zipfile.ZipFile(download.value.path()) as pages:
                return {name: pages.read(name).decode() for name in pages.namelist()}

        pages = feedback()
        bo = pages["Bo Chen_2_assignsubmission_file/feedback.html"]
        assert all(each in bo for each in ("Take the root.", "Line 4", "No idea.", "2.5 of 11"))
        assert not any(each in "".join(pages.values()) for each in ("15.5", "7.75", "8128", MODEL))
        page.get_by_label("Show private tests").check()
        page.get_by_label("Show solutions").check()
        assert all(each in "".join(feedback().values()) for each in ("It was 15.5", MODEL))

        assistant = visit(f"{host.site}class.html")
        files["Bo Chen_2"] = hand_in({"week-1-spread": SPREAD, "week-1-why": essay})
        again = {
            f"{who}_assignsubmission_file_a.json": t for who, t in files.items() if "Bo" in who
        }
        give(assistant, again | {"marks.json": marks})
        assert gradebook(assistant)["Bo Chen"]["total"] == ""
        expect(assistant.get_by_label("Marked by hand")).to_contain_text("keep or drop")
        cell(assistant, "Bo Chen, Spread: check, as it has changed").click()
        expect(assistant.get_by_role("dialog")).to_contain_text("from marks.json")
        for _ in range(2):
            button(assistant, "Drop").first.click()
        assistant.keyboard.press("Escape")
        assert gradebook(assistant)["Bo Chen"]["total"] == "3.5"

    button(student, "Hand in").click()
    file = {"name": "hand-in.json", "mimeType": "", "buffer": bo.encode()}
    student.get_by_label("Open feedback").set_input_files(file)
    expect(student.frame_locator("dialog iframe").locator("body")).to_contain_text(
        "Nearly <i>there</i>."
    )
