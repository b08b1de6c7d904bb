"""The real GPT-2 in the page, run by the solutions. GPT2 names a folder with its two files."""

import os
import time
from pathlib import Path

from tools.bench.bench import Bench, Rows, probe
from tools.bench.host import Host

PROMPT = "In a small town by the sea, there lived an old man who had"  # 15 tokens
TWELVE_TOKENS = """async (figure) => {
    const start = performance.now();
    figure.querySelector(".play").click();
    while (!(figure.model.state.write?.ids?.length >= figure.model.state.write?.given + 12))
        await new Promise((resolve) => setTimeout(resolve, 10));
    return [(performance.now() - start) / 1000, figure.model.state.write.given];
}"""


def measure(bench: Bench) -> Rows:
    if "GPT2" not in os.environ:
        yield "GPT-2", "not measured: set GPT2 to a folder that holds its two files"
        return
    files = [Path(os.environ["GPT2"], name) for name in ("model.safetensors", "tokenizer.json")]
    page = bench.open(Host(bench.files).url + "#/gpt2")
    probe(page, "firstVerdict", bench.exercises["gpt2"].solution)
    page.wait_for_timeout(5000)
    start = time.perf_counter()
    page.locator("forward-lab-own input[type=file]").set_input_files(files)
    page.get_by_text("The prompt's tokens").wait_for()
    yield "GPT-2, opening its files", f"{time.perf_counter() - start:.1f} s"
    page.get_by_label("Prompt", exact=True).fill(PROMPT)
    seconds, given = page.locator("forward-lab-own").evaluate(TWELVE_TOKENS)
    yield f"GPT-2, 12 tokens after a prompt of {given}", f"{seconds:.1f} s"
    page.get_by_text("Where each token looks").wait_for()
    yield "GPT-2, memory of all page processes", f"{bench.megabytes('Pss'):.0f} MB"
    page.close()
