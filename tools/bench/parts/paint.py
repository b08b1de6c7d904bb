"""From navigation to the lesson and its diagram on screen."""

from tools.bench.bench import Bench, Rows, probe
from tools.bench.host import Host


def measure(bench: Bench) -> Rows:
    for name, compresses in (("gzip host", True), ("host that compresses nothing", False)):
        page = bench.open(Host(bench.files, True, compresses).url + "?paint")
        seen = probe(page, "firstPaint")
        lesson, whole = (
            f"{seen[step]['bytes'] / 1000:.1f} kB, {seen[step]['at']:.0f} ms"
            for step in ("lesson", "whole")
        )
        yield f"Lesson and diagram on screen, {name}", lesson
        yield f"The workbench too, {name}", f"{whole}; layout shift {seen['shift']:.4f}"
        page.close()
