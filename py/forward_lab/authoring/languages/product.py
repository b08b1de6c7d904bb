"""The text of the pages and the tutor in one language, and how a site describes that language."""

import gzip
import json
from dataclasses import asdict, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from forward_lab.authoring.addresses import Files, address, short_hash
from forward_lab.authoring.files import BUILT_IN, TEMPLATES
from forward_lab.authoring.languages.po_files import locale_of, plural_forms
from forward_lab.authoring.languages.translation import Translation, direction_of
from forward_lab.authoring.wording import Source, singular
from forward_lab.tutor.words import ENGLISH, Language, key_of

PARTS = ("lesson", "playground", "class")  # each needs the first too
OPENING = "opening"  # what a page says when its code cannot load, so it is in the page


@cache
def _listed(path: Path, _changed: int) -> dict[str, dict[Source, str]]:
    return {
        part: {(text if isinstance(text, str) else tuple(text)): where for text, where in texts}
        for part, texts in json.loads(path.read_bytes()).items()
    }


def sources() -> dict[str, dict[Source, str]]:
    """By part, with where each is. tools/wording.py lists them when the assets are built."""
    path = TEMPLATES / "wording.json"
    return _listed(path, path.stat().st_mtime_ns) if path.exists() else {}


@lru_cache(maxsize=8)
def language_of(translation: Translation) -> Language:
    """English, unless some file translates some of it."""
    words, tag = translation.of(BUILT_IN), translation.tag
    if words.is_native and not words.catalogues:
        return ENGLISH
    texts = words.table(
        {text: where for part in sources().values() for text, where in part.items()}
    )
    if all(text[0].startswith("\u2066") for text in texts.values()):
        return ENGLISH
    plurals = plural_forms(next(iter(words.catalogues.values())))
    language = Language(tag, direction_of(tag), plurals, texts=texts)
    if not (locale := locale_of(tag)):
        return language
    lists = locale.list_patterns["standard"]
    return replace(language, pair=lists["2"], comma=lists["middle"])


def _texts(language: Language, part: str) -> dict[str, Any]:
    keys = (key_of(singular(text)) for text in sources().get(part, ()))
    return {key: language.texts[key] for key in keys if key in language.texts}


def described(tag: str, language: Language) -> tuple[dict[str, Any], Files]:
    """The catalogue is packed here, so that it is small on a host that compresses nothing."""
    locale = locale_of(tag)
    name = (locale and locale.display_name) or tag
    about: dict[str, Any] = {"tag": tag, "name": name[0].upper() + name[1:]}
    about["direction"], files = direction_of(tag), {}
    for part in PARTS if language is not ENGLISH else ():
        catalogue = asdict(replace(language, texts=_texts(language, part)))
        packed = gzip.compress(json.dumps(catalogue, ensure_ascii=False).encode(), mtime=0)
        files[path := f"languages/{tag}/{short_hash(packed)}/{part}.bin"] = packed
        about.setdefault("words", {})[part] = address(path, packed)
    return about, files


def opening_words(language: Language) -> dict[str, Any]:
    return _texts(language, OPENING)
