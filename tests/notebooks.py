"""Source notebooks, as teachers write them for nbgrader and for Otter."""

import base64
import json

from forward_lab.cli import main

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="


def cell(kind, source, shown=None, **more):
    made = {"cell_type": kind, "source": source.splitlines(True), "metadata": {}} | more
    if shown is not None:
        made |= {"execution_count": 1, "outputs": [{"data": {"text/plain": [shown]}}] * bool(shown)}
    return made


def graded(kind, source, id, points=0, **flags):
    return cell(kind, source, metadata={"nbgrader": {"grade_id": id, "points": points} | flags})


def answer(source, id):
    return graded("code", source, id, solution=True)


def asserts(source, id, points):
    return graded("code", source, id, points, grade=True)


def write_notebook(path, cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}), "utf-8")
    return path


SPREAD = "def spread(x):\n    mean = x.sum() / len(x)\n    return np.sqrt(((x - mean) ** 2).sum() / len(x))"
NO_ROOT = SPREAD.replace("np.sqrt(", "(")
SCORES = "scores = (heights - heights.mean()) / spread(heights)"
MODEL = "It has the units of the data."
NBGRADER = [
    cell(
        "markdown",
        "# Spread\n<div class='alert'>\n    <b>Find</b> $ \\sigma $.\n</div>\n\n![A dot](attachment:dot.png)",
        attachments={"dot.png": {"image/png": PIXEL}},
    ),
    cell(
        "code",
        "%matplotlib inline\nimport pandas, numpy as np\nimport matplotlib.pyplot as plt\n"
        "from helpers import close\nheights = np.loadtxt('heights.csv')\nheights",
    ),
    answer(
        SPREAD.replace(":\n", ":\n    ###BEGIN SOLUTION\n", 1) + "\n    ### END SOLUTION", "spread"
    ),
    asserts(
        "from nose.tools import assert_almost_equal\nfor x, wanted in [([1.0, 5.0], 2), ([0.0, 3.0, 3.0, 6.0, 3.0, 3.0], 3 ** 0.5)]:\n"
        "    assert_almost_equal(spread(np.array(x)), wanted)",
        "small",
        1,
    ),
    asserts(
        "assert spread(np.ones(3)) == 0\n### BEGIN HIDDEN TESTS\n"
        "np.testing.assert_allclose(spread(np.loadtxt('secret.csv')), 7.75)\n### END HIDDEN TESTS",
        "cell-0a1b",
        2,
    ),
    cell("markdown", "## Scores\nStandardise the heights."),
    answer(f"# BEGIN SOLUTION\n{SCORES}\n# END SOLUTION", "scores"),
    asserts(
        "assert close(scores.std(), 1)\n0.5 + 0.5 * (abs(scores.mean()) < 1e-9).item()", "unit", 1
    ),
    cell("markdown", "## Why\nWhy take the root?"),
    graded(
        "markdown",
        f"{MODEL}\n=== BEGIN MARK SCHEME ===\nTwo for units.\n=== END MARK SCHEME ===",
        "why",
        2,
        grade=True,
        solution=True,
    ),
    cell("markdown", "## Draw\nPlot them."),
    graded(
        "code",
        "### BEGIN SOLUTION\nplt.plot(heights)\n### END SOLUTION",
        "draw",
        1,
        grade=True,
        solution=True,
    ),
    answer("### BEGIN SOLUTION\ntable = pandas.DataFrame(heights)\n### END SOLUTION", "table"),
    asserts("assert len(table) == 4", "rows", 1),
]
OTTER = [
    cell("raw", "# ASSIGNMENT CONFIG\nname: two"),
    cell("code", "import otter\ngrader = otter.Notebook()\nimport numpy as np"),
    cell("markdown", "## Ignore ##\nA note to myself."),
    cell("raw", "# BEGIN QUESTION\nname: q1\npoints: 4"),
    cell("markdown", "Write a `Stack`."),
    cell("raw", "# BEGIN SOLUTION"),
    cell(
        "code",
        "class Stack:\n    def __init__(self):\n        self.items = [] # SOLUTION\n"
        "    def push(self, item):\n        self.items.append(item) # SOLUTION",
    ),
    cell("raw", "# END SOLUTION"),
    cell("raw", "# BEGIN TESTS"),
    cell("code", "s = Stack()\nnp.all(np.array(s.items) == [])", "True"),
    cell(
        "code",
        '""" # BEGIN TEST CONFIG\npoints: 1\nfailure_message: Keep the order.\n""" # END TEST CONFIG\n'
        "s = Stack()\nfor n in (1, 2):\n    s.push(n)\n\ns.items",
        "[1, 2]",
    ),
    cell(
        "code",
        "# HIDDEN\ndef test_apart(Stack):\n    Stack().push(8128)\n    assert not Stack().items\n\ntest_apart(Stack)",
        "",
    ),
    cell("raw", "# END TESTS"),
    cell("raw", "# END QUESTION"),
]


def imported_course(root):
    beside = write_notebook(root / "source/Week 1.ipynb", NBGRADER).parent
    files = {
        "heights.csv": "1.5\n1.7\n1.6\n1.9\n",
        "secret.csv": "0\n15.5\n",
        "helpers.py": "def close(a, b):\n    return abs(a - b) < 1e-9\n",
        "marks.csv": "nothing names this",
    }
    for name, text in files.items():
        (beside / name).write_text(text)
    (beside / "unused.png").write_bytes(base64.b64decode(PIXEL))
    notebooks = [beside / "Week 1.ipynb", write_notebook(beside / "two.ipynb", OTTER)]
    assert main(["import", *map(str, notebooks), "--out", str(root / "course")]) == 0
    return root / "course"
