"""Which figure each name stands for: one of ours, or some exercise's `figure.py`."""

import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import forward_lab.figures
from forward_lab.authoring.fields import choice
from forward_lab.authoring.files import BUILT_IN, find, parse, read

OWN = "own"  # the folder's `figure.py`
MAX_DRAWS = 1000

Draw = Callable[[str | None, dict[str, Any]], Any]


@cache
def general_figures() -> list[str]:
    modules = sorted(Path(forward_lab.figures.__file__).parent.glob("[a-z]*.py"))
    drawing = (path for path in modules if "\ndef draw(" in path.read_text("utf-8"))
    return [path.stem.replace("_", "-") for path in drawing if path.stem not in ("lines", OWN)]


@cache
def _lent() -> dict[str, Path]:
    """Any exercise may use a built-in one's figure, by the name under which that lists it."""
    return {
        name: path.parent
        for path in sorted(BUILT_IN.glob("*/figure.py"))
        for name in tomllib.loads(read(path.parent, "exercise.toml")).get("figures", ())
        if name not in general_figures()
    }


def lender_of(name: str) -> Path | None:
    return _lent().get(name)


def checked_names(folder: Path, names: list[str] | None, usual: list[str]) -> list[str]:
    own = [OWN] * bool(find(folder, "figure.py"))
    names = [*own, *(n for n in usual if not own or n == "network")] if names is None else names
    return [choice(name, [*own, *general_figures(), *_lent()], "figures") for name in names]


def figure_sources(folder: Path, listed: list[str], lesson: str) -> dict[str, str]:
    """Each `figure.py` that its settings or its lesson names."""
    folders = _lent() | ({OWN: folder} if find(folder, "figure.py") else {})
    names = (name for name in folders if name in listed or f"figure:{name}" in lesson)
    sources = {name: read(folders[name], "figure.py") for name in names}
    parse(folder / "figure.py", sources.get(OWN, ""))
    return sources


def finished(draw: Draw, source: str | None, state: dict[str, Any]) -> Any:
    """As the page does, it draws again while a view is unfinished."""
    for _ in range(MAX_DRAWS):
        if not (view := draw(source, state)).get("unfinished"):
            return view
    raise ValueError(f"it is still unfinished after being drawn {MAX_DRAWS:,} times")


def prove_figure(draw: Draw, solution: str) -> None:
    """An author's figure draws a right answer too, and if it trains, it repeats its steps."""

    def drawn(source: str | None, **state: Any) -> Any:
        view = finished(draw, source, state | {"side": "yours" if source else "reference"})
        if problem := view.get("problem"):
            who = "the solution as the learner's code" if source else "no learner's code"
            raise ValueError(f"with {who}, it says: {problem}")
        return view.get("run")

    drawn(None)
    first, again = (drawn(None, advance="step", run=drawn(None, advance="step")) for _ in range(2))
    if first and first["parameters"] != again["parameters"]:
        raise ValueError(
            "the same seed gives two different runs. Draw numbers only from `random`, and keep "
            "nothing between steps but the arrays and `memory`"
        )
    drawn(solution, advance="step")
