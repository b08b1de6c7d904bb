"""Brings a .po file up to date with its source, and loses nothing that a translator wrote."""

import io
import re
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.plurals import get_plural
from babel.messages.pofile import escape, write_po

from forward_lab.authoring.languages.po_files import (
    Catalogue,
    by_source,
    catalogue_at,
    forms_of,
    has_text,
    locale_of,
    standard,
)
from forward_lab.authoring.wording import Source, singular


class Merge:
    def __init__(self, path: Path, wanted: Mapping[Source, str]) -> None:
        """`wanted` says where each text is."""
        self.path, self.wanted = path, wanted
        self.old = catalogue_at(path) if path.exists() else Catalogue()
        self.listed = by_source(self.old)
        self.written = by_source(filter(has_text, [*self.old.obsolete.values(), *self.old]))
        asked = set(map(singular, wanted))
        self.unused = {text: each for text, each in self.written.items() if text not in asked}
        self._leaving = [text for text in self.unused if text in self.listed]

    def earlier(self, source: Source) -> Message | None:
        """Its own entry, or for a new text, that of a like one which has just gone."""
        if (text := singular(source)) in self.written or text in self.listed:
            return self.written.get(text)
        return next(map(self.unused.get, get_close_matches(text, self._leaving, 1)), None)

    def _entry(self, source: Source, moved: Mapping[str, Message], count: int) -> Message:
        text = singular(source)
        old = self.written.get(text) or moved.get(text) or self.earlier(source)
        forms = [*(forms_of(old) if old else ()), *[""] * count][:count]
        entry = Message(source, forms[0] if isinstance(source, str) else tuple(forms))
        entry.locations, entry.flags = [(self.wanted[source], None)], set()  # type: ignore[list-item]
        if noted := old or self.listed.get(text):
            entry.user_comments = noted.user_comments
        if old and (old.fuzzy or old.id != source):
            entry.flags = {"fuzzy"}
            [before] = by_source([old])
            # What the translation was made for, however often the source has changed since.
            entry.auto_comments = old.auto_comments if old.fuzzy else [f"The source was: {before}"]
        return entry

    def _retired(self) -> Iterable[Message]:
        for old in self.unused.values():
            entry = Message(old.id, old.string, user_comments=old.user_comments)
            entry.flags = old.flags & {"fuzzy"}
            yield entry

    def write(self, like: Catalog | None, moved: Mapping[str, Message]) -> Collection[Message]:
        """Gives its entries. `moved` are translations that other files no longer need.

        A new file gets the plural forms of `like`, since a language has one rule on a site.
        """
        tag = standard(self.path.stem)
        like = self.old if self.old.header or self.listed else like
        count, rule = (
            get_plural(locale_of(tag) or "en")
            if like is None
            else (like.num_plurals, like.plural_expr)
        )
        plurals = f"nplurals={count}; plural={rule};"
        entries = [self._entry(source, moved, count) for source in self.wanted]
        retired = re.sub(r"(?m)^(?=[^#\n])", "#~ ", _text(self._retired(), plurals))
        text = _header(tag, plurals, self.old.header) + _text(entries, plurals) + retired
        self.path.write_bytes(text.rstrip().encode() + b"\n")
        return entries


def _header(tag: str, plurals: str, old: Message | None) -> str:
    """Babel's would stamp a date, and a locale that it may not know."""
    fields = dict(re.findall(r"(?m)^([\w-]+): *(.*)", forms_of(old)[0])) if old else {}
    fields |= {
        "Language": tag.replace("-", "_"),
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": plurals,
    }
    comments = (f"# {each}".rstrip() for each in (old.user_comments if old else ()))
    lines = (escape(f"{name}: {value}\n") for name, value in fields.items())
    return "\n".join([*comments, 'msgid ""', 'msgstr ""', *lines, "\n"])


def _text(entries: Iterable[Message], plurals: str) -> str:
    catalogue, written = Catalog(), io.BytesIO()
    catalogue.mime_headers = [("Plural-Forms", plurals)]
    for entry in entries:
        catalogue[entry.id] = entry
    write_po(written, catalogue, width=0, omit_header=True)
    return written.getvalue().decode()
