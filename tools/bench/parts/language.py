"""Part four: grading, the small model's writing, and training on names as it is set."""

from statistics import median

from playwright.sync_api import Page

from tools.bench.bench import Bench, Rows, go_to, probe
from tools.bench.host import Host

SEEDS = range(1, 6)
TIME_TO_GOALS = """async (figure) => {
    const [start, before, times] = [performance.now(), figure.trainer.run, {}];
    figure.querySelector(".play").click();
    const loss = () => figure.trainer.run.curves["held-out loss"].at(-1);
    do {
        await new Promise((resolve) => setTimeout(resolve, 50));
        for (const goal of figure.trainer.run === before ? [] : [2.25, 2.15])
            if (loss() <= goal) times[goal] ??= ((performance.now() - start) / 1000).toFixed(0);
    } while (figure.trainer.playing);
    const end = loss().toFixed(3);
    const seconds = ((performance.now() - start) / 1000).toFixed(0);
    return `2.25 in ${times[2.25]} s, 2.15 in ${times[2.15]} s, ${end} in ${seconds} s`;
}"""
WRITING = """async ({ model }, line) => {
    const start = performance.now();
    await model.set({ line });
    while (model.view.unfinished) await new Promise((resolve) => setTimeout(resolve, 5));
    const text = model.view.views[0].views[0].parts.at(-1)[1];
    return (1000 * text.length) / (performance.now() - start);
}"""
GRADING = """async (lab, code) => {
    lab.code = code;
    const start = performance.now();
    if (!(await lab.run()).passed) throw new Error("The solution does not pass.");
    return performance.now() - start;
}"""


def settle(page: Page) -> None:
    page.wait_for_function(
        """() => [...document.querySelectorAll(".figure")].every(
            ({ model }) => !model.waiting && !model.view.unfinished)"""
    )


def measure(bench: Bench) -> Rows:
    page = bench.open(Host(bench.files).url)
    probe(page, "firstVerdict", bench.solution)
    ids, medians = list(bench.exercises), {}
    for exercise in (bench.exercises[id] for id in ids[ids.index("autograd") :]):
        go_to(page, exercise)
        times = []
        for turn in range(5):
            settle(page)
            code = f"{exercise.solution}# {turn}\n"
            times.append(page.locator("forward-lab").evaluate(GRADING, code))
        medians[exercise.id] = round(median(times))
    yield "Grading each solution, median in ms", str(medians)
    go_to(page, bench.exercises["gpt"])
    settle(page)
    lines = (f"{word} is the night, my good lord" for word in ("Sweet", "Long", "Dark"))
    speeds = [page.locator("forward-lab-own").evaluate(WRITING, line) for line in lines]
    yield "The small model", f"{median(speeds):.0f} letters a second"
    go_to(page, bench.exercises["gpt-train"])
    for seed in SEEDS[: 1 if bench.rounds == 1 else None]:
        page.get_by_label("Seed").fill(str(seed))
        settle(page)
        page.locator(".play[aria-disabled=false]").wait_for()
        reached = page.locator("forward-lab-own-training").evaluate(TIME_TO_GOALS)
        yield f"Held-out loss on names, seed {seed}", reached
    page.close()
