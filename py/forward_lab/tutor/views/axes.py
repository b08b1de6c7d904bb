"""One picture that a learner's code builds up, call by call, under matplotlib's names.

Options that only set a style are passed over. No call raises in a learner's code, as a picture
must not change a verdict: what cannot be drawn leaves the reason in its place.
"""

import math
import re
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from forward_lab.tutor.running.learner import error_message
from forward_lab.tutor.running.output import Output
from forward_lab.tutor.views.maps import heat_map, labels_for
from forward_lab.tutor.views.numbers import View, label, left_out, listed, numbers, view
from forward_lab.tutor.views.others import bars
from forward_lab.tutor.views.plots import MAX_POINTS, MAX_SERIES, Line, add_line, add_series, lines
from forward_lab.tutor.words import say

MAX_BINS, MAX_TICKS = 200, 100
STYLE = {"axis", "grid", "margins", "set_aspect", "tick_params"}
# A format with a marker and no line, such as "ro". The "d" of "red" is no marker.
ONLY_MARKERS = re.compile(r"([bgrcmykw]|C\d+)?[.,ov^<>1-48spP*hH+xXDd|_]([bgrcmykw]|C\d+)?")


def listener() -> Output | None:
    """Where pictures go. The tests' calls have no such place."""
    return sys.stdout if isinstance(sys.stdout, Output) and sys.stdout.takes_pictures else None


class Ignored:
    """What a call gives back. Anything may be asked of it, or done to it, to no effect."""

    def __getattr__(self, name: str) -> "Ignored":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: Any, **_options: Any) -> "Ignored":
        return self

    def __getitem__(self, _key: Any) -> "Ignored":
        return self

    def __setitem__(self, _key: Any, _value: Any) -> None:
        pass

    def __iter__(self) -> Any:
        return iter([self])

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: Any) -> None:
        pass

    def __repr__(self) -> str:
        return "<drawn>"


class Missing(Ignored):
    """A name of matplotlib's that is not here, and says so when it is called."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Ignored:
        super().__getattr__(name)
        return Missing(f"{self._name}.{name}")

    def __call__(self, *_: Any, **_options: Any) -> Ignored:
        if output := listener():
            why = "{name} is not here, so it did nothing. This is only a small part of matplotlib."
            notices = (each for _, each in output.pictures if each["kind"] == "nothing")
            notice = next(notices, None) or view("nothing", "")
            notice["notes"] = list(dict.fromkeys([*notice["notes"], say(why, name=self._name)]))
            output.show(notice)
        return Ignored()


def _drawing(method: Callable[..., None]) -> Callable[..., Ignored]:
    @wraps(method)
    def guarded(axes: "Axes", *args: Any, **options: Any) -> Ignored:
        if output := listener():
            try:
                with np.errstate(all="ignore"):
                    method(axes, *args, **options)
            except Exception as error:
                axes.view["notes"].append(error_message(error))
            output.show(axes.whole)
        return Ignored()

    return guarded


def _columns(values: Any) -> Any:
    """A single row is one line too, and not many lines of one point."""
    values = np.atleast_1d(numbers("plot", values).squeeze())
    if values.ndim > 2:
        why = "plot needs a 1-D or 2-D array, and this has shape {shape}."
        raise ValueError(say(why, shape=values.shape))
    return values.reshape(len(values), -1).T


def _groups(data: tuple[Any, ...]) -> list[tuple[list[Any], str]]:
    """`x, y, "r--", x, z` as each line's arrays and format."""
    groups: list[tuple[list[Any], str]] = []
    for each in data:
        if isinstance(each, str) and groups:
            groups[-1] = groups[-1][0], each or " "
        elif groups and len(groups[-1][0]) == 1 and not groups[-1][1]:
            groups[-1][0].append(each)
        else:
            groups.append(([each], ""))
    return groups


def binned(values: Any, bins: Any = 20, range: Any = None, density: Any = False) -> Any:
    """The counts, the edges, and how many values have no place."""
    given = numbers("hist", values)
    known = given[~np.isnan(given)]
    bins = 20 if bins is None or isinstance(bins, str) else bins  # NumPy's rules have no bound
    if (bins if np.ndim(bins) == 0 else len(bins) - 1) > MAX_BINS:
        raise ValueError(say("hist draws {most} bins at most.", most=MAX_BINS))
    if range is None and known.size and np.ptp(known) <= 1e-9 * abs(known[0]):
        margin = abs(known[0]) / 2 or 0.5  # values that differ by rounding alone make one bar
        range = (known[0] - margin, known[0] + margin)
    counts, edges = np.histogram(known, bins, range, density=bool(density))
    if not np.isfinite(edges).all():
        raise ValueError(say("hist needs bins with finite edges."))
    return counts, edges, given.size - known.size


class Axes:
    def __init__(self, grid: View | None = None) -> None:
        self.view = lines()
        self.whole = grid or self.view  # what is shown

    def __getattr__(self, name: str) -> Ignored:
        if name.startswith("__"):
            raise AttributeError(name)
        return Ignored() if name in STYLE else Missing(f"ax.{name}")

    def __repr__(self) -> str:
        return "<Axes>"

    def _plot(self) -> View:
        if self.view["kind"] != "plot":
            raise ValueError(say("Lines and points cannot be drawn over an image or bars here."))
        return self.view

    def _become(self, other: View) -> None:
        if self.view["series"] or self.view["kind"] != "plot":
            other["notes"].append(say("It has taken the place of what was drawn before it."))
        self.view |= other | {"title": self.view["title"], "series": []}

    @_drawing
    def plot(self, *data: Any, label: Any = None, **style: Any) -> None:
        if not data:
            raise TypeError(say("Call plot(y) or plot(x, y)."))
        for arrays, form in _groups(data):
            ys = _columns(arrays[-1])
            xs = _columns(arrays[0]) if len(arrays) == 2 else [np.arange(ys.shape[1])]
            dashes = style.get("linestyle", style.get("ls"))
            joined = not ONLY_MARKERS.fullmatch(form) and dashes not in ("", "none", "None")
            for at, y in enumerate(ys[: MAX_SERIES + 1]):
                name = label
                if len(ys) > 1:
                    name = f"{label} {at}" if label else say("column {number}", number=at)
                name = label[at] if isinstance(label, list | tuple) else name
                add_line(self._plot(), Line(xs[at % len(xs)], y, name, joined=joined))

    @_drawing
    def scatter(
        self, x: Any, y: Any, s: Any = None, c: Any = None, *, label: Any = None, **_: Any
    ) -> None:
        xs, ys = numbers("scatter", x).ravel(), numbers("scatter", y).ravel()
        coloured = not (c is None or isinstance(c, str))
        classes = np.ravel(c) if coloured else np.zeros(len(xs))
        if not len(xs) == len(ys) == len(classes):
            why = "scatter needs as many of each, and it was given {x} x, {y} y and {c} c."
            why = (
                why if coloured else "scatter needs as many of each, and it was given {x} x, {y} y."
            )
            raise ValueError(say(why, x=len(xs), y=len(ys), c=len(classes)))
        names, groups = np.unique(classes, return_inverse=True)
        if len(names) > MAX_SERIES:
            why = (
                "scatter's c holds each point's class, of {most} at most, and this one has "
                "{count:,} different values. Try a comparison, such as c=values > 0.5."
            )
            raise ValueError(say(why, most=MAX_SERIES, count=len(names)))
        for group, name in enumerate(names):
            members = groups == group
            points = Line(xs[members], ys[members], name if coloured else label, joined=False)
            add_line(self._plot(), points, int(np.ceil(MAX_POINTS * members.mean())))

    def hist(
        self, x: Any, bins: Any = 20, range: Any = None, density: Any = False, **more: Any
    ) -> Any:
        """It gives the counts and the edges whether or not anything is drawn."""
        self._bins(x, bins, range, density, label=more.get("label"))
        try:
            return *binned(x, bins, range, density)[:2], Ignored()
        except (TypeError, ValueError, OverflowError):
            return Ignored(), Ignored(), Ignored()

    @_drawing
    def _bins(self, *given: Any, label: Any) -> None:
        counts, edges, unplaced = binned(*given)
        series = {"name": label and str(label)[:80], "style": "bins", "xs": edges, "ys": counts}
        add_series(self._plot(), series, left_out(unplaced))

    @_drawing
    def bar(self, x: Any, height: Any, *_: Any, tick_label: Any = None, **_style: Any) -> None:
        self._become(bars(x if tick_label is None else tick_label, height))

    @_drawing
    def imshow(self, image: Any, *_: Any, **options: Any) -> None:
        cells, note = numbers("imshow", image), ""
        if cells.ndim > 2 and cells.shape[-1] == 1:
            cells = cells[..., 0]
        elif cells.ndim > 2 and cells.shape[-1] in (3, 4) and min(cells.shape[-3:-1]) > 4:
            cells, note = cells[..., :3].mean(axis=-1), say("Its colours are shown as one shade.")
        rows, columns, titles = map(options.get, ("rows", "columns", "titles"))
        if options.get("origin") == "lower" and cells.ndim > 1:
            rows = listed(range(cells.shape[-2]) if rows is None else rows)[::-1]
            cells = cells[..., ::-1, :]
        limits = options.get("vmin"), options.get("vmax")
        drawn = heat_map(cells, rows, columns, limits=limits, note=note)
        own = labels_for(titles, math.prod(cells.shape[:-2])) or ()  # `heat_map` would translate
        for each, title in zip(drawn["maps"], own, strict=False):
            each["title"] = title
        self._become(drawn)

    @_drawing
    def legend(self, *given: Any, labels: Any = None, **_style: Any) -> None:
        names = listed(given[-1] if given else labels or ())
        for series, name in zip(self.view["series"], names, strict=False):
            series["name"] = label(name) if isinstance(name, str) else series["name"]

    @_drawing
    def axhline(self, y: Any = 0, *_: Any, **_style: Any) -> None:
        self._plot()["y"].setdefault("rules", []).append(float(y))

    @_drawing
    def axvline(self, x: Any = 0, *_: Any, **_style: Any) -> None:
        self._plot()["x"].setdefault("rules", []).append(float(x))

    @_drawing
    def set_title(self, title: Any, *_: Any, **_style: Any) -> None:
        self.view["title"] = label(title)

    def _label(self, axis: str, text: Any, *_: Any, **_style: Any) -> None:
        self.view[axis]["label"] = label(text)

    def _lim(self, axis: str, *ends: Any, **named: Any) -> None:
        low, high = (*(ends[0] if len(ends) == 1 and np.ndim(ends[0]) else ends), None, None)[:2]
        for name, value in named.items():
            low = value if name in ("left", "bottom", "xmin", "ymin") else low
            high = value if name in ("right", "top", "xmax", "ymax") else high
        given = {"low": low, "high": high}.items()
        self.view[axis] |= {end: float(value) for end, value in given if value is not None}

    def _scale(self, axis: str, scale: str, **_style: Any) -> None:
        if scale not in ("linear", "log"):
            raise ValueError(say("The scales here are “linear” and “log”."))
        self.view[axis]["log"] = scale == "log"

    def _ticks(self, axis: str, ticks: Any = None, labels: Any = None, **_style: Any) -> None:
        if ticks is not None:
            self.view[axis]["ticks"] = list(map(float, listed(ticks, MAX_TICKS)))
        if labels is not None:
            self._ticklabels(axis, labels)

    def _ticklabels(self, axis: str, labels: Any, **_style: Any) -> None:
        names, ticks = listed(labels, MAX_TICKS), self.view[axis]["ticks"]
        ticks = list(range(len(names))) if ticks is None else ticks
        self.view[axis] |= {"ticks": ticks, "names": labels_for(names, len(ticks))}

    def set(self, **settings: Any) -> None:
        for name, value in settings.items():
            getattr(self, f"set_{name}")(value)

    matshow, barh = imshow, bar


def _for_one_axis(axis: str, setting: str) -> Callable[..., Ignored]:
    method = getattr(Axes, f"_{setting}")
    return _drawing(lambda axes, *args, **options: method(axes, axis, *args, **options))


for _axis in "xy":
    for _setting in ("label", "lim", "scale", "ticks", "ticklabels"):
        setattr(Axes, f"set_{_axis}{_setting}", _for_one_axis(_axis, _setting))


def draw(name: str, args: tuple[Any, ...], options: dict[str, Any]) -> None:
    """For `plot`, `scatter`, `imshow` and `hist`, which need no import.

    Lines and points that follow one another share their axes, until a title starts anew.
    """
    output, axes, title = listener(), Axes(), options.pop("title", None)
    last = output.last_picture if output and title is None else None
    is_open = last and last["kind"] == "plot" and 0 < len(last["series"]) < MAX_SERIES
    if last and is_open and name in ("plot", "scatter") and last["series"][0]["style"] != "bins":
        axes.view = axes.whole = last
    axes.view["title"] = axes.view["title"] or label(title)
    try:
        getattr(axes, name)(*args, **options)
    except TypeError as error:  # `hist` was given no values
        axes.view["notes"].append(error_message(error))
