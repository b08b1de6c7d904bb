"""Reads a folder's gettext files, each of which is named after its language."""

import gettext
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import PoFileError, PoFileParser

from forward_lab.authoring.files import ExerciseError, contents, read

MAX_PO = 10_000_000  # bytes. All of Forward Lab in one file is about a tenth of that
TAG = re.compile(r"[a-z]{2,3}(?:-([A-Z][a-z]{3}))?(?:-[A-Z]{2}|-\d{3})?(?:-(\w{4,8}))?")
KEYWORD = r"msg(?:ctxt|id|id_plural|str|str\[\d+\]) "
QUOTED_LINE = re.compile(rf'(?:{KEYWORD})?\s*"(?:[^"\\]|\\.)*"')


def standard(tag: str) -> str:
    """`PT_br` is `pt-BR`."""
    language, *rest = re.split("[-_]", tag.lower())
    cased = (each.upper() if len(each) == 2 else each.title() for each in rest)
    return "-".join([language, *cased])


def wider(tag: str) -> list[str]:
    """`es-MX`, then `es`."""
    parts = standard(tag).split("-")
    return ["-".join(parts[:end]) for end in range(len(parts), 0, -1)]


def locale_of(tag: str) -> Locale | None:
    for each in wider(tag):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(each, sep="-")
    return None


def is_tag(tag: str) -> bool:
    """`fr-old` and `fr-copy` are backups, which a site must not offer as languages."""
    match, known = TAG.fullmatch(tag), Locale("en")
    if not match:
        return False
    script, variant = match.groups()
    return (not script or script in known.scripts) and (
        not variant or variant.upper() in known.variants
    )


def files_in(folder: Path) -> dict[str, Path]:
    """By language."""
    found: dict[str, Path] = {}
    for path in (each for each in contents(folder) if each.suffix.lower() == ".po"):
        if not is_tag(tag := standard(path.stem)):
            raise ExerciseError(f"{path}: name it after its language, as in es.po or pt-BR.po.")
        if found.setdefault(tag, path) != path:
            raise ExerciseError(f"{path}: {found[tag].name} is for the same language. Keep one.")
    return found


def forms_of(message: Message) -> list[str]:
    text = message.string or ""
    return [text] if isinstance(text, str) else list(text)


def has_text(message: Message) -> bool:
    return any(map(str.strip, forms_of(message)))


class Catalogue(Catalog):
    """Babel's own forgets most of the header, and the second of two entries for one text."""

    header: Message | None = None

    def __setitem__(self, id: Any, message: Message) -> None:
        message.context = None  # a file has one translation of each text
        if not id:
            self.header = message
            try:
                super().__setitem__(id, message)
                gettext.c2py(self.plural_expr)
            except ValueError as error:
                fault = f"its header cannot be read: {error}. See Plural-Forms and the dates"
                raise _LineError(message.lineno, fault) from error
            return
        if (first := self.get(id)) is not None and has_text(first):
            if has_text(message) and forms_of(message) != forms_of(first):
                fault = f"line {first.lineno} translates the same text. Keep one"
                raise _LineError(message.lineno, fault)
            return
        self.delete(id)
        super().__setitem__(id, message)


class _LineError(Exception):
    """Its arguments are a line's number and the fault."""


@lru_cache(maxsize=256)
def _parsed(text: str, tag: str) -> Catalogue:
    # Babel cannot read a retired entry's earlier source, and takes a live one's for a comment.
    lines = [re.sub(r"^#~?\|.*", "", line.strip()) for line in text.split("\n")]
    for number, line in enumerate(lines, 1):
        # It would drop the first and the last character, whatever they are.
        if re.match(f'{KEYWORD}|"', line) and not QUOTED_LINE.fullmatch(line):
            raise _LineError(number, 'put the text between two " signs, and write any other as \\"')
    catalogue = Catalogue(locale_of(tag))
    PoFileParser(catalogue, abort_invalid=True).parse(lines)
    return catalogue


def catalogue_at(path: Path) -> Catalogue:
    """It is shared, so leave it as it is."""
    try:
        return _parsed(read(path.parent, path.name, MAX_PO), standard(path.stem))
    except _LineError as error:
        raise ExerciseError("{}, line {}: {}.".format(path, *error.args)) from error
    except PoFileError as error:
        raise ExerciseError(f"{path}, line {error.lineno + 1}: this is not gettext.") from error
    except ValueError as error:
        raise ExerciseError(f"{path}: this is not gettext: {error}.") from error


def by_source(messages: Iterable[Message]) -> dict[str, Message]:
    """By the singular, and without the header."""
    return {
        each.id if isinstance(each.id, str) else each.id[0]: each for each in messages if each.id
    }


def translated_in(catalogue: Catalog) -> set[str]:
    return set(by_source(filter(has_text, catalogue)))


def plural_forms(catalogue: Catalog) -> str:
    """The form for each count, as tutor/words.py and web/words.js look it up."""
    return "".join(map(str, map(gettext.c2py(catalogue.plural_expr), range(200))))
