"""From navigation to the lesson and its diagram on screen."""

from tools.bench.bench import Bench, Rows, probe
from tools.bench.host import Host


def measure(bench: Bench) -> Rows:
    for name, compresses in (("gzip host", True), ("host that compresses nothing", False)):
        page = bench.open(Host(bench.files, True, compresses).url)
        seen = probe(page, "firstPaint")
        drawn = f"{seen['bytes'] / 1000:.1f} kB, {seen['drawnAt']:.0f} ms"
        yield f"Lesson and diagram on screen, {name}", f"{drawn}; layout shift {seen['shift']:.4f}"
        page.close()
