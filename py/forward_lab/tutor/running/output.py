"""Where a learner's prints and pictures go, and how the page hears of them while the code runs."""

import io
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from forward_lab.tutor.running.limits import MAX_OUTPUT, OutputLimit, on_tick
from forward_lab.tutor.running.printed import Picture, Printed, entries
from forward_lab.tutor.words import say

KEPT_OUTPUT = 20_000
MAX_PICTURES = 12  # in each stretch of output
TELL_EVERY = 0.12  # seconds. A run that is quicker is heard of only at its end

# Each is given all that the run has shown so far.
on_output: list[Callable[[list[dict[str, Any]]], None]] = []


class _Feed:
    def __init__(self) -> None:
        self.outputs: dict[Output, None] = {}
        self.is_behind = False
        self.due = time.monotonic() + TELL_EVERY

    def tell(self, at_once: bool = False) -> None:
        if self.is_behind and (at_once or time.monotonic() > self.due):
            self.is_behind, self.due, began = False, float("inf"), time.monotonic()
            for listener in on_output:
                listener([entry for each in self.outputs for entry in entries(each.text())])
            now = time.monotonic()
            self.due = now + max(TELL_EVERY, 10 * (now - began))


_feeds: list[_Feed] = []


@contextmanager
def live() -> Iterator[None]:
    """If Stop ends it, nothing else will show what it had printed, so the last of that is told."""
    _feeds.append(feed := _Feed())
    on_tick.append(feed.tell)
    try:
        yield
    except BaseException:
        feed.tell(at_once=True)
        raise
    finally:
        _feeds.pop()
        on_tick.pop()


class Output(io.TextIOBase):
    """Keeps the start of what is shown, and ends the run when that becomes a flood."""

    def __init__(self, takes_pictures: bool = True) -> None:
        self.takes_pictures = takes_pictures
        self._parts: list[str] = []
        self._length = 0
        self.pictures: list[tuple[int, Picture]] = []  # each with its place in the text

    @property
    def last_picture(self) -> Picture | None:
        """Unless something has been printed since."""
        place, picture = self.pictures[-1] if self.pictures else (-1, None)
        return picture if place == self._length else None

    def _changed(self) -> None:
        for feed in _feeds:
            feed.outputs[self], feed.is_behind = None, True

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._keep(text)
        self._changed()
        for feed in _feeds if text.endswith("\n") else ():
            feed.tell()  # a long call into NumPy may come next, and no tick comes during one
        return len(text)

    def _keep(self, text: str) -> None:
        if self._length < KEPT_OUTPUT:
            self._parts.append(text[: KEPT_OUTPUT - self._length])
        self._length += len(text)
        if self._length > MAX_OUTPUT:
            raise OutputLimit(
                say("The run printed more than {most:,} characters.", most=MAX_OUTPUT)
            )

    def show(self, picture: Picture) -> None:
        """A new picture, or one that has changed."""
        if not any(each is picture for _, each in self.pictures):
            self.pictures.append((self._length, picture))
        if len(self.pictures) > MAX_PICTURES:
            self._drop_a_picture()
        self._changed()

    def _drop_a_picture(self) -> None:
        self.pictures.pop()
        note = say("Only the first {most} pictures are shown.", most=MAX_PICTURES)
        self.pictures[-1][1]["notes"].append(note)
        self.takes_pictures = False

    def text(self) -> str:
        cut = f"\n… {say('The rest of the output is not shown.')}\n" * (self._length > KEPT_OUTPUT)
        printed = Printed("".join(self._parts) + cut)
        printed.pictures = self.pictures
        return printed


class RollingOutput(Output):
    """Keeps the end of what is shown, for code that may run for as long as it likes."""

    def _keep(self, text: str) -> None:
        self._parts.append(text[-KEPT_OUTPUT:])
        self._length += len(text)
        if len(self._parts) > 1000:
            self._parts = ["".join(self._parts)[-KEPT_OUTPUT:]]

    def _drop_a_picture(self) -> None:
        self.pictures.pop(0)
        note = say("Only the last {most} pictures are shown.", most=MAX_PICTURES)
        self.pictures[0][1]["notes"].append(note)

    def text(self) -> str:
        cut = f"… {say('The earlier output is not shown.')}\n" * (self._length > KEPT_OUTPUT)
        printed = Printed(cut + "".join(self._parts)[-KEPT_OUTPUT:])
        shift = self._length - len(printed)
        printed.pictures = [(max(place - shift, 0), each) for place, each in self.pictures]
        return printed


class Silence(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)
