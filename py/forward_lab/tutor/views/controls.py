"""The controls that a figure declares. Each checks its setting, which may come from a link."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from forward_lab.tutor.views.numbers import worded

OPENED = Path("/opened")  # where the page puts a learner's files

Shown = dict[str, Any]  # what the page needs in order to draw a control


@dataclass(frozen=True)
class Slider:
    label: str
    low: float
    high: float
    value: float
    step: float = 1
    reading: Callable[[float], str] | None = None  # what is shown in place of the number

    def read(self, given: Any) -> tuple[float, Shown]:
        fits = type(given) in (int, float) and self.low <= given <= self.high
        value = given if fits else self.value
        if type(self.step) is type(self.low) is int:
            value = round(value)
        bounds = {"min": self.low, "max": self.high, "step": self.step}
        reading = self.reading and worded(self.reading(value))
        return value, {"kind": "slider", "value": value, "reading": reading, **bounds}


@dataclass(frozen=True)
class Number:
    label: str
    low: int
    high: int
    value: int

    def read(self, given: Any) -> tuple[int, Shown]:
        is_number = type(given) in (int, float)
        value = round(min(max(given, self.low), self.high)) if is_number else self.value
        return value, {"kind": "number", "value": value, "min": self.low, "max": self.high}


@dataclass(frozen=True)
class Button:
    label: str

    def read(self, given: Any) -> tuple[dict[str, Any] | None, Shown]:
        """The figure changes the dict in place, and the page sends it back with each request."""
        return given if isinstance(given, dict) else None, {"kind": "button"}


@dataclass(frozen=True)
class Choice:
    label: str
    options: Mapping[Any, str] | Sequence[Any]  # values, or the text for each value
    value: Any = None

    def read(self, given: Any) -> tuple[Any, Shown]:
        texts = self.options
        texts = texts if isinstance(texts, Mapping) else {each: str(each) for each in texts}
        value = next(each for each in (given, self.value, *texts) if each in list(texts))
        value = next(each for each in texts if each == value)  # JSON makes 1 of 1.0
        options = [(each, worded(text)) for each, text in texts.items()]
        return value, {"kind": "choice", "value": value, "options": options}


@dataclass(frozen=True)
class Text:
    label: str
    value: str = ""
    longest: int = 200

    def read(self, given: Any) -> tuple[str, Shown]:
        value = given[: self.longest] if isinstance(given, str) else self.value
        return value, {"kind": "text", "value": value, "longest": self.longest}


@dataclass(frozen=True)
class File:
    label: str
    accept: str = ""  # as in HTML: ".txt,.csv"
    megabytes: int = 20
    several: bool = False
    paste: str = ""  # the label of a box for pasting a text in its place

    def read(self, given: Any) -> tuple[Path | list[Path] | None, Shown]:
        listed = given if isinstance(given, list) else []
        paths = [Path(each).resolve() for each in listed if isinstance(each, str)]
        found = [path for path in paths if path.is_relative_to(OPENED) and path.is_file()]
        shown = {"kind": "file", **vars(self), "paste": worded(self.paste)}
        return found if self.several else next(iter(found), None), shown


Control = Slider | Number | Button | Choice | Text | File
