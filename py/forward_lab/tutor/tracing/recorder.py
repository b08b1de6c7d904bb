"""Receives the values that instrumented code reports, and keeps a bounded record of them."""

import ast
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.running.learner import Learner
from forward_lab.tutor.running.limits import FILENAME
from forward_lab.tutor.tracing.instrument import Site
from forward_lab.tutor.values import numeric

MAX_PER_SITE = 160
MAX_ARRAY = 20_000  # entries in one kept value
MAX_PATH = 30  # of the innermost calls
MAX_TOTAL = 2_000_000  # entries in all of them

T = TypeVar("T")
Path = tuple[tuple[int, int], ...]  # the line and instruction of each call that led here


@dataclass(eq=False, slots=True)
class Event:
    """One value of one expression."""

    index: int
    site: Site
    path: Path
    raw: Any  # the object itself, which may since have changed
    value: Array | None  # its numbers at the time
    operands: tuple["Event", ...]
    created: "Event | None" = None  # where the same object was first seen
    earlier: "Event | None" = None  # and where it was last seen

    @property
    def origin(self) -> "Event":
        return self.created or self

    @property
    def is_integer(self) -> bool:
        return isinstance(self.raw, np.ndarray) and self.raw.dtype.kind in "iu"


class Recorder:
    def __init__(self, sites: list[Site]) -> None:
        self.sites = sites
        self.events: list[Event] = []
        self.latest: dict[Site, Event] = {}
        self.on_write: Callable[[Site], None] | None = None
        self._counts: Counter[Site] = Counter()
        self._kept = 0
        self._by_object: dict[int, Event] = {}
        self._writers: dict[int, tuple[Site, Path]] = {}
        self._last_write: tuple[Site, Path] | None = None

    @property
    def evaluations(self) -> int:
        return self._counts.total()

    def restart(self) -> None:
        """Forget the events so far, but not where each object came from."""
        self.events, self._kept = [], 0
        self._counts.clear()

    def seen(self, number: int, raw: T) -> T:
        site = self.sites[number]
        self._counts[site] += 1
        if self._counts[site] > MAX_PER_SITE:
            self.latest[site] = Event(len(self.events), site, (), raw, None, ())
            return raw
        path = _call_path()
        known = self._by_object.get(id(raw))
        value = known.value if known and site.indexed else self._snapshot(raw)
        if known and value is not None and not site.indexed:
            if known.value is not None and _identical(value, known.value):
                value = known.value
            elif isinstance(site.node, ast.Name | ast.Attribute):
                writer = self._writers.get(id(raw), self._last_write)
                if writer:  # it was changed in place, so credit the statement that did it
                    known = self._add(*writer, raw, value, known)
        self.latest[site] = self._add(site, path, raw, value, known)
        if self.on_write and isinstance(site.node, ast.AugAssign | ast.Call):
            self.on_write(site)
        return raw

    def wrote(self, number: int) -> None:
        site = self.sites[number]
        self._counts[site] += 1
        target = site.operands[0]
        if target.callee != "print":
            self._last_write = (site, _call_path())
            while target.operands and isinstance(target.node, ast.Subscript | ast.Call):
                target = target.operands[0]
            if written := self.latest.get(target):
                self._writers[id(written.raw)] = self._last_write
                if self._counts[site] <= MAX_PER_SITE:  # its numbers are read when it is next used
                    operands = self.operands_of(site)
                    write = (*self._last_write, written.raw, None, operands, written.origin)
                    self.events.append(Event(len(self.events), *write, written))
        if self.on_write:
            self.on_write(site)

    def operands_of(self, site: Site) -> tuple[Event, ...]:
        return tuple(self.latest[each] for each in site.operands if each in self.latest)

    def _snapshot(self, raw: Any) -> Array | None:
        if self._kept > MAX_TOTAL or _rough_size(raw) > MAX_ARRAY:
            return None
        value = numeric(raw)
        self._kept += 0 if value is None else value.size
        return value

    def _add(
        self, site: Site, path: Path, raw: Any, value: Array | None, known: Event | None
    ) -> Event:
        if isinstance(raw, np.ndarray) and raw.size > MAX_ARRAY:
            raw = np.broadcast_to(np.zeros((), raw.dtype), raw.shape)  # its shape, not its memory
        created = known.origin if known else None
        event = Event(
            len(self.events), site, path, raw, value, self.operands_of(site), created, known
        )
        self.events.append(event)
        if isinstance(raw, np.ndarray | list | dict | float):
            self._by_object[id(raw)] = event
        return event


def _rough_size(raw: Any) -> int:
    size = 1
    for _ in range(4):
        if type(raw) in (list, tuple) and raw:
            size, raw = size * len(raw), raw[0]
    return size * (raw.size if isinstance(raw, np.ndarray) else 1)


def _identical(a: Array, b: Array) -> bool:
    return a.shape == b.shape and a.tobytes() == b.tobytes()


def _call_path() -> Path:
    path: list[Any] = []
    frame = sys._getframe(2)
    inside = frame.f_code.co_name
    while frame.f_back and frame.f_code is not Learner.attempt.__code__ and len(path) < MAX_PATH:
        frame = frame.f_back
        if frame.f_code.co_filename == FILENAME:
            if not inside.endswith(("comp>", "expr>")):  # a comprehension is no call
                path.append((frame.f_lineno, frame.f_lasti))
            inside = frame.f_code.co_name
    return tuple(reversed(path))
