"""Words a mistake from a student's file in the teacher's language."""

import re
from string import Formatter
from typing import Any

from forward_lab.tutor.grading.case import sentence_around
from forward_lab.tutor.words import all_of, clause, say, say_count, translated

MAX_TEXT = 400  # characters, at each depth
PLAIN_BLANK = re.compile(r"\w+:\+?,?(\.\d)?[dfg%]?")


def _safe(sentence: str) -> str:
    """The file is the student's, and a blank can ask for an attribute or for any width."""
    blanks = (f"{name}:{spec}" for _, name, spec, _ in Formatter().parse(sentence) if name)
    if not all(map(PLAIN_BLANK.fullmatch, blanks)):
        raise ValueError(sentence)
    return sentence


def _each(blanks: dict[str, Any]) -> dict[str, Any]:
    return {name: _told(source) for name, source in blanks.items()}


def _told(source: Any) -> Any:
    match source:
        case str() | int() | float():
            return source
        case ["text", str(words)]:
            text = translated(words)
        case ["clause", words]:
            text = clause(str(_told(words)))
        case ["all", *items]:
            text = all_of([str(_told(each)) for each in items])
        case ["say", _, {"what": ["clause", _]} as blanks]:  # a translation may begin otherwise
            blanks = _each(blanks)
            text = say(sentence_around(blanks["what"], "line" in blanks), **blanks)
        case ["say", str(sentence), dict(blanks)]:
            text = say(_safe(sentence), **_each(blanks))
        case ["count", count, str(one), str(many), dict(blanks)]:
            text = say_count(count, _safe(one), _safe(many), **_each(blanks))
        case _:
            raise ValueError(source)
    return text[:MAX_TEXT]


def retold(source: Any) -> str | None:
    """From what `source_of` gave, or None if that is damaged."""
    try:
        return str(_told(source))
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        return None
