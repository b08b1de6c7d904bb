"""A matrix as shaded cells, or a stack of them as a grid. Whatever is left out is said."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.views.numbers import View, label, left_out, listed, numbers, view, worded
from forward_lab.tutor.words import say, say_count

MAX_SIDE = 100
MAX_MAPS = 64
MAX_CELLS = 52_000  # in all the maps of a grid, which is 64 digits


def _block_sums(stack: Array, side: int) -> Array:
    for axis in (1, 2):
        size = stack.shape[axis]
        starts = np.linspace(0, size, min(size, side), endpoint=False, dtype=int)
        stack = np.add.reduceat(stack, starts, axis)
    return stack


def labels_for(labels: Iterable[Any] | None, count: int) -> list[str] | None:
    found = None if labels is None else list(map(label, listed(labels)))
    if found is not None and len(found) != count:
        why = say_count(
            len(found),
            "There is {count} label for {places} rows, columns or images.",
            "There are {count} labels for {places} rows, columns or images.",
            places=count,
        )
        raise ValueError(why)
    return found


def heat_map(
    values: Any,
    rows: Iterable[Any] | None = None,
    columns: Iterable[Any] | None = None,
    *,
    title: str = "",
    titles: Iterable[Any] | None = None,
    limits: tuple[float | None, float | None] = (None, None),
    wrong: Any = None,
    marked: Any = None,
    groups: Any = None,
    texts: Any = None,
    right: Any = None,
    note: str = "",
) -> View:
    """The last two axes are a map's, and any others count the maps.

    `wrong` and `marked` outline entries, `groups` colours them, and `texts` replace numbers.
    """
    given = numbers("imshow", values)
    if given.ndim < 2:
        why = "imshow needs two axes or more, and this has shape {shape}. Use .reshape(rows, -1)."
        raise ValueError(say(why, shape=given.shape))
    stack, known = given.reshape(-1, *given.shape[-2:]), ~np.isnan(given)
    places = (str(list(place)) if place else "" for place in np.ndindex(given.shape[:-2]))
    titles = None if titles is None else map(worded, titles)
    names = labels_for(titles, len(stack)) or [*(next(places) for _ in stack[:MAX_MAPS])]
    notes = left_out(int((~known).sum()))
    if len(stack) > MAX_MAPS:
        notes.append(
            say_count(
                len(stack),
                "The first {most} of {count:,} image.",
                "The first {most} of {count:,} images.",
                most=MAX_MAPS,
            )
        )
    shown = stack[:MAX_MAPS]
    side = (
        MAX_SIDE if shown.size <= MAX_CELLS else min(int((MAX_CELLS / len(shown)) ** 0.5), MAX_SIDE)
    )
    with np.errstate(all="ignore"):
        sums, counts = (_block_sums(e, side) for e in (np.nan_to_num(shown), 1.0 - np.isnan(shown)))
        means = sums / counts

    def stacked(array: Any) -> Array:
        return np.broadcast_to(array, given.shape).reshape(stack.shape)[:MAX_MAPS]

    extras: dict[str, Any] = {}
    for key, mask in {"wrong": wrong, "marked": marked}.items():
        if mask is not None and np.asarray(mask).dtype != bool:
            raise TypeError(f"a heat map's `{key}` is an array of True and False, of its own shape")
        marks = _block_sums(stacked(0.0 if mask is None else mask).astype(float), side)
        extras[key] = list(map(np.argwhere, marks))
    for key, array in {"groups": groups, "texts": texts}.items():
        if array is not None and means.shape == shown.shape:
            extras[key] = stacked(array)
    axes = [labels_for(*each) for each in zip((rows, columns), stack.shape[1:], strict=True)]
    if means.shape != shown.shape:
        notes.append(say("Each cell is the mean of a block."))
        axes = [
            e if n == m else None
            for e, n, m in zip(axes, shown.shape[1:], means.shape[1:], strict=True)
        ]
    maps = [
        {"title": names[at], "cells": cells} | {key: each[at] for key, each in extras.items()}
        for at, cells in enumerate(means)
    ]
    ends = [given[known].min(), given[known].max()] if known.any() else [0, 0]
    shades = [
        end if limit is None else float(limit) for end, limit in zip(ends, limits, strict=True)
    ]
    fields = {"maps": maps, "shape": given.shape, "ends": ends, "limits": shades}
    fields |= {"rows": axes[0], "columns": axes[1]}
    return view("maps", title, right, note, notes=notes, **fields)
