"""What a learner's code shows: text, with the pictures that it drew in between."""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

Picture = dict[str, Any]

DRAWING = "forward_lab.tutor.drawing"

NO_MATPLOTLIB = (
    "There is no matplotlib here. Draw with `plot(x, y)`, `scatter(x, y)`, `imshow(image)` or "
    "`hist(values)`, which need no import and no `show()`."
)


class Printed(str):
    """The text alone, for all but a transcript. Each picture comes with its place in the text."""

    pictures: Sequence[tuple[int, Picture]] = ()


def entries(printed: str) -> list[dict[str, Any]]:
    """For a transcript, in the order in which it was all shown."""
    found: list[dict[str, Any]] = []
    done = 0
    for place, picture in printed.pictures if isinstance(printed, Printed) else ():
        found.append({"kind": "out", "text": printed[done:place]})
        found.append({"kind": "picture", "text": picture["text"], "picture": picture})
        done = place
    found.append({"kind": "out", "text": printed[done:]})
    return [entry for entry in found if entry["text"]]


def _on_demand(name: str) -> Callable[..., None]:
    def draw(*args: Any, **options: Any) -> None:
        if getattr(sys.stdout, "takes_pictures", False):
            import_module(DRAWING).draw(name, args, options)

    draw.__name__ = draw.__qualname__ = name
    draw.__doc__ = HELP[name]
    return draw


HELP = {
    "plot": "plot(x, y, label=None, title=None)\n\nDraws y against x, or against 0, 1, 2… alone.",
    "scatter": "scatter(x, y, c=None, label=None, title=None)\n\nDraws points, marked by class c.",
    "imshow": "imshow(image, title=None)\n\nDraws a 2-D array as shaded cells.",
    "hist": "hist(values, bins=20, title=None)\n\nDraws how many values fall in each range.",
}
DRAWING_FUNCTIONS = {name: _on_demand(name) for name in HELP}
