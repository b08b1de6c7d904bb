"""`plot`, `scatter`, `imshow` and `hist`: a learner's arrays, cut down to what a picture can show.

They take matplotlib's arguments, and pass over those that only set a style. None of them
raises in a learner's code, as a picture must not change a verdict.
"""

import sys
from itertools import islice, pairwise
from typing import Any, cast

import numpy as np

from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.running.learner import error_message
from forward_lab.tutor.running.limits import Output
from forward_lab.tutor.running.printed import Picture

MAX_PICTURES = 12  # in each stretch of output
MAX_SERIES = 10
MAX_POINTS = 1000  # in each series
MAX_SIDE = 100
MAX_BINS = 200
MAX_LABEL = 80
MAX_LISTED = 1_000_000
LARGEST = 1e300  # beyond this, an axis cannot be measured


def _listed(values: Any) -> list[Any]:
    """Of a dict's values, or a generator, which may never end."""
    listed = list(islice(values, MAX_LISTED + 1))
    if len(listed) > MAX_LISTED:
        raise OverflowError(f"Use an array for more than {MAX_LISTED:,} values.")
    return listed


def _numbers(function: str, values: Any) -> Array:
    """With NaN for whatever has no place on an axis."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biuf":
            array = np.array(_listed(values))
    except (TypeError, ValueError):
        array = np.array(None)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{function} needs real numbers, in an array or in lists of equal length.")
    if not array.size:
        raise ValueError(f"{function} has nothing to draw: the array is empty.")
    array = array.astype(float)
    return np.where(np.abs(array) <= LARGEST, array, np.nan)


def _label(text: Any) -> str:
    return "" if text is None else str(text)[:MAX_LABEL]


def _missing(count: int) -> list[str]:
    return [f"Left out as NaN or infinite: {count:,}."] if count else []


def _show(picture: Picture, title: Any) -> None:
    """Lines and points that follow one another share their axes, until a title starts anew."""
    output = cast(Output, sys.stdout)
    place, last = output.pictures[-1] if output.pictures else (-1, {})
    shares = place == output.position and title is None and "series" in last and "series" in picture
    if shares and len(last["series"]) + len(picture["series"]) <= MAX_SERIES:
        last["series"] += picture["series"]
        last["notes"] = list(dict.fromkeys(last["notes"] + picture["notes"]))
    elif len(output.pictures) < MAX_PICTURES:
        output.pictures.append((output.position, picture | {"title": _label(title)}))
    else:
        last["notes"].append(f"Only the first {MAX_PICTURES} pictures are shown.")
        output.takes_pictures = False


def _outline(ys: Array) -> Any:
    """The places of a long line's ends, and of each stretch's extremes, so that a spike stays."""
    if len(ys) <= MAX_POINTS:
        return slice(None)
    kept = {0, len(ys) - 1}
    lows, highs = np.nan_to_num(ys, nan=np.inf), np.nan_to_num(ys, nan=-np.inf)
    for start, end in pairwise(np.linspace(0, len(ys), MAX_POINTS // 2, dtype=int)):
        kept |= {start + lows[start:end].argmin(), start + highs[start:end].argmax()}
    return sorted(kept)


def _columns(values: Array) -> Array:
    """A single row is one line too, and not many lines of one point."""
    values = np.atleast_1d(values.squeeze())
    if values.ndim > 2:
        raise ValueError(f"plot needs a 1-D or 2-D array, and this has shape {values.shape}.")
    return values.reshape(len(values), -1)


def plot(*data: Any, label: Any = None, title: Any = None, **_style: Any) -> None:
    arrays = [_columns(_numbers("plot", each)) for each in data if not isinstance(each, str)]
    if len(arrays) not in (1, 2):
        raise TypeError("Call plot(y) or plot(x, y), once for each line.")
    ys = arrays[-1]
    xs = arrays[0] if len(arrays) == 2 else np.arange(len(ys), dtype=float)[:, None]
    if xs.shape not in (ys.shape, (len(ys), 1)):
        shapes = " and ".join(str(each.squeeze().shape) for each in (xs, ys))
        raise ValueError(f"plot needs one x for each y, and they have shapes {shapes}.")
    count, series = ys.shape[1], []
    lines = zip(np.broadcast_to(xs, ys.shape).T, ys.T[:MAX_SERIES], strict=False)
    for column, (x, y) in enumerate(lines):
        y = np.where(np.isnan(x), np.nan, y)
        name = _label(label) if count == 1 else f"{_label(label) or 'column'} {column}"
        kept = _outline(y)
        series.append({"name": name, "xs": x[kept], "ys": y[kept], "joined": True})
    notes = _missing(int((np.isnan(xs) | np.isnan(ys)).sum()))
    notes += [f"The first {MAX_SERIES} of {count:,} columns."] * (count > MAX_SERIES)
    _show({"text": "A plot", "series": series, "notes": notes}, title)


def scatter(
    x: Any, y: Any, s: Any = None, c: Any = None, *, label: Any = None, title: Any = None, **_: Any
) -> None:
    xs, ys = _numbers("scatter", x).ravel(), _numbers("scatter", y).ravel()
    coloured = not (c is None or isinstance(c, str))
    classes = np.ravel(c) if coloured else np.zeros(len(xs))
    if not len(xs) == len(ys) == len(classes):
        given = f"{len(xs)} x, {len(ys)} y" + f" and {len(classes)} c" * coloured
        raise ValueError(f"scatter needs as many of each, and it was given {given}.")
    names, groups = np.unique(classes, return_inverse=True)
    if len(names) > MAX_SERIES:
        raise ValueError(
            f"scatter's c holds each point's class, of {MAX_SERIES} at most, and this one has "
            f"{len(names):,} different values. Try a comparison, such as c=values > 0.5."
        )
    placed = np.flatnonzero(~np.isnan(xs + ys))
    share = min(MAX_POINTS / max(len(placed), 1), 1)
    series = []
    for group, name in enumerate(names):
        members = placed[groups[placed] == group]
        kept = members[
            np.linspace(0, len(members) - 1, int(np.ceil(len(members) * share)), dtype=int)
        ]
        shown = _label(name if coloured else label)
        series.append({"name": shown, "xs": xs[kept], "ys": ys[kept], "joined": False})
    notes = _missing(len(xs) - len(placed))
    notes += [f"About {MAX_POINTS:,} of the {len(placed):,} points."] * (share < 1)
    _show({"text": "A scatter plot", "series": series, "notes": notes}, title)


def _block_sums(cells: Array) -> Array:
    for axis, size in enumerate(cells.shape):
        starts = np.linspace(0, size, min(size, MAX_SIDE), endpoint=False, dtype=int)
        cells = np.add.reduceat(cells, starts, axis)
    return cells


def imshow(image: Any, *_: Any, title: Any = None, **_style: Any) -> None:
    given = _numbers("imshow", image)
    cells = given if given.ndim == 2 else given.squeeze()
    if cells.ndim != 2:
        raise ValueError(
            f"imshow needs a 2-D array, and this has shape {given.shape}. "
            "Pick one image out of it, or use .reshape(rows, columns)."
        )
    known = ~np.isnan(cells)
    means = _block_sums(np.nan_to_num(cells)) / _block_sums(known.astype(float))
    ends = [cells[known].min(), cells[known].max()] if known.any() else [0, 0]
    notes = _missing(int((~known).sum()))
    notes += ["Each cell is the mean of a block."] * (means.shape != cells.shape)
    picture = {"cells": means, "shape": cells.shape, "ends": ends, "notes": notes}
    _show({"text": "An image", **picture}, title)


def hist(values: Any, bins: Any = 20, range: Any = None, *, title: Any = None, **_: Any) -> None:
    given = _numbers("hist", values)
    known = given[~np.isnan(given)]
    bins = 20 if isinstance(bins, str) else bins  # NumPy's rules can ask for any number of bins
    if (bins if np.ndim(bins) == 0 else len(bins) - 1) > MAX_BINS:
        raise ValueError(f"hist draws {MAX_BINS} bins at most.")
    if range is None and known.size and np.ptp(known) <= 1e-9 * abs(known[0]):
        margin = abs(known[0]) / 2 or 0.5  # values that differ by rounding alone make one bar
        range = (known[0] - margin, known[0] + margin)
    counts, edges = np.histogram(known, bins, range)
    if not np.isfinite(edges).all():
        raise ValueError("hist needs bins with finite edges.")
    notes = _missing(given.size - known.size)
    _show({"text": "A histogram", "counts": counts, "edges": edges, "notes": notes}, title)


def draw(name: str, args: tuple[Any, ...], options: dict[str, Any]) -> None:
    """What cannot be drawn leaves the reason in its place."""
    try:
        with np.errstate(all="ignore"):
            globals()[name](*args, **options)
    except Exception as error:
        reason = error_message(error)
        _show({"text": reason, "notes": [reason]}, "Nothing was drawn.")
