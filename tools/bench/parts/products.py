"""Matrix products in a learner's code, beside the same code in stock Pyodide, in turns."""

import json

from tools.bench.baseline import baseline_files
from tools.bench.bench import Bench, Rows, probe
from tools.bench.host import Host

# The shapes of the two operands, and the product.
PRODUCTS = [
    ((20, 768), (768, 3072), "A @ B"),
    ((20, 768), (768, 3072), "np.dot(A, B)"),
    ((100, 100), (100, 100), "A @ B"),
    ((101, 103), (103, 107), "A @ B"),
    ((255, 257), (257, 129), "A.dot(B)"),
    ((512, 512), (512, 512), "A @ B"),
    ((200, 300), (250, 300), "A @ B.T"),
    ((300, 200), (300, 250), "A.T @ B"),
    ((300, 200), (250, 300), "A.T @ B.T"),
    ((20, 768), (8000, 768), "A @ B.T"),
    ((400, 400), (400, 400), "A[::2, ::2] @ B[::2, ::2]"),
    ((16, 4, 16, 8), (16, 4, 16, 8), "A @ B.swapaxes(-1, -2)"),
    ((16, 16, 32), (32, 128), "A @ B"),
    ((768,), (768, 3072), "A @ B"),
    ((3072, 768), (768,), "A @ B"),
    ((5000,), (5000,), "A @ B"),
    ((200, 1), (1, 200), "A @ B"),
    ((1000, 2), (2, 8), "A @ B"),
    ((10, 8), (8, 8), "A @ B"),
    ((2, 3), (3, 2), "A @ B"),
    ((2, 3), (3, 2), "np.dot(A, B)"),
]
TIMING = """import numpy as np, timeit
A, B = (np.sin(np.arange(np.prod(s))).reshape(s).astype("{dtype}") for s in {shapes})
timer, turns = timeit.Timer("{product}", globals=globals()), 1
while timer.timeit(turns) < 0.015:
    turns *= 2
best = min(timer.repeat(5, turns)) / turns
"""
STOCK = """code => new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.postMessage(code + "best");
})"""
OURS = """async (code) => {
    const lab = document.querySelector("forward-lab");
    lab.code = code + "print(best)";
    return (await lab.run()).stdout;
}"""


def measure(bench: Bench) -> Rows:
    with Host(bench.files) as host, Host(baseline_files()) as stock_host:
        ours, stock = bench.open(host.url), bench.open(stock_host.url)
        probe(ours, "firstVerdict", bench.solution)
        stock.evaluate("answered")
        ours.wait_for_timeout(8000)  # for the snapshot to be stored
        for *shapes, product in PRODUCTS:
            ratios = []
            for dtype in ("float32", "float64"):
                code = TIMING.format(dtype=dtype, shapes=shapes, product=product)
                turns = [
                    (stock.evaluate(STOCK, code), json.loads(ours.evaluate(OURS, code)))
                    for _ in range(2)
                ]
                theirs, own = map(min, zip(*turns, strict=True))
                ratios.append(f"{dtype} {theirs / own:.2f}×")
            yield f"`{product}`, {shapes[0]} and {shapes[1]}", ", ".join(ratios)
        ours.close()
        stock.close()
