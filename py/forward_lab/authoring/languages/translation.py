"""One language of a course: which file translates each text, and what has been asked for."""

import html
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from babel.messages.catalog import Catalog

from forward_lab.authoring.files import BUILT_IN
from forward_lab.authoring.languages.arithmetic import with_arithmetic
from forward_lab.authoring.languages.faithful import difference
from forward_lab.authoring.languages.po_files import (
    catalogue_at,
    files_in,
    forms_of,
    has_text,
    locale_of,
    standard,
    wider,
)
from forward_lab.authoring.outline import Outline, is_built_in
from forward_lab.authoring.wording import Source, singular
from forward_lab.tutor.words import key_of

UNTRANSLATED = "\u2066{}\u2069\u2060"  # invisible, and web/components/text.js makes it a `lang`


def as_html(text: str) -> str:
    marked = UNTRANSLATED.format("(.*?)")
    return re.sub(marked, r'<span lang="en" dir="ltr">\1</span>', html.escape(text), flags=re.S)


def direction_of(tag: str) -> str:
    return locale.text_direction if (locale := locale_of(tag)) else "ltr"


def unwrapped(text: str) -> str:
    """A paragraph is the same text wherever its lines end, unless Markdown keeps the break."""
    return re.sub(r"(?<![\\ ]) ?\n[ \t]*", " ", text.strip())


class Translation:
    def __init__(self, tag: str, home: Path, written_in: str) -> None:
        """`home` is the course's folder, and `written_in` the language of its own exercises."""
        self.tag, self.home, self.written_in = tag, home, written_in
        # By the file that has, or should have, their translations. With where each text is.
        self.asked: dict[Path, dict[Source, str]] = defaultdict(dict)
        self.missing: dict[Path, set[Source]] = defaultdict(set)
        self.faults: dict[Path, dict[Source, str]] = defaultdict(dict)

    def of(self, folder: Path) -> "Words":
        return Words(self, folder)

    def owns(self, path: Path) -> bool:
        return is_built_in(self.home) or not is_built_in(path)


def own_language(outline: Outline, home: Path) -> Translation:
    tag = outline.config.get("language", "en")
    return Translation(standard(tag), home, tag)


@dataclass
class Words:
    """The translations of one folder's text. The product's own belongs to the built-in course."""

    translation: Translation
    folder: Path

    @cached_property
    def written_in(self) -> str:
        return "en" if is_built_in(self.folder) else self.translation.written_in

    @cached_property
    def is_native(self) -> bool:
        return wider(self.written_in)[-1] == wider(self.translation.tag)[-1]

    @cached_property
    def is_right_to_left(self) -> bool:
        return direction_of(self.translation.tag) == "rtl"

    @cached_property
    def _is_borrowed(self) -> bool:
        return is_built_in(self.folder) and not is_built_in(self.translation.home)

    @cached_property
    def catalogues(self) -> dict[Path, Catalog]:
        """The first that has a text wins. A course can overrule what is built in."""
        home = self.translation.home
        folders = [home, self.folder, BUILT_IN] if self._is_borrowed else [self.folder, home]
        folders += [BUILT_IN] * is_built_in(self.folder)
        found = list(map(files_in, folders))
        paths = (
            files[tag] for files in found for tag in wider(self.translation.tag) if tag in files
        )
        return {path: catalogue_at(path) for path in paths}

    @cached_property
    def _file(self) -> Path:
        folder = self.translation.home if self._is_borrowed else self.folder
        return files_in(folder).get(self.translation.tag, folder / f"{self.translation.tag}.po")

    def find(
        self, source: Source, where: str, fault_in: Callable[[str], str] = lambda _: ""
    ) -> list[str] | None:
        """Its forms, unless the translation is missing, stale, unfaithful or otherwise faulty."""
        translation = self.translation
        for path, catalogue in self.catalogues.items():
            if not (message := catalogue.get(singular(source))) or not message.id:
                continue
            if has_text(message):  # so that it stays in its file, even while another is used
                translation.asked[path].setdefault(source, where)
            forms = forms_of(message)
            is_same = source == (message.id if isinstance(message.id, str) else tuple(message.id))
            if message.fuzzy or not is_same or not all(map(str.strip, forms)):
                continue
            if not (fault := difference(source, forms) or fault_in(forms[0])):
                return forms
            translation.faults[path][source] = fault
            return None
        if not self.is_native:
            translation.asked[self._file].setdefault(source, where)
            translation.missing[self._file].add(source)
        return None

    def _marked(self, source: str) -> str:
        is_foreign_english = not self.is_native and wider(self.written_in)[-1] == "en"
        return UNTRANSLATED.format(source) if is_foreign_english else source

    def _in_order(self, text: str) -> str:
        return with_arithmetic(text, "\u2068{}\u2069".format) if self.is_right_to_left else text

    def text(self, source: str, where: str) -> str:
        """For plain text, which has no other way to carry its language."""
        if not source.strip():
            return source
        found = self.find(source, where)
        return self._in_order(found[0]) if found else self._marked(source)

    def table(self, sources: dict[Source, str]) -> dict[str, str | list[str]]:
        """As `say` looks them up. `sources` says where each is."""
        table: dict[str, str | list[str]] = {}
        for source, where in sources.items():
            if isinstance(source, str):
                table |= (
                    {key_of(source): text} if (text := self.text(source, where)) != source else {}
                )
            elif forms := self.find(source, where):
                table[key_of(source[0])] = list(map(self._in_order, forms))
        return table
