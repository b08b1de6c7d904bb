"""The diagram that runs backwards, and training in the page."""

import re

import pytest
from playwright.sync_api import expect

from course import COURSE
from driver import button, go_to, lab, run, set_code, until_stored


@pytest.fixture(scope="module")
def page(visit_once, shared_host):
    return visit_once(shared_host.site)


def caption(page):
    return page.locator(".figure .caption")


def run_for_training(page, id, code):
    go_to(page, id)
    run(page, code)
    button(page, "Your code").click()


def test_the_diagram_steps_back_and_a_weight_chosen_by_keyboard_is_nudged(page):
    go_to(page, "backprop")
    button(page, "Step through from the start").click()
    expect(page.locator(".chip")).to_have_count(0)
    for _ in range(6):
        button(page, "Next step").click()
    expect(page.locator(".loss-line")).to_contain_text("0.69315")
    expect(page.locator(".chip")).to_have_text(["−0.5", "0.5"])
    for _ in range(4):
        button(page, "Next step").click()
    expect(page.locator(".unit.off")).to_have_attribute("aria-label", re.compile("nothing back"))
    page.locator("svg.network").focus()
    for key in ("ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    expect(caption(page)).to_contain_text("1 × 1 × (0×(−0.5) + 1×0.5) = 0.5")
    expect(caption(page)).to_contain_text("from −1 to −0.999")
    expect(caption(page)).to_contain_text("0.6936473 − 0.6931472 = 0.0005")
    button(page, "Matrices").click()
    page.locator(".matrices").focus()
    for key in ("ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("td.picked")).to_have_text("−0.75")
    expect(caption(page)).to_contain_text("1.5 × (−0.5) = −0.75")


def test_the_learner_s_first_wrong_gradient_is_marked_in_both_views(page):
    go_to(page, "layer-backward")
    run(page, "def dense_backward(dA, X, W, Z):\n    return dA @ W.T, X.T @ dA, dA.sum(axis=0)")
    expect(page.locator(".chip.first")).to_have_text("−1")
    expect(caption(page)).to_contain_text("passes nothing back")
    button(page, "Matrices").click()
    expect(page.locator("td.first")).to_have_text("−1")


def test_a_slider_keeps_its_ends_while_it_is_held(page):
    go_to(page, "neuron")
    page.get_by_label("Input x1 value").fill("50")
    slider = page.get_by_role("slider", name="Input x1")
    expect(slider).to_have_attribute("max", "100")
    slider.click()  # its middle
    expect(page.get_by_label("Input x1 value")).not_to_have_value("50")
    expect(slider).to_have_attribute("max", "100")


def test_descent_steps_pauses_and_says_why_it_diverged(page):
    run_for_training(page, "descent", COURSE["descent"].solution)
    button(page, "Step").click()
    expect(caption(page)).to_contain_text("After 1 step the")
    button(page, "Continue").click()
    expect(caption(page)).not_to_contain_text("After 1 step the")
    button(page, "Stop training").click()
    page.get_by_label("Learning rate").press("End")
    button(page, "Train again").click()
    expect(caption(page)).to_contain_text("Training diverged")
    expect(button(page, "Train again")).to_be_visible()


def test_train_straight_after_a_run_trains_that_code_and_new_code_is_not_blamed_for_it(page):
    solution = COURSE["training-bug"].solution
    go_to(page, "training-bug")
    expect(button(page, "Train")).to_be_visible()
    set_code(page, solution.replace("-=", "+="))
    lab(page).evaluate(
        "async (lab) => { await lab.run(); lab.renderRoot.querySelector('.play').click(); }"
    )
    expect(caption(page)).to_contain_text("uphill")
    run(page, solution)
    expect(caption(page)).to_contain_text("Your earlier code")
    button(page, "Step from the start").click()
    # The uphill run is offered as an earlier network unless it had time to diverge.
    no_advice = r"After 1 step .* rightly\.\s*(Earlier networks\s*)?$"
    expect(caption(page)).to_have_text(re.compile(no_advice))
    run(page, solution.replace("cross_entropy(Z2,", "cross_entropy(A2,"))
    button(page, "Train again").click()
    expect(caption(page)).to_contain_text("not the true ones")


def test_a_loop_that_is_endless_only_in_training_can_be_stopped_or_runs_out(page):
    endless = "\nsound = train\ndef train(X, *rest):\n    while len(X) == 120: pass\n    return sound(X, *rest)"
    run_for_training(page, "descent", COURSE["descent"].solution + endless)
    page.locator(".play").click()
    button(page, "Stop training").click()
    expect(page.locator(".play")).not_to_have_text("Pause")
    page.locator(".play").click()
    expect(caption(page)).to_contain_text("takes too long")
    expect(page.locator(".play")).not_to_have_text("Pause")
    assert run(page, COURSE["descent"].solution)["passed"]


def test_a_trained_network_outlasts_a_reload_offline_and_opens_in_the_playground(visit, host):
    page = visit(host.site + "#/descent")
    assert run(page, COURSE["descent"].solution)["passed"]
    assert not [path for path in host.requests if "training.npz" in path]
    run_for_training(page, "mnist-train", COURSE["mnist-train"].solution)
    page.get_by_label("Training digits").select_option(label="100 digits")
    button(page, "Train").click()
    expect(caption(page)).to_contain_text("overfitting")
    button(page, "Stop training").click()
    said = caption(page).inner_text()
    blank = page.locator(".bars").text_content()
    button(page, "A test digit").click()
    expect(page.locator(".bars")).not_to_have_text(blank)
    with page.expect_popup() as opened:
        button(page, "Open in the playground").click()
    expect(opened.value.get_by_role("img", name="A network of 784, 64, 10 units")).to_be_visible()
    example = opened.value.locator(".example")
    first = example.text_content()
    button(opened.value, "Next digit").click()
    expect(example).not_to_have_text(first)
    opened.value.close()
    until_stored(page, "training.npz", "digits.npz", "learning", "random")
    chances = page.locator(".bars").text_content()
    host.faults["/"] = "offline"
    page.reload()
    expect(caption(page)).to_have_text(said)
    button(page, "A test digit").click()
    expect(page.locator(".bars")).to_have_text(chances)
    button(page, "Reference").click()
    button(page, "Step").click()
    expect(caption(page)).to_contain_text("of the reference")
