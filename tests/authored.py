"""Exercises and a package, as an author would write them."""

import json
import re
import zipfile

from forward_lab.authoring.exercise import load_course, load_exercise
from forward_lab.authoring.publish import exercise_files
from forward_lab.cli import main
from tools.downloads import ROOT

CROSS_ENTROPY = {
    "exercise.toml": 'title = "Cross-entropy"\n',
    "lesson.md": "Write `loss`.\n",
    "starter.py": "def loss(p, labels):\n    pass\n",
    "solution.py": """import numpy as np
def loss(p, labels):
    chosen = p[np.arange(len(p)), labels]
    return(np.mean(-np.log(chosen)))
""",
    "cases.py": """import numpy as np
from forward_lab.tutor import Case, Mistake
TESTS = [
    Case("Two examples", {"p": [[0.9, 0.1], [0.3, 0.7]], "labels": [0, 0]}),
    Case("Three classes", {"p": [[0.2, 0.5, 0.3]], "labels": [2]}),
]
def total(p, labels):
    return -np.log(p[range(len(p)), labels]).sum()
MISTAKES = [Mistake("sum-not-mean", "adds the losses up", "Take their mean.", total)]
""",
}


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def _exercise(signature, body, *cases):
    return {
        "exercise.toml": 'title = "With a figure"\n',
        "lesson.md": "Write it.\n",
        "starter.py": f"def {signature}:\n    pass\n",
        "solution.py": f"import numpy as np\ndef {signature}:\n    {body}\n",
        "cases.py": "from forward_lab.tutor import Case\n"
        f"TESTS = [Case(f'Case {{n}}', args) for n, args in enumerate({cases})]\n",
    }


def figure_course(root):
    """The examples of docs/figures.md, in whole exercises."""
    chances = "weights = counts ** (1 / temperature)\n    return weights / weights.sum()"
    line = "off = w[0] * x + w[1] - y\n    return 2 * np.array([np.mean(off * x), np.mean(off)])"
    counts = {"counts": [1.0, 2.0, 5.0], "temperature": 0.5}
    points = {"x": [0.5, 2.0, -3.0], "y": [1.0, 0.25, 4.0], "w": [0.3, -2.0]}
    write_files(root / "chances", _exercise("chances(counts, temperature)", chances, counts))
    write_files(root / "line", _exercise("gradient(x, y, w)", line, points))
    text = (ROOT / "docs/figures.md").read_text("utf-8")
    return write_files(root, dict(re.findall(r"```python\n# (\S+)\n(.*?)```", text, re.S)))


EVERY_VIEW = """import numpy as np
from forward_lab.tutor.views import *
CONTROLS = {"file": File("Open a text…", ".txt", 1), "kind": Choice("Kind", ["one", "two"])}
def draw(file, kind):
    text = file.read_text("utf-8") if file else "to <b>e"
    grid = np.arange(18).reshape(2, 3, 3) - 4
    return [
        tokens(text, np.linspace(0, 1, len(text)), title="Pieces", wrong=[1]),
        [heat_map(grid, "abc", "x z", title="Maps", wrong=grid == 0), bars("ab", [1, -2])],
        table(["name", "value"], [["a", 0.5], ["b", 2.0]], wrong=[(1, 1)]),
        graph([Node("a", ["1"]), Node("b"), Node("a * b", wrong=True)], [(0, 2), (1, 2)]),
        f"Kind `{kind}`.",
    ]
"""


def write_exercise(folder, files):
    return load_exercise(write_files(folder, files))


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


def new_course(folder):
    assert main(["new", "--course", str(folder)]) == 0
    return folder


def published(root, id, teacher=False):
    """As on the site, but with its data where this computer has it."""
    [exercise] = (each for each in load_course(root, teacher) if each.id == id)
    data = json.loads(exercise_files(exercise)[f"exercises/{id}.json"])
    data["program"]["config"]["data_dir"] = exercise.program()["config"]["data_dir"]
    return data


def refusal(root, capsys):
    """What `check` says is wrong."""
    assert main(["check", str(root)]) == 1
    return capsys.readouterr().err


def write_wheel(folder, package="halves", requires=()):
    """A pure-Python package."""
    folder.mkdir(parents=True, exist_ok=True)
    name, info = f"{package}-1.0-py3-none-any.whl", f"{package}-1.0.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n"
    with zipfile.ZipFile(folder / name, "w") as wheel:
        wheel.writestr(f"{package}.py", "def half(x):\n    return x / 2\n")
        wheel.writestr(
            f"{info}/METADATA", metadata + "".join(f"Requires-Dist: {r}\n" for r in requires)
        )
        wheel.writestr(
            f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        )
        wheel.writestr(f"{info}/RECORD", "")
    return name
