"""Text for users. Each is a whole sentence with named blanks, so that it can be translated."""

import json
import math
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Integral, Real
from pathlib import Path
from string import Formatter
from typing import Any

MAX_QUOTE = 60
MAX_LISTED = 5
GROUP_GAP = "\u202f"  # code has a decimal point, so neither a point nor a comma can part thousands

Texts = Mapping[str, str | Sequence[str]]  # by `key_of` the source. A list has the plural forms


@dataclass(frozen=True)
class Language(Formatter):
    """What a catalogue holds. web/words.js reads the same one."""

    tag: str = "en"
    direction: str = "ltr"
    plurals: str = "10" + "1" * 198  # the form for each count. Larger ones go as 100 to 199 do
    pair: str = "{0} and {1}"
    comma: str = "{0}, {1}"
    texts: Texts = field(default_factory=dict)

    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        if "," in format_spec:
            text = text.replace(",", GROUP_GAP)
        return f"\u2068{text}\u2069" if self.direction == "rtl" and text else text


class Said(str):
    """Text that knows how it was made, so that a teacher can be told it in another language."""

    how: tuple[Any, ...]

    def __str__(self) -> str:
        return self  # as an error's message too

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (super().__str__(),)


def _said(text: str, *how: Any) -> str:
    said = Said(text)
    said.how = how
    return said


def source_of(value: object) -> Any:
    """JSON that is the same in every language. classroom/retelling.py reads it."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        return float(value)
    if not isinstance(value := str(value), Said):
        return value
    *parts, last = value.how
    if not isinstance(last, dict):
        return [*map(source_of, value.how)]
    shown = {name for part in parts for name in re.findall(r"{(\w+)", str(part))}
    blanks = {name: source_of(each) for name, each in last.items() if name in shown}
    return [*map(source_of, parts), blanks]


ENGLISH = Language()
_spoken: list[tuple[Language, Texts]] = [(ENGLISH, {})]


@lru_cache(maxsize=4)
def language_in(*files: str) -> Language:
    """The page puts the parts of a catalogue in the sandbox, and names them in each request."""
    parts = [json.loads(Path(file).read_bytes()) for file in files]
    texts = {key: text for part in parts for key, text in part["texts"].items()}
    return Language(**parts[0] | {"texts": texts}) if parts else ENGLISH


@contextmanager
def speaking(language: Language | None = None, words: Texts | None = None) -> Iterator[None]:
    """`words` are those of one exercise. Without a language, the one that is spoken stays."""
    _spoken.append((language or _spoken[-1][0], words or {}))
    try:
        yield
    finally:
        _spoken.pop()


def spoken() -> Language:
    return _spoken[-1][0]


def key_of(source: str) -> str:
    """A catalogue that held the English too would be twice the size."""
    return f"{zlib.crc32(source.encode(errors='replace')):x}"


def _found(source: str) -> str | Sequence[str] | None:
    language, words = _spoken[-1]
    if not (words or language.texts):
        return None
    return words.get(key := key_of(source)) or language.texts.get(key)


def wording(text: str) -> str:
    """Marks text that is said later, and that does not begin as a sentence does."""
    return text


def translated(text: str) -> str:
    """For text without blanks, such as an author's name for a test."""
    if isinstance(text, Said):
        return text
    found = _found(text)
    return _said(found if isinstance(found, str) else text, "text", text)


def clause(text: str) -> str:
    """An author's words, to stand inside a sentence."""
    return _said(translated(text).rstrip("."), "clause", text)


def _filled(sentence: str, blanks: Mapping[str, object]) -> str:
    if spoken() is ENGLISH:
        return sentence.format_map(blanks)
    return spoken().vformat(sentence, (), blanks)


def say(sentence: str, **blanks: object) -> str:
    return _said(_filled(translated(sentence), blanks), "say", sentence, blanks)


def say_count(count: float, one: str, many: str, **blanks: object) -> str:
    """The sentence whose plural suits `count`, which is also a blank."""
    forms, language = _found(one), spoken()
    if forms is None or isinstance(forms, str):
        forms, language = (one, many), ENGLISH
    whole = int(size) if (size := abs(count)) % 1 == 0 else None
    form = -1 if whole is None else int(language.plurals[min(whole, 100 + whole % 100)])
    text = _filled(forms[min(form, len(forms) - 1)], {"count": count, **blanks})
    return _said(text, "count", count, one, many, blanks)


def shorten(text: str) -> str:
    """A learner's code, to stand between backticks."""
    text = " ".join(text.replace("`", "'").split())
    return text if len(text) <= MAX_QUOTE else text[:MAX_QUOTE] + "…"


def _with_commas(items: Sequence[str]) -> str:
    return spoken().comma.format("", "").join(items)


def listed(names: Sequence[object], form: str = "`{}`") -> str:
    """The first few, with commas between them."""
    return _with_commas([*map(form.format, names[:MAX_LISTED]), *"…" * (len(names) > MAX_LISTED)])


def all_of(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    if len(items) < 2:
        return items[0] if items else ""
    return _said(spoken().pair.format(_with_commas(items[:-1]), items[-1]), "all", *items)
