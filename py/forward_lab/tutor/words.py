"""Text for users. Each is a whole sentence with named blanks, so that it can be translated."""

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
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
    found = _found(text)
    return found if isinstance(found, str) else text


def _filled(sentence: str, blanks: Mapping[str, object]) -> str:
    if spoken() is ENGLISH:
        return sentence.format_map(blanks)
    return spoken().vformat(sentence, (), blanks)


def say(sentence: str, **blanks: object) -> str:
    return _filled(translated(sentence), blanks)


def say_count(count: float, one: str, many: str, **blanks: object) -> str:
    """The sentence whose plural suits `count`, which is also a blank."""
    forms, language = _found(one), spoken()
    if forms is None or isinstance(forms, str):
        forms, language = (one, many), ENGLISH
    whole = int(size) if (size := abs(count)) % 1 == 0 else None
    form = -1 if whole is None else int(language.plurals[min(whole, 100 + whole % 100)])
    return _filled(forms[min(form, len(forms) - 1)], {"count": count, **blanks})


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
        return "".join(items)
    return spoken().pair.format(_with_commas(items[:-1]), items[-1])
