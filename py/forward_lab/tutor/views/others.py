"""The views that are mostly text: bars, a table, marked tokens, a passage and a graph."""

from collections.abc import Iterable, Sequence
from graphlib import TopologicalSorter
from itertools import groupby
from typing import Any, NamedTuple

from forward_lab.tutor.views.maps import labels_for
from forward_lab.tutor.views.numbers import View, label, listed, numbers, view, worded
from forward_lab.tutor.words import say

MAX_BARS, MAX_ROWS, MAX_TOKENS, MAX_NODES = 60, 100, 2000, 80


class Node(NamedTuple):
    name: str
    lines: Sequence[str] = ()  # under its name
    wrong: bool = False
    marked: bool = False


def _cut(count: int, most: int) -> list[str]:
    return [say("The first {most:,} of {count:,}.", most=most, count=count)] * (count > most)


def bars(
    labels: Iterable[Any],
    values: Any,
    *,
    title: str = "",
    marked: Iterable[int] = (),
    wrong: Iterable[int] = (),
    right: Any = None,
    note: str = "",
) -> View:
    heights = numbers("bar", values).ravel()
    names = labels_for(labels, len(heights)) or []
    fields = {"labels": names[:MAX_BARS], "values": heights[:MAX_BARS]}
    marks = {"marked": listed(marked), "wrong": listed(wrong)}
    return view("bars", title, right, note, notes=_cut(len(names), MAX_BARS), **fields, **marks)


def table(
    header: Iterable[Any],
    rows: Iterable[Iterable[Any]],
    *,
    title: str = "",
    wrong: Iterable[tuple[int, int]] = (),
    right: Any = None,
    note: str = "",
) -> View:
    """Each row's first cell is its heading. A float is rounded by the page."""
    body = [[c if isinstance(c, float) else label(c) for c in row] for row in listed(rows)]
    fields = {
        "header": [label(worded(each)) for each in header],
        "body": body[:MAX_ROWS],
        "wrongCells": listed(wrong),
    }
    return view("table", title, right, note, notes=_cut(len(body), MAX_ROWS), **fields)


def tokens(
    pieces: Iterable[Any],
    weights: Any = None,
    *,
    title: str = "",
    marked: Iterable[int] = (),
    wrong: Iterable[int] = (),
    right: Any = None,
    note: str = "",
) -> View:
    """`weights`, from 0 to 1, shade the pieces."""
    shades = None if weights is None else numbers("tokens", weights).ravel()
    texts = labels_for(all := listed(pieces), len(all if shades is None else shades)) or []
    fields = {"pieces": texts[:MAX_TOKENS], "marked": listed(marked), "wrong": listed(wrong)}
    fields["weights"] = None if shades is None else shades[:MAX_TOKENS]  # type: ignore[assignment]
    return view("tokens", title, right, note, notes=_cut(len(texts), MAX_TOKENS), **fields)


def passage(
    text: str,
    *,
    title: str = "",
    given: int = 0,
    marked: int | None = None,
    wrong: int | None = None,
    unfinished: bool = False,
    right: Any = None,
    note: str = "",
) -> View:
    """Its first `given` letters are a prompt. The marks are the places of letters."""
    kinds = dict.fromkeys(range(given), "given") | {marked: "marked", wrong: "wrong"}
    letters = enumerate(text[:MAX_TOKENS])
    runs = groupby(letters, lambda each: kinds.get(each[0], ""))
    parts = [[kind, "".join(letter for _, letter in run)] for kind, run in runs]
    notes = _cut(len(text), MAX_TOKENS)
    return view("passage", title, right, note, notes=notes, parts=parts, unfinished=unfinished)


def progress(share: float, *, title: str = "") -> View:
    return view("progress", title, share=share, unfinished=True)


def graph(
    nodes: Iterable[Node],
    edges: Iterable[tuple[int, int]],
    *,
    title: str = "",
    right: Any = None,
    note: str = "",
) -> View:
    """An edge goes from one node's place in the list to another's, and none may lead back."""
    every, links = listed(nodes, MAX_NODES), listed(edges, MAX_NODES**2)
    later = {at: [end for start, end in links if start == at] for at in range(len(every))}
    depths: dict[int, int] = {}  # from the right, so that an input stands beside its first use
    for at in TopologicalSorter(later).static_order():
        depths[at] = 1 + max((depths[each] for each in later[at]), default=-1)
    last = max(depths.values(), default=0)
    placed = [
        {**node._asdict(), "name": label(worded(node.name)), "column": last - depths[at]}
        | {"lines": [label(worded(each)) for each in node.lines]}
        for at, node in enumerate(every)
    ]
    return view("graph", title, right, note, nodes=placed, edges=links)
