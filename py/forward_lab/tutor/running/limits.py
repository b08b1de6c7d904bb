"""The limits on a run: time, depth, and calls that cannot work in a browser."""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import NoReturn

from forward_lab.tutor.running.printed import VIEWS
from forward_lab.tutor.running.speed import slowness
from forward_lab.tutor.words import say

FILENAME = "solution.py"
PROMPT_FILENAME = "<console>"
IMPORTED = "<import "  # how the file name of an imported exercise starts
CELLS = "<cell "  # and that of a teacher's cell, which runs beside the learner's code
LEARNERS_FILES = (FILENAME, PROMPT_FILENAME, IMPORTED, CELLS)
MAX_OUTPUT = 200_000
# Plain calls take no C stack. Python watches the others from 3.14 on, as in the browser.
MAX_DEPTH = 6000 if sys.version_info >= (3, 14) else 3100
TICK = 0.02
QUICK = 0.25  # of the limit; only a longer run has the device's speed measured
MAX_ASIDE = 60  # seconds off the clock


# These are not Exceptions, so that a learner's `except Exception` lets them through.
class RunEnded(BaseException):
    """Ends the whole run, not only the call in progress."""


class TimeLimit(RunEnded):
    def __init__(self, seconds: float) -> None:
        super().__init__(
            say("The run passed its time limit of {limit:.3g} seconds.", limit=seconds)
        )
        self.seconds = seconds


class OutputLimit(BaseException):
    pass


class NoKeyboard(BaseException):
    pass


# Each is told how many seconds are left whenever a run is given more. The page's watchdog listens.
on_extension: list[Callable[[float], None]] = []
on_tick: list[Callable[[], None]] = []


class Clock:
    """Counts the time between ticks, unless it went on importing a library or on drawing."""

    def __init__(self, seconds: float, files: tuple[str, ...]) -> None:
        self.seconds, self._files = seconds, files
        self._used = self._aside = 0.0
        self._scaled = False
        self._last = time.monotonic()

    def tick(self, frame: FrameType | None) -> None:
        place = self._place(frame)
        now = time.monotonic()
        elapsed, self._last = now - self._last, now
        if place == "aside" and self._aside < MAX_ASIDE:
            self._aside += elapsed
            self._extended()
            return
        self._used += elapsed
        if self._used > QUICK * self.seconds and not self._scaled:
            self._scaled = True
            self.seconds *= slowness()
            self._extended()
        if place and self._used > self.seconds:
            raise TimeLimit(self.seconds)

    def _extended(self) -> None:
        if self is _clocks[0]:
            for listener in on_extension:
                listener(max(self.seconds - self._used, 0))

    def _place(self, frame: FrameType | None) -> str | None:
        while frame:
            file = frame.f_code.co_filename
            if file.startswith(self._files):
                return "code"
            is_drawing = str(frame.f_globals.get("__name__")).startswith(VIEWS)
            if is_drawing or file.startswith("<frozen importlib"):
                return "aside"
            frame = frame.f_back
        return None


_clocks: list[Clock] = []


def _on_tick(_signal: int, frame: FrameType | None) -> None:
    caller = frame
    while caller:
        if caller.f_code is _on_tick.__code__:  # measuring the speed takes more than one tick
            return
        caller = caller.f_back
    for listener in on_tick:
        listener()
    for clock in _clocks:
        clock.tick(frame)


@contextmanager
def time_limit(seconds: float, files: tuple[str, ...] = LEARNERS_FILES) -> Iterator[None]:
    """Raise TimeLimit inside code from `files`, never in ours, once `seconds` have passed.

    A slow device gets more, and imports and pictures do not count. Limits may be nested.
    """
    if sys.platform == "win32":  # no alarm signal: Ctrl+C ends a native check instead
        yield
        return
    timer = not _clocks and sys.platform != "emscripten"  # in the browser, the worker sends ticks
    previous = signal.signal(signal.SIGALRM, _on_tick)
    _clocks.append(Clock(seconds, files))
    if timer:
        signal.setitimer(signal.ITIMER_REAL, TICK, TICK)
    try:
        yield
    finally:
        _clocks.pop()
        if timer:
            signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


@contextmanager
def depth_limit(calls: int = MAX_DEPTH) -> Iterator[None]:
    """Allows that many calls from here. Whatever limit the code inside sets ends with it."""
    previous, frame, depth = sys.getrecursionlimit(), sys._getframe(), 0
    while frame.f_back:
        frame, depth = frame.f_back, depth + 1
    sys.setrecursionlimit(depth + calls)
    try:
        yield
    finally:
        sys.setrecursionlimit(previous)


def refuse_input(*_prompt: object, **_options: object) -> NoReturn:
    raise NoKeyboard(say("There is no keyboard input during a run."))


def interruptible_sleep(seconds: float) -> None:
    """The browser's sleep cannot be interrupted, so wait where the time limit can reach."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass
