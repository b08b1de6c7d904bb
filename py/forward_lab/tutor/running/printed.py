"""What a learner's code shows: text, with the pictures that it drew in between."""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any

import forward_lab

Picture = dict[str, Any]

VIEWS = "forward_lab.tutor.views"  # a start leaves them out


class Printed(str):
    """The text alone, for all but a transcript. Each picture comes with its place in the text."""

    pictures: Sequence[tuple[int, Picture]] = ()


def entries(printed: str) -> list[dict[str, Any]]:
    """For a transcript, in the order in which it was all shown."""
    found: list[dict[str, Any]] = []
    done = 0
    for place, picture in printed.pictures if isinstance(printed, Printed) else ():
        found.append({"kind": "out", "text": printed[done:place]})
        found.append({"kind": "picture", "text": "", "picture": picture})
        done = place
    found.append({"kind": "out", "text": printed[done:]})
    return [entry for entry in found if entry["text"] or "picture" in entry]


def views(name: str) -> ModuleType:
    """Imports one of them during a learner's call, from which our package is otherwise hidden."""
    if found := sys.modules.get(f"{VIEWS}.{name}"):
        return found
    sys.modules["forward_lab"] = forward_lab
    try:
        return import_module(f"{VIEWS}.{name}")
    finally:
        del sys.modules["forward_lab"]


def _on_demand(name: str) -> Callable[..., None]:
    def draw(*args: Any, **options: Any) -> None:
        if getattr(sys.stdout, "takes_pictures", False):
            views("axes").draw(name, args, options)

    draw.__name__ = draw.__qualname__ = name
    draw.__doc__ = "\n\n".join(HELP[name])
    return draw


HELP = {
    "plot": ("plot(x, y, label=None, title=None)", "Draws y against x, or against 0, 1, 2… alone."),
    "scatter": (
        "scatter(x, y, c=None, label=None, title=None)",
        "Draws points, marked by class c.",
    ),
    "imshow": (
        "imshow(image, rows=None, columns=None, title=None)",
        "Draws a 2-D array as shaded cells, or a stack of them as a grid.",
    ),
    "hist": ("hist(values, bins=20, title=None)", "Draws how many values fall in each range."),
}
DRAWING_FUNCTIONS = {name: _on_demand(name) for name in HELP}
