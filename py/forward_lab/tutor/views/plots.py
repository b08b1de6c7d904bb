"""Lines, points and bins on a pair of axes, cut down to what a picture can show."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.views.numbers import View, label, left_out, numbers, view, worded
from forward_lab.tutor.words import say

MAX_SERIES = 10
MAX_POINTS = 1000  # in each series
ROLES = ("", "reference", "yours", "wrong", "guide", "dot")


class Line(NamedTuple):
    xs: Any
    ys: Any
    name: str = ""
    role: str = ""
    joined: bool = True


class Axis(NamedTuple):
    label: str = ""
    low: float | None = None
    high: float | None = None
    log: bool = False
    ticks: Sequence[float] | None = None
    names: Sequence[str] | None = None  # one for each tick


def _outline(ys: Array) -> Any:
    """The places of a long line's ends, and of each stretch's extremes, so that a spike stays."""
    kept = {0, len(ys) - 1}
    lows, highs = np.nan_to_num(ys, nan=np.inf), np.nan_to_num(ys, nan=-np.inf)
    for start, end in pairwise(np.linspace(0, len(ys), MAX_POINTS // 2, dtype=int)):
        kept |= {start + lows[start:end].argmin(), start + highs[start:end].argmax()}
    return sorted(kept)


def add_series(plot: View, series: dict[str, Any], notes: Sequence[str] = ()) -> None:
    if len(plot["series"]) < MAX_SERIES:
        plot["series"].append(series)
    else:
        notes = [say("Only the first {most} lines or sets of points are shown.", most=MAX_SERIES)]
    plot["notes"] = list(dict.fromkeys([*plot["notes"], *notes]))


def add_line(plot: View, line: Line, most_points: int = MAX_POINTS) -> None:
    function = "plot" if line.joined else "scatter"
    xs, ys = (numbers(function, each).ravel() for each in line[:2])
    if len(xs) != len(ys):
        why = "{function} needs one x for each y, and they have shapes {xs} and {ys}."
        raise ValueError(say(why, function=function, xs=xs.shape, ys=ys.shape))
    if line.role not in ROLES:
        raise ValueError(f"`role` must be one of {', '.join(ROLES[1:])}")
    ys = np.where(np.isnan(xs), np.nan, ys)
    placed = np.flatnonzero(~np.isnan(ys))
    notes, kept = left_out(len(ys) - len(placed)), slice(None) if line.joined else placed
    if line.joined and len(ys) > MAX_POINTS:
        kept = _outline(ys)
    elif not line.joined and len(placed) > most_points:
        kept = placed[np.linspace(0, len(placed) - 1, most_points, dtype=int)]
        notes.append(say("About {most:,} of the points are shown.", most=MAX_POINTS))
    style = "line" if line.joined and line.role != "dot" else "points"
    series = {"name": label(line.name), "role": line.role, "style": style}
    add_series(plot, series | {"xs": xs[kept], "ys": ys[kept]}, notes)


def _as_data(axis: Axis | str) -> dict[str, Any]:
    axis = Axis(axis) if isinstance(axis, str) else axis
    ticks = None if axis.ticks is None else list(axis.ticks)
    names = None if axis.names is None else list(map(worded, axis.names))
    return axis._asdict() | {"label": worded(axis.label), "ticks": ticks, "names": names}


def lines(
    *each: Line,
    title: str = "",
    x: Axis | str = "",
    y: Axis | str = "",
    right: Any = None,
    note: str = "",
) -> View:
    plot = view("plot", title, right, note, series=[], x=_as_data(x), y=_as_data(y))
    for line in each:
        add_line(plot, line._replace(name=worded(line.name)))
    return plot
