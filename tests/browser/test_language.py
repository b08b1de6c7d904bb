"""Part four in the page: writing as it goes, training on a text of one's own, and GPT-2's files."""

import numpy as np
import pytest
from playwright.sync_api import expect

import tiny_gpt2
from course import SOLUTIONS
from driver import button, go_to, run, until_saved

POEM = "Καλημέρα, café 你好 🙂\n" * 60


@pytest.fixture(scope="module")
def page(visit_once, shared_host):
    return visit_once(shared_host.site + "#/sampling")


def caption(page):
    return page.locator(".figure .caption")


def test_the_small_model_writes_on_by_itself_after_a_change(page):
    page.get_by_label("Prompt", exact=True).fill("Good night, é")
    expect(caption(page)).to_contain_text("never seen é")
    expect(page.locator(".passage")).to_have_attribute("aria-busy", "false")
    assert len(page.locator(".passage").text_content().removeprefix("Good night, ")) >= 90


def test_a_model_and_its_pasted_text_outlast_a_reload(page):
    go_to(page, "attention")
    run(page, SOLUTIONS["attention"].replace("np.exp(", "np.vectorize(np.exp)("))
    go_to(page, "gpt-train")
    run(page, SOLUTIONS["gpt-train"])
    expect(caption(page)).to_contain_text("stands in for attention. Line 9 of yours")
    button(page, "Your own").click()
    page.get_by_label("Or paste a text here").fill("Too short.")
    expect(caption(page)).to_contain_text("too short to learn from")
    page.get_by_label("Or paste a text here").fill(POEM)
    expect(caption(page)).to_contain_text("1,200 letters")
    button(page, "Step").click()
    expect(caption(page)).to_contain_text("Step 1 of")
    until_saved(page)
    page.reload()
    expect(caption(page)).to_contain_text("Your own code is running")
    expect(page.get_by_label("Or paste a text here")).to_have_value(POEM)
    button(page, "Step").click()
    expect(caption(page)).to_contain_text("Step 2 of")
    with page.expect_download() as download:
        button(page, "Download the model").click()
    with np.load(download.value.path()) as file:
        assert set(map(chr, file["letters"])) == set(POEM)


def test_gpt2_opens_from_a_large_file_and_writes_until_it_is_stopped(page, tmp_path, shared_host):
    go_to(page, "gpt2")
    run(page, SOLUTIONS["gpt2"])
    weights = tiny_gpt2.safetensors(tiny_gpt2.arrays(context=40_000))  # so it is read on demand
    (tmp_path / "tokenizer.json").write_bytes(tiny_gpt2.tokenizer())
    (tmp_path / "cut.safetensors").write_bytes(weights[:-1])
    (tmp_path / "model.safetensors").write_bytes(weights)
    files = page.locator(".figure input[type=file]")
    files.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"PNG"})
    expect(page.get_by_text("not one of the two files")).to_be_visible()
    files.set_input_files([tmp_path / "tokenizer.json", tmp_path / "cut.safetensors"])
    expect(page.get_by_text("cut short")).to_be_visible()
    files.set_input_files(tmp_path / "model.safetensors")
    page.get_by_label("Prompt", exact=True).fill("the café")
    page.get_by_label("Top k").fill("1")
    button(page, "Write").click()
    expect(page.locator(".bar-list li").first).to_contain_text("1")
    expect(page.get_by_text("Where each token looks")).to_be_visible()
    expect(page.locator(".passage .given")).to_have_text("the café")
    page.locator(".figure .play").evaluate(
        "async (play) => { play.click(); await play.closest('.figure').updateComplete; play.click(); }"
    )
    expect(page.locator(".passage")).to_have_count(0)
    expect(button(page, "Write")).to_be_visible()
    shared = page.locator("forward-lab-own").evaluate("({ model }) => model.shareable")
    assert shared == {"prompt": "the café", "top_k": 1}
