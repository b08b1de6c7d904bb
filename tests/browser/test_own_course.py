"""A teacher's course, as a student meets it."""

import pytest
from playwright.sync_api import expect

from audit import AXE, assert_accessible
from authored import edit, new_course
from driver import Host, button, go_to, run
from forward_lab.authoring.exercise import load_course
from forward_lab.authoring.site import site_files

STANDARDISE = "def standardise(X):\n    return (X - X.mean(0)) / X.std(0)\n"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("own") / "course")
    edit(root / "dense" / "lesson.md", r"\max(XW + b, 0)", r"\boxed{x}")
    return root


@pytest.fixture(scope="module")
def own_host(root):
    with Host(site_files(load_course(root))) as host:
        yield host


@pytest.fixture(scope="module")
def page(visit_once, own_host):
    return visit_once(own_host.site, AXE)


def test_a_first_visit_shows_the_course(page):
    expect(page.locator(".overview h2")).to_have_text(["Week 1: layers", "Week 2: graded work"])
    expect(page.locator(".brand")).to_have_text("My course")
    go_to(page, "dense")
    expect(page).to_have_title("One dense layer · My course")
    expect(page.locator("math [notation=box]")).to_have_css("border-top-width", "1px")


def test_a_withheld_exercise_reads_its_data_and_earns_its_parts(page):
    go_to(page, "scaling")
    reads = "import numpy as np\nprint(np.loadtxt('data/flats.csv', delimiter=',').shape)\n"
    result = run(page, f"{reads}def centre(X):\n    return X - X.mean()\n{STANDARDISE}")
    assert (result["stdout"], result["diagnosis"]["id"]) == ("(4, 3)\n", "one-mean")
    expect(page.locator(".earned li").first).to_contain_text("Each column has a mean of its own.")
    link = page.get_by_role("link", name="these flats").get_attribute("href")
    assert page.request.get(link).text().startswith("48,2,1961")
    page.locator(".brand").click()
    expect(page.locator(".overview li", has_text="Scaling")).to_contain_text("2 of 3 points")


def test_answers_are_marked_and_follow_their_questions(page, root, own_host):
    go_to(page, "review")
    page.get_by_role("checkbox").last.check()
    page.get_by_placeholder("a number").fill("0,73")
    page.keyboard.press("Enter")
    expect(page.locator(".feedback")).to_have_text("ReLU never gives a negative number.")
    expect(page.locator(".question .mark.right")).to_have_count(1)
    assert_accessible(page)
    config = root / "review" / "exercise.toml"
    head, *questions = config.read_text().split("[[questions]]")
    config.write_text("[[questions]]".join([f'solution = "withheld"\n{head}', *questions[::-1]]))
    own_host.deploy(site_files(load_course(root)))
    page.reload()
    expect(page.locator(".question").last.get_by_role("checkbox").last).to_be_checked()
    expect(page.get_by_placeholder("a number")).to_have_value("0,73")
    expect(button(page, "Check")).to_have_count(0)
    expect(page.locator(".feedback")).to_have_count(0)
    page.get_by_placeholder("a number").fill("4,181")
    expect(page.locator(".question .mark.wrong")).to_contain_text("Type 4181 or 4.181.")
    assert_accessible(page)
    page.get_by_placeholder("a number").fill("4181")
    expect(page.locator(".question .mark:is(.wrong, .right)")).to_have_count(0)
    edit(config, "minutes = 5", "minutes = 6")
    own_host.deploy(site_files(load_course(root)))
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(button(page, "Reload")).to_be_visible()
