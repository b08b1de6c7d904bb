"""Training on the playground's page, in its embed, and from a page's script."""

import html
import json
import re
import runpy

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from driver import button, lab, until_saved
from playground import LEAKY, LEAKY_SLOPE, Lab, flowers, network_json
from playground_page import copied, exported, open_file, open_preset, run_file, shared_link


@pytest.fixture(scope="module")
def page(visit_once, shared_host):
    return visit_once(shared_host.site + "playground.html")


def epoch(page):
    return page.locator(".epoch b")


def score(page, name):
    return page.locator(".scores > div", has_text=re.compile(name))


def choose(page, label, option):
    page.get_by_label(label, exact=True).select_option(label=option)


def step(page, to):
    button(page, "Step").click()
    expect(epoch(page)).to_have_text(str(to))


def test_one_click_learns_the_spiral_and_the_run_is_kept(page):
    button(page, "Train").click()
    expect(score(page, "Test")).to_contain_text(re.compile(r"(9[5-9](\.\d)?|100)% right"))
    button(page, "Pause").click()
    shown = epoch(page).inner_text(), score(page, "Test").inner_text()
    page.reload()
    expect(epoch(page)).to_have_text(shown[0])
    expect(score(page, "Test")).to_have_text(shown[1], use_inner_text=True)
    choose(page, "Optimiser", "Momentum")
    button(page, "Restart").click()
    expect(epoch(page)).to_have_text("0")
    expect(score(page, "Last run")).to_be_visible()


def test_a_run_that_diverges_says_why_and_is_undone(page):
    open_preset(page, "A rate too high")
    expect(score(page, "Test")).not_to_contain_text("right")
    before = score(page, "Test").inner_text()
    button(page, "Train").click()
    expect(page.get_by_role("alert")).to_contain_text("learning rate of 1,")
    button(page, "Undo this run").click()
    expect(epoch(page)).to_have_text("0")
    expect(score(page, "Test")).to_have_text(before, use_inner_text=True)


def test_one_step_in_slow_motion_goes_forwards_and_back_and_moves_the_weights(page):
    open_preset(page, "Solving the spiral")
    expect(score(page, "Test")).to_contain_text("right")
    button(page, "Slow motion").click()
    expect(page.get_by_text(re.compile("Step [2-9] of"))).to_be_visible()
    while button(page, "Next step").get_attribute("aria-disabled") == "false":
        button(page, "Next step").click()
    expect(page.get_by_text("numbers like 0.5 are gradients")).to_be_visible()
    expect(page.locator("forward-lab-gradients svg.network")).to_be_in_viewport(ratio=1)
    button(page, "Move the weights").click()
    expect(page.get_by_text("moved furthest")).to_be_visible()
    expect(button(page, "Restart")).to_have_attribute("aria-disabled", "false")
    button(page, "Close").click()
    expect(page.locator(".wiring")).to_be_visible()


def test_painted_points_and_a_table_are_learnt(page, tmp_path):
    open_preset(page, "Solving the spiral")
    choose(page, "Data", "Paint your own")
    for brush, x in (("Blue", 40), ("Orange", 140), ("Green", 240)):
        button(page, brush).click()
        page.locator(".plane.large").click(position={"x": x, "y": 100})
    expect(page.get_by_label("Output activation").locator(":checked")).to_have_text("softmax")
    button(page, "Train").click()
    expect(score(page, "Training")).to_contain_text("100% right")

    open_file(
        page,
        "bad.csv",
        flowers().replace("petal,mass,ph,kind\n", "petal,mass,ph,kind\n1,,2,iris\n").encode(),
    )
    expect(page.get_by_role("alert")).to_contain_text("Row 2, column mass")
    open_file(page, "flowers.csv", flowers().encode("utf-16"))
    expect(page.get_by_role("alert")).to_contain_text("90 rows")
    button(page, "Open").click()
    expect(page.locator(".confusion")).to_contain_text("wild thyme")
    button(page, "Train").click()
    expect(score(page, "Test")).to_contain_text("100% right")
    other = Lab()
    other.open(exported(page, ".npz"))
    assert other.outputs([[0, 1.05e5, -3]]).argmax() == 0
    (tmp_path / "network.py").write_bytes(exported(page, "NumPy script"))
    script, rows = runpy.run_path(str(tmp_path / "network.py")), [[0, 1.05e5, -3], [1, 1e5, -3]]
    assert_allclose(script["predict"](rows), other.outputs(rows), rtol=1e-12)
    assert_allclose(script["predict"](rows, script["train"]()), other.outputs(rows), atol=1e-4)
    expect(page.locator(".wiring")).to_contain_text("wild thyme")
    until_saved(page)
    page.reload()
    expect(page.locator(".confusion")).to_contain_text("wild thyme")


def test_a_large_network_from_a_file_is_trained_further_and_kept(page):
    open_file(page, "flowers.csv", flowers().encode())
    button(page, "Open").click()
    open_file(page, "large.json", network_json([3, 2000, 3], ["tanh", "softmax"]))
    expect(page.locator(".stepper").first).to_contain_text("2000")
    choose(page, "Optimiser", "Adam")
    step(page, 1)
    until_saved(page)
    page.reload()
    step(page, 2)
    after_a_reload = exported(page, "JSON")
    button(page, "Restart").click()
    step(page, 1)
    step(page, 2)
    assert exported(page, "JSON") == after_a_reload


def test_a_link_and_an_embed_go_on_with_the_same_run(page, shared_host):
    open_preset(page, "A small network")
    button(page, "More settings").click()
    page.get_by_label("x₁x₂").check()
    page.get_by_role("slider", name="Noise").fill("0.2")
    choose(page, "L2", "0.01")
    link = shared_link(page)
    page.get_by_text("Export", exact=True).click()
    button(page, "Embed snippet").click()
    snippet = copied(page, "HTML")
    step(page, 1)
    other = page.context.new_page()
    for address in (link, shared_host.page(snippet)):
        other.goto(address)
        step(other, 1)
        expect(other.locator(".scores")).to_have_text(page.locator(".scores").text_content())
    other.close()


def test_a_wrong_slope_is_said_on_its_line_and_stops_training(page):
    open_preset(page, "Overfitting")
    run_file(page, LEAKY)
    expect(page.get_by_role("log")).to_contain_text("has the slope 0.1, but backward.py uses 0")
    button(page, "Step").click()
    expect(page.get_by_role("alert")).to_contain_text("Not training")
    page.get_by_role("log").get_by_role("button", name="backward.py").click()
    expect(page.locator("[label='backward.py'] .error-line")).to_contain_text("np.where(z > 0")
    run_file(page, LEAKY_SLOPE, "backward.py")
    expect(page.get_by_role("log")).to_contain_text("Every slope agrees")
    step(page, 1)


def test_a_script_trains_the_element_and_can_stop_it(page, shared_host):
    network, random = network_json([3, 5, 3], ["relu", "softmax"]), np.random.default_rng(0)
    X, Y = random.normal(size=(23, 3)), np.eye(3)[np.arange(23) % 3]
    native = Lab()  # which is tested against scikit-learn
    native.open(network)
    native.give(X, Y, rate=0.1, batch=5)
    native.train(40)
    element = f'<forward-lab network="{html.escape(network.decode())}"></forward-lab>'
    host = page.context.new_page()
    host.goto(
        shared_host.page(
            f'<script type="module" src="{shared_host.site}embed.js"></script>{element}'
        )
    )
    options = {"rows": X.tolist(), "targets": Y.tolist(), "learningRate": 0.1, "batchSize": 5}
    script = """async (lab, options) => {
        await customElements.whenDefined("forward-lab");
        const refusal = await lab.train({ ...options, targets: [[1, 0, 0]] }).catch((error) => error.message);
        const wild = { ...options, epochs: 500, learningRate: 1e6 };
        const divergence = await lab.train(wild).catch((error) => error.message);
        const parts = await Promise.all([15, 25].map((epochs) => lab.train({ ...options, epochs })));
        const outputs = await lab.forward(options.rows);
        window.endless = lab.train({ ...options, epochs: 1e9 });
        return { refusal, divergence, losses: parts.flat(), outputs };
    }"""
    found = lab(host).evaluate(script, options)
    assert "23 rows, but 1" in found["refusal"]
    assert "diverged" in found["divergence"]
    assert_allclose(found["losses"], native.losses, rtol=0, atol=1e-10)
    assert_allclose(found["outputs"], native.outputs(X), rtol=0, atol=1e-10)
    expect(
        host.locator(".history text").filter(has_text=re.compile(r"^\d{3,}$")).first
    ).to_be_visible()
    losses = lab(host).evaluate("lab => { lab.stop(); return endless; }")
    assert losses[-1] < found["losses"][-1]
    twice = (
        "async (lab, rows) => JSON.stringify([await lab.forward(rows), await lab.forward(rows)])"
    )
    first, second = json.loads(lab(host).evaluate(twice, options["rows"]))
    assert first == second
    host.close()


def test_what_a_reader_trains_in_an_element_is_kept_beside_the_original(page, shared_host):
    network = html.escape(network_json([2, 3, 1], ["tanh", "sigmoid"]).decode())
    element = f"""<forward-lab network="{network}" training='{{"data": {{"source": "xor"}}}}'>"""
    script = f'<script type="module" src="{shared_host.site}embed.js"></script>'
    host = page.context.new_page()
    host.goto(shared_host.page(f"{script}{element}</forward-lab>"))
    expect(epoch(host)).to_have_text("0")
    expect(button(host, "History")).to_have_count(0)
    step(host, 1)
    step(host, 2)
    until_saved(host)
    host.reload()
    expect(epoch(host)).to_have_text("2")
    button(host, "Show the original").click()
    expect(epoch(host)).to_have_text("0")
    button(host, "History").click()
    host.get_by_label("Epoch 2").check()
    button(host, "Restore").click()
    expect(epoch(host)).to_have_text("2")
    host.goto(shared_host.page(f"{script}{element}</forward-lab>", "other.html"))
    expect(epoch(host)).to_have_text("0")
    host.close()
