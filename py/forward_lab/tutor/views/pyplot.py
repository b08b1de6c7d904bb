"""What `import matplotlib.pyplot` gives: the calls that beginners paste, over our own views."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from forward_lab.tutor.views.axes import STYLE, Axes, Ignored, Missing, listener
from forward_lab.tutor.views.numbers import label, view
from forward_lab.tutor.words import say

MAX_AXES = 64
DRAWS = (
    "plot",
    "scatter",
    "hist",
    "bar",
    "barh",
    "imshow",
    "matshow",
    "axhline",
    "axvline",
    "legend",
)
SETS = ("title", *(f"{a}{s}" for a in "xy" for s in ("label", "lim", "scale", "ticks")))
FIGURES_STYLE = {"colorbar", "subplots_adjust", "tight_layout", "set_size_inches"}
SETTINGS = {"cm", "ion", "ioff", "pause", "rc", "rcParams", "style", "use"}


class Figure:
    def __init__(self) -> None:
        self._grid = view("grid", "", across=1, views=[])
        self._places: dict[int, Axes] = {}
        self._current: Axes | None = None

    def __getattr__(self, name: str) -> Ignored:
        if name.startswith("__"):
            raise AttributeError(name)
        return Ignored() if name in FIGURES_STYLE | {"show"} else Missing(f"fig.{name}")

    def __repr__(self) -> str:
        return "<Figure>"

    def add_subplot(self, *place: int, **_style: Any) -> Axes:
        _, columns, index = place if len(place) == 3 else map(int, str(place[0] if place else 111))
        if index not in self._places:
            self._places[index] = Axes(self._grid)
            shown = sorted(self._places)[:MAX_AXES]
            self._grid |= {"across": int(columns), "views": [self._places[n].view for n in shown]}
        if len(self._places) > MAX_AXES:
            self._grid["notes"] = [say("Only the first {most} axes are shown.", most=MAX_AXES)]
        self._current = self._places[index]
        return self._current

    def subplots(self, nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **_: Any) -> Any:
        made = np.empty((nrows, ncols), dtype=object)
        for at in range(made.size):
            made.flat[at] = self.add_subplot(nrows, ncols, at + 1)
        return made.squeeze()[()] if squeeze else made

    def gca(self) -> Axes:
        return self._current or self.add_subplot()

    def suptitle(self, title: Any, **_style: Any) -> None:
        self._grid["title"] = label(title)


def _functions() -> dict[str, Any]:
    """They share a current figure, which ends at `show`, and with the call or the entry."""
    current: list[Any] = [None, None]  # the figure, and the output that it is in

    def figure(*_: Any, **_style: Any) -> Figure:
        current[:] = (made := Figure()), listener()
        return made

    def gcf() -> Figure:
        return current[0] if current[0] and current[1] is listener() is not None else figure()

    def show(*_: Any, **_options: Any) -> None:
        current[0] = None

    def subplots(*grid: int, **options: Any) -> tuple[Figure, Any]:
        return (made := figure()), made.subplots(*grid, **options)

    def on_the_axes(name: str, then: str = "") -> Callable[..., Any]:
        def call(*args: Any, **options: Any) -> Any:
            axes = gcf().gca()
            for axis in then:
                getattr(axes, f"set_{axis}scale")("log")
            return getattr(axes, name)(*args, **options)

        return call

    logarithmic = {"semilogx": "x", "semilogy": "y", "loglog": "xy"}
    return {
        **{name: on_the_axes(name) for name in DRAWS},
        **{name: on_the_axes(f"set_{name}") for name in SETS},
        **{name: on_the_axes("plot", axes) for name, axes in logarithmic.items()},
        **dict.fromkeys(STYLE | FIGURES_STYLE | SETTINGS, Ignored()),
        **dict.fromkeys(("show", "close", "clf"), show),
        "figure": figure,
        "gcf": gcf,
        "subplots": subplots,
        "gca": lambda **_: gcf().gca(),
        "subplot": lambda *place, **_: gcf().add_subplot(*place),
        "suptitle": lambda title, **_: gcf().suptitle(title),
    }


def module_called(name: str) -> ModuleType:
    """`matplotlib`, or anything in it. Only `pyplot` can draw."""
    module, short = ModuleType(name), "plt" if name.endswith(".pyplot") else name

    def missing(wanted: str) -> Missing:
        if wanted.startswith("__") or (name, wanted) == ("matplotlib", "pyplot"):
            raise AttributeError(wanted)  # Python then imports it
        return Missing(f"{short}.{wanted}")

    names = _functions() if short == "plt" else dict.fromkeys(SETTINGS, Ignored())
    vars(module).update(names, __getattr__=missing, __path__=[])
    return module
