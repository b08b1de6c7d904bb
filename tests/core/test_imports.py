"""Imports go one way, as docs/architecture.md describes."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
IN_THE_BROWSER = "tutor|training|figures|playground|classroom|assistance|spreadsheet|weight_files"
TUTOR = ("running", "grading", "tracing", "diagnosis", "run")  # each may use those before it


@pytest.mark.parametrize(
    ("files", "forbidden"),
    [
        ("py/*.py", r"forward_lab"),
        ("py/forward.py", r"^(from|import) backward"),
        ("py/forward_lab/tutor/**/*.py", r"^from forward_lab(?!\.tutor)"),
        *(
            (f"py/forward_lab/tutor/{folder}/**/*.py", rf"\.tutor\.({'|'.join(TUTOR[at + 1 :])})\b")
            for at, folder in enumerate(TUTOR[:-1])
        ),
        ("py/forward_lab/tutor/[vw]*.py", r"forward_lab(?!\.tutor\.words)"),
        (
            "py/forward_lab/figures/**/*.py",
            r"^from forward_lab(?!\.(tutor|training|figures|weight_files))",
        ),
        ("py/forward_lab/training/*.py", r"^from forward_lab(?!\.(tutor|training))"),
        *(
            (f"py/forward_lab/{folder}/**/*.py", rf"^from forward_lab(?!\.({IN_THE_BROWSER}))")
            for folder in ("playground", "classroom", "assistance")
        ),
        ("py/forward_lab/**/*.py", r"^(from|import) (tools|pyodide|js)\b"),
        ("web/runtime/*.js", r'^import .*"\.\./(?!(site|words)\.js)'),
        ("web/state/*.js", r'^import .*"\.\./(class|components|figures|playground|pages)'),
        ("web/[cfs]*/**/*.js", r"^import .*/pages/"),
        ("web/playground/*.js", r"^import .*/pages/"),
    ],
)
def test_imports_go_one_way(files, forbidden):
    paths = list(ROOT.glob(files))
    assert paths
    assert [
        path.name for path in paths if re.search(forbidden, path.read_text("utf-8"), re.M)
    ] == []


def test_no_module_of_the_tutor_or_the_figures_is_in_a_cycle():
    imports = {}
    for folder in ("tutor", "figures"):
        for path in (ROOT / "py/forward_lab" / folder).rglob("*.py"):
            found = re.findall(
                r"from (forward_lab\S*) import (\([^)]*|.*)", path.read_text("utf-8")
            )
            imports[".".join(path.relative_to(ROOT / "py").with_suffix("").parts)] = {
                each
                for module, names in found
                for each in (module, *(f"{module}.{name}" for name in re.findall(r"\w+", names)))
            }
    assert "forward_lab.tutor.run" in TopologicalSorter(imports).static_order()
