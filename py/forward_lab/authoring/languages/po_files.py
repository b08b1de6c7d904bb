"""Reads and updates a folder's gettext files, each of which is named after its language."""

import gettext
import io
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog
from babel.messages.plurals import get_plural
from babel.messages.pofile import PoFileError, read_po, write_po

from forward_lab.authoring.files import ExerciseError, contents, read
from forward_lab.authoring.outline import LANGUAGE_TAG
from forward_lab.authoring.wording import Source

MAX_PO = 10_000_000  # bytes. All of Forward Lab in one file is about a tenth of that
# Babel would check blanks by rules of its own, and stamp a locale that it may not know.
HEADER = """msgid ""
msgstr ""
"Language: {tag}\\n"
"MIME-Version: 1.0\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Content-Transfer-Encoding: 8bit\\n"
"Plural-Forms: nplurals={count}; plural={rule};\\n"

"""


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


def files_in(folder: Path) -> dict[str, Path]:
    """By language."""
    found: dict[str, Path] = {}
    for path in (each for each in contents(folder) if each.suffix.lower() == ".po"):
        if not re.fullmatch(LANGUAGE_TAG, tag := standard(path.stem)):
            raise ExerciseError(f"{path}: name it after its language, as in es.po or pt-BR.po.")
        if found.setdefault(tag, path) != path:
            raise ExerciseError(f"{path}: {found[tag].name} is for the same language. Keep one.")
    return found


def _read(text: str, tag: str) -> Catalog:
    # `read` has decoded it, whatever its header says.
    data = re.sub(r"(?im)^(\"Content-Type:.*charset=)[\w-]+", r"\1UTF-8", text, count=1).encode()
    catalogue = read_po(io.BytesIO(data), locale_of(tag), charset="utf-8", abort_invalid=True)
    gettext.c2py(catalogue.plural_expr)
    return catalogue


_parsed = lru_cache(maxsize=256)(_read)


def catalogue_at(path: Path) -> Catalog:
    try:
        return _parsed(read(path.parent, path.name, MAX_PO), standard(path.stem))
    except PoFileError as error:
        raise ExerciseError(f"{path}, line {error.lineno + 1}: this is not gettext.") from error
    except ValueError as error:
        raise ExerciseError(f"{path}: its header cannot be read: {error}.") from error


def translated_in(catalogue: Catalog) -> set[str]:
    ids = (message.id for message in catalogue if message.id and any(message.string or ""))
    return {id if isinstance(id, str) else id[0] for id in ids}


def plural_forms(catalogue: Catalog) -> str:
    """The form for each count, as tutor/words.py and web/words.js look it up."""
    return "".join(map(str, map(gettext.c2py(catalogue.plural_expr), range(200))))


def update(path: Path, wanted: Mapping[Source, str], like: Catalog | None) -> None:
    """`wanted` says where each text is. One that has changed keeps its translation, as stale.

    A new file gets the plural forms of `like`, since a language has one rule on a site.
    """
    tag, template = standard(path.stem), Catalog()
    for source, where in wanted.items():
        template.add(source, locations=[(where, None)])  # type: ignore[list-item]
    count, rule = (
        (like.num_plurals, like.plural_expr) if like else get_plural(locale_of(tag) or "en")
    )
    header = HEADER.format(tag=tag.replace("-", "_"), count=count, rule=rule)
    catalogue = _read(read(path.parent, path.name, MAX_PO) if path.exists() else header, tag)
    catalogue.update(template)
    for message in (*catalogue, *catalogue.obsolete.values()):
        message.flags &= {"fuzzy"}
    catalogue.obsolete = {
        id: old for id, old in catalogue.obsolete.items() if any(old.string or "")
    }
    written = io.BytesIO()
    write_po(written, catalogue, width=0, omit_header=True)
    path.write_bytes(header.encode() + written.getvalue().rstrip() + b"\n")
