"""The main job, the sandbox and recovery, in both engines."""

import hashlib
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import backward
import forward
from course import LATE_BIAS, SOLUTION, two_layer
from driver import button, code_of, lab, run, set_code, type_code, until_stored


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def page(visit_once, shared_host):
    return visit_once(shared_host.site)


def test_a_learner_makes_a_mistake_is_told_and_mends_it(page):
    expect(page.locator("h1")).to_have_text("A two-layer network")
    type_code(page, LATE_BIAS)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".verdict")).to_have_text("Line 4 adds the bias b1 after ReLU")
    expect(page.locator(".faulty").first).to_contain_text("np")
    expect(page.locator(".first-wrong")).to_contain_text("should be 0")
    expect(page.locator(".number.unformed")).to_have_count(3)
    expect(page.locator(".line-note").nth(1)).to_have_attribute(
        "data-note", "(1, 3) = [2, 1.5, 0.2]"
    )
    page.get_by_label("Input x1 value").press("ArrowUp")
    expect(page.locator(".line-note").nth(1)).to_have_attribute(
        "data-note", "(1, 3) = [3, 0.5, 0.2]"
    )
    type_code(page, SOLUTION)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".verdict")).to_contain_text("tests pass")
    page.reload()
    assert code_of(page) == SOLUTION


def test_the_browser_runs_the_same_file_with_the_same_results(page):
    for module in (forward, backward):
        name = module.__name__
        finder = "next(f for f in sys.meta_path if type(f).__name__ == 'Finder')"
        digest = f"""import hashlib, site, sys
{finder}.find_spec("{name}")
print(hashlib.sha256(open(site.getsitepackages()[0] + "/{name}.py", "rb").read()).hexdigest())"""
        expected = hashlib.sha256(Path(module.__file__).read_bytes()).hexdigest()
        assert run(page, digest)["stdout"].strip() == expected
    rows = np.random.default_rng(0).normal(size=(20, 2))
    native = forward.mlp_forward(
        rows, [[1, -1, 0.5], [0.5, 1, -1]], [0, 0.5, 0.2], [[1], [2], [-1]], [0.1]
    )
    np.testing.assert_allclose(
        lab(page).evaluate("(lab, rows) => lab.forward(rows)", rows.tolist()), native, rtol=1e-12
    )


def test_code_reaches_neither_the_page_nor_the_network(page, shared_host):
    until_stored(page, "snapshot")
    page.reload()  # a start that records the snapshot hides `js` behind a proxy, which proves less
    code = f"""import js
print(js.self.origin, [hasattr(js, name) for name in ("document", "localStorage")])
def attempt(action):
    try: action()
    except Exception: print("refused")
def request():
    request = js.XMLHttpRequest.new()
    request.open("GET", "{shared_host.url}reached", False)
    request.send()
attempt(request)
attempt(lambda: js.indexedDB.open("x"))
attempt(lambda: js.WorkerGlobalScope.prototype.importScripts.call(js.self, "{shared_host.url}reached.js"))
"""
    result = run(page, code)
    assert result["stdout"] == "null [False, False]\n" + "refused\n" * 3, result["error"]
    assert not [path for path in shared_host.requests if "reached" in path]


SWALLOWS = "while True:\n    try:\n        while True: pass\n    except: pass"
CALLS_ITSELF = "class A:\n    def __call__(self): return self()\nA()()"


@pytest.mark.parametrize(
    ("code", "id", "line"),
    [
        (two_layer("while True: pass"), "time-limit", 4),
        ("import time\ntime.sleep(100)", "time-limit", 2),
        (SWALLOWS, "time-limit", None),
        ("while True: print('flood' * 20)", "print-flood", 1),
        ("input()", "no-input", 1),
        ("import os\nos._exit(1)", "exit-called", 2),
        ("import posix\nposix._exit(1)", "python-crashed", None),
        (CALLS_ITSELF, "runaway-recursion", 2),
        (
            "import numpy as np\nkept = []\nwhile True: kept.append(np.empty(10**7))",
            "out-of-memory",
            3,
        ),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_runaway_ends_clearly_and_the_next_run_passes(page, code, id, line):
    result = run(page, code)
    assert (result["diagnosis"]["id"], result["error"]["line"]) == (id, line), result["error"]
    assert run(page, SOLUTION)["passed"]


ENDLESS = [
    "def f(x): return f(x)",
    "def f(x): return sum(f(y) for y in [x])",
    "def f(x): return sorted([x], key=f)",
    "def f(x): return np.vectorize(f)(x)",
    "class A:\n    def __add__(self, x): return self + x\nf = A().__add__",
    "class A:\n    def __add__(self, x): return np.sum([self, self])\nf = A().__add__",
    "class A:\n    def __getattr__(self, name): return self.other\nf = lambda x: A().x",
]
DEEP = """class Node:
    def __init__(self, before):
        self.before = {before}
def deep(x, n, chain=None):
    return deep(x, n - 1, Node(chain)) if n else x
chain = None
for _ in range(50_000):
    chain = Node(chain)
del chain
"""


def test_deep_recursion_works_and_every_endless_kind_is_stopped(page):
    for code in ENDLESS:
        result = run(page, f"import numpy as np\n{code}\nf(1)")
        assert result["error"]["type"] == "RecursionError", code
        assert result["diagnosis"]["id"] == "runaway-recursion"
    code = two_layer("return deep(np.maximum(X @ W1 + b1, 0), 5000) @ W2 + b2", before=DEEP)
    assert run(page, code)["passed"]
    expect(page.get_by_text("Your code agrees")).to_be_visible()  # so it was traced too


def test_stop_ends_a_run_and_the_next_one_passes(page):
    set_code(page, SWALLOWS)
    page.locator(".primary", has_text="Run").click()
    button(page, "Stop").click()
    expect(page.locator(".verdict")).to_have_text("You stopped the run")
    assert run(page, SOLUTION)["passed"]


def test_stop_needs_no_new_python_for_an_ordinary_loop(page):
    stop = "lab => { setTimeout(() => lab.stop(), 300); return lab.run(); }"
    # On a busy machine Python may be too late to heed it, and is rightly replaced.
    for _ in range(5):
        run(page, "open('/tmp/mark', 'w')")
        set_code(page, "while True: pass")
        assert lab(page).evaluate(stop)["error"]["type"] == "Stopped"
        if run(page, "open('/tmp/mark')\n" + SOLUTION)["passed"]:
            return
    pytest.fail("Stop replaced Python every time.")


def test_a_run_does_not_wait_behind_a_figure(page):
    # Right on its first run, and endless when the figure runs it again.
    once = "import os\nif os.path.exists('/tmp/ran'):\n    while True: pass\n"
    assert run(page, once + "open('/tmp/ran', 'w')\n" + SOLUTION)["passed"]
    set_code(page, SOLUTION)
    order = lab(page).evaluate(
        """async (lab) => {
            const { model } = lab.shadowRoot.querySelector("forward-lab-network");
            const order = [];
            model.addEventListener("change", () => model.waiting || order.push("figure"));
            await lab.run();
            return [...order, "verdict"];
        }"""
    )
    assert order == ["verdict"]


def test_a_start_from_the_snapshot_has_every_module_and_fresh_random_numbers(page):
    until_stored(page, "snapshot")
    code = "import random, sys\nprint(bool(__import__('gc').get_freeze_count()), random.random())\n"
    seen = []
    for _ in range(2):
        page.reload()
        seen.append(run(page, code)["stdout"].split())
    assert [each[0] for each in seen] == ["True", "True"]  # only a snapshot is frozen
    assert seen[0] != seen[1]
    uses = "assert np.random.default_rng(0).integers(9) == 7 and np.linalg.det(np.eye(2)) == 1"
    assert run(page, SOLUTION + uses)["diagnosis"] is None
