"""The figure and the table of an exercise that declares nothing."""

from pathlib import Path

from playwright.sync_api import expect

from driver import Host, run
from forward_lab.authoring.exercise import load_exercise
from forward_lab.authoring.site import site_files

ATTENTION = load_exercise(Path(__file__).parents[1] / "core" / "fields" / "causal-attention")


def test_the_first_difference_is_marked_and_tied_to_its_line(visit):
    with Host(site_files([ATTENTION])) as host:
        page = visit(f"{host.site}#/causal-attention")
        figure = page.locator("forward-lab-stages")
        expect(figure.get_by_role("listitem").first).to_contain_text("scores")
        found = run(page, ATTENTION.solution.replace("weights.sum(", "weights.mean("))["diagnosis"]
        assert (found["id"], found["line"]) == ("mean-for-sum", 9)
        expect(figure.locator(".caption")).to_have_text(
            "Your values first differ at weights, on line 9."
        )
        expect(figure.locator(".first .remark")).to_contain_text("line 9")
        expect(page.locator("table.differences .differs").first).to_be_visible()
        run(page, ATTENTION.solution)
        expect(figure.locator(".caption")).to_contain_text("agrees")
