"""Help comes in steps, and no figure vouches for code that fails."""

import pytest
from playwright.sync_api import expect

from course import COURSE, SOLUTION, two_layer
from driver import button, code_of, go_to, run, type_code

WRONG = two_layer("H = np.maximum(X @ W1 + b1, 0)", "return H @ W2 + b2 + 1")
WORDS = {"title": "Line 5 adds too much", "why": "A bias is added once.", "repair": None}
REWORD = """(bench, words) => {
    const { result } = bench.session;
    result.diagnosis = { ...result.diagnosis, ...words };
    bench.requestUpdate();
}"""


@pytest.fixture(scope="module")
def page(visit_once, shared_host):
    return visit_once(shared_host.site)


def test_why_and_then_the_change_come_on_request_and_can_be_undone(page, shared_host):
    go_to(page, "two-layer")
    run(page, WRONG)
    bench = page.locator("forward-lab-workbench")
    why, change = (page.locator(".pane").get_by_text(t) for t in (WORDS["why"], "Show the change"))
    bench.evaluate(REWORD, WORDS | {"fix": None})
    page.get_by_text("Why?", exact=True).click()
    expect(why).to_be_visible()
    expect(change).to_have_count(0)

    fix = WRONG.replace(" + 1", "")
    bench.evaluate(REWORD, WORDS | {"fix": fix})
    expect(why).to_be_hidden()
    expect(change).to_be_hidden()
    expect(bench.locator(".hidden[role=status]").last).not_to_contain_text(WORDS["why"])
    page.get_by_text("Why?", exact=True).click()
    assert not any("line-diff" in path for path in shared_host.requests)
    change.click()
    expect(page.locator(".line-diff .removed")).to_contain_text("Remove line 5:")
    expect(page.locator(".line-diff .added pre")).to_have_text("return H @ W2 + b2")
    button(page, "Make this change").click()
    assert code_of(page) == fix
    button(page, "Undo").click()
    assert code_of(page) == WRONG

    type_code(page, SOLUTION)  # the change is still there to read, and cannot replace newer work
    expect(page.locator(".line-diff")).to_be_visible()
    expect(button(page, "Make this change")).to_have_count(0)
    page.get_by_role("button", name="Console").click()
    expect(page.locator(".headline")).to_contain_text(WORDS["why"])


def test_a_curve_that_hides_the_mistake_does_not_match(page):
    go_to(page, "loss")
    summed = "\nf = cross_entropy\ncross_entropy = lambda z, y: f(z, y) * len(y)"
    caption = page.locator("forward-lab-own .remark")
    page.locator("forward-lab-own").scroll_into_view_if_needed()
    run(page, COURSE["loss"].solution + summed)
    expect(caption).to_contain_text("do not show why your code fails")
    run(page, COURSE["loss"].solution)
    expect(caption).to_contain_text("Yours matches")


def test_the_diagram_opens_on_the_example_with_the_first_wrong_value(page):
    go_to(page, "backprop")
    slip = "dZ1 = dA1 * (Z1 > 0) * np.where(np.arange(len(X)) == 1, 2, 1)[:, None]"
    run(page, COURSE["backprop"].solution.replace("dZ1 = dA1 * (Z1 > 0)", slip))
    figure = page.locator("forward-lab-gradients").first
    expect(figure.locator(".caption")).to_contain_text("Your dZ1 has")
    figure.get_by_role("combobox", name="Example").select_option(index=0)
    expect(figure.locator(".caption")).to_have_text("Your first wrong value is in example 2.")
    expect(figure.locator(".chip.first")).to_have_count(0)
