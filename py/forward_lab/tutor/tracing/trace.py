"""One traced call of a learner's code, and look-ups of values in it."""

import ast
import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from forward_lab.tutor.grading.case import Array, Case
from forward_lab.tutor.grading.compare import close, unchanged
from forward_lab.tutor.grading.grade import attempt, judge
from forward_lab.tutor.grading.network import as_grid
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.running.learner import Learner, learner_frames
from forward_lab.tutor.tracing.instrument import SEEN, WROTE, Site, instrument
from forward_lab.tutor.tracing.recorder import Event, Path, Recorder
from forward_lab.tutor.values import copy_of

MAX_CONSTANTS = 10


class Place(NamedTuple):
    """Where a value is made, in terms that hold for another call with the same shapes."""

    site: Site
    path: Path
    turn: int | None  # which evaluation; None for all of a loop's evaluations, stacked
    transposed: bool


class Match(NamedTuple):
    event: Event
    place: Place


def arranged(value: Array, shape: tuple[int, ...], transposed: bool, stacked: bool) -> Array | None:
    """`value` as a matrix of `shape`, if it is laid out that way."""
    wanted = shape[::-1] if transposed else shape
    fits = value.size == math.prod(shape) if stacked else as_grid(value).shape == wanted
    if not fits:
        return None
    return value.reshape(wanted).T if transposed else value.reshape(wanted)


def same_values(value: Array | None, target: Array | None) -> bool:
    """Equal as matrices, either way round."""
    if value is None or target is None or value.size != target.size:
        return False
    grid = as_grid(target)
    options = (arranged(value, grid.shape, flip, stacked=False) for flip in (False, True))
    return any(option is not None and close(option, grid).all() for option in options)


def _fingerprint(value: Array) -> float:
    total = float(np.abs(value).sum())
    return total if math.isfinite(total) else -1.0


def learner_for(task: Task, source: str, **names: Any) -> Learner:
    """The solution imports other solutions, and never a learner's answers."""
    own = source is task.solution_source
    return task.learner(task.imports.solutions_only() if own else None, **names)


class Trace:
    def __init__(
        self, task: Task, source: str, case: Case, after: Sequence[Case] = (), watch: bool = False
    ) -> None:
        """Call a fresh copy of the code on `case`, having first called it on `after`."""
        self.case, self.source = case, source
        self.args = copy_of(case.args)
        self.mutator: Site | None = None  # with `watch`: the statement that changed an argument
        program = instrument(source)
        self.sites = program.sites
        self._recorder = recorder = Recorder(program.sites)
        self.learner = learner = learner_for(
            task, source, **{SEEN: recorder.seen, WROTE: recorder.wrote}
        )
        self.load_error = learner.load(program.code).error
        self.setup = recorder.events
        for earlier in after:
            recorder.restart()
            attempt(task, learner, earlier)
        recorder.restart()
        recorder.on_write = self._note_mutation if watch else None
        outcome = learner.attempt(lambda: task.call(learner.module, case, self.args))
        self.events, self.evaluations = recorder.events, recorder.evaluations
        self.result = outcome.value
        self.attempt = judge(task, case, outcome, self.args)

    def _note_mutation(self, site: Site) -> None:
        if not self.mutator and not unchanged(self.args, self.case.args):
            self.mutator = site

    @cached_property
    def _turns(self) -> dict[tuple[Site, Path], list[Event]]:
        turns: dict[tuple[Site, Path], list[Event]] = {}
        for event in self.events:
            if event.value is not None and not event.site.printed:
                turns.setdefault((event.site, event.path), []).append(event)
        return turns

    @cached_property
    def _candidates(self) -> dict[int, list[tuple[float, Array, Event, int | None]]]:
        """Every distinct value by size, earliest first. A loop's turns also count as one array."""
        found: list[tuple[Array, Event, int | None]] = []
        for events in self._turns.values():
            found += [(e.value, e, turn) for turn, e in enumerate(events) if e.value is not None]
            if len(events) > 1 and (stack := _stacked(events)) is not None:
                found.append((stack, events[0], None))
        by_size: dict[int, list[tuple[float, Array, Event, int | None]]] = {}
        listed = set()
        for value, event, turn in sorted(found, key=lambda each: each[1].index):
            if id(value) not in listed:
                listed.add(id(value))
                by_size.setdefault(value.size, []).append((_fingerprint(value), value, event, turn))
        return by_size

    def matches(self, target: Array) -> Iterator[Match]:
        """Each time the code made these numbers, as they are or transposed."""
        candidates = self._candidates.get(target.size)
        if not candidates:
            return
        target = as_grid(target)
        wanted = _fingerprint(target)
        slack = 1e-8 * abs(wanted) + 1e-10
        for fingerprint, value, event, turn in candidates:
            if abs(fingerprint - wanted) > slack:
                continue
            for transposed in (False, True):
                laid_out = arranged(value, target.shape, transposed, stacked=turn is None)
                if laid_out is not None and close(laid_out, target).all():
                    yield Match(event, Place(event.site, event.path, turn, transposed))
                    break

    def find(self, target: Array) -> Match | None:
        return next(self.matches(target), None)

    def place_of(self, event: Event, transposed: bool) -> Place:
        turn = self._turns[event.site, event.path].index(event)
        return Place(event.site, event.path, turn, transposed)

    def value_at(self, place: Place, shape: tuple[int, ...]) -> Array | None:
        # The place may be from an earlier reading of the same text, whose sites are other objects.
        here = (site for site in self.sites if site.span == place.site.span)
        site = next((s for s in here if type(s.node) is type(place.site.node)), place.site)
        events = self._turns.get((site, place.path), [])
        if place.turn is None:
            value = _stacked(events) if events else None
        else:
            value = events[place.turn].value if place.turn < len(events) else None
        return (
            None if value is None else arranged(value, shape, place.transposed, place.turn is None)
        )

    def failing_site(self, error: BaseException) -> Site | None:
        """The expression or statement that raised."""
        frames = learner_frames(error)
        if not frames:
            return None
        positions = list(frames[-1].tb_frame.f_code.co_positions())[frames[-1].tb_lasti // 2]
        line, end_line, column, end_column = positions
        ending = [
            site
            for site in self.sites
            if (site.node.end_lineno, site.node.end_col_offset) == (end_line, end_column)
        ]
        exact = [s for s in ending if (s.node.lineno, s.node.col_offset) == (line, column)]
        # A chain over several lines, and not the end of a loop's body.
        calls = [s for s in ending if isinstance(s.node, ast.Call) and s.line <= (line or 0)]
        holders = [
            site
            for site in self.sites
            if isinstance(site.node, ast.Call | ast.stmt)
            and (site.node.lineno, site.node.col_offset) == (line, column)
        ]
        return next(iter(exact + calls + holders), None)

    def operands_of(self, site: Site | None) -> list[Event]:
        """The latest values that went into `site`, without modules such as `np`."""
        events = self._recorder.operands_of(site) if site else ()
        return [event for event in events if type(event.raw) is not type(np)]

    @cached_property
    def constants(self) -> list[float]:
        """The single numbers that the code uses: likely slopes and bounds."""
        found = []
        for event in self.setup + self.events:
            if event.value is None or event.value.ndim or event.site.printed:
                continue
            turns = self._turns.get((event.site, event.path), [event])
            varies = not same_values(turns[0].value, turns[-1].value)  # a loop's counter
            if math.isfinite(number := float(event.value)) and number and not varies:
                found.append(number)
        return list(dict.fromkeys(found))[:MAX_CONSTANTS]

    def return_event(self) -> Event | None:
        """The `return` that ended the call."""
        return next((e for e in reversed(self.events) if e.site.returned and not e.path), None)

    def maker_of(self, raw: Any) -> Event | None:
        """The last expression that made or changed this very object."""
        events = [event for event in self.events if event.raw is raw]
        return next((e for e in events if e.value is events[-1].value), None)


def _stacked(events: list[Event]) -> Array | None:
    values = [event.value for event in events if event.value is not None]
    return np.array(values) if len({value.shape for value in values}) == 1 else None
