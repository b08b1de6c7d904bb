"""Lists the product's own text, by the part of the catalogue that it goes into."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from forward_lab.authoring.wording import Source, in_javascript, in_python
from tools.downloads import ROOT

# The first that a file's path matches. The build itself says what is in no other part.
PARTS = {
    "opening": r"web/(pages/opening|oldest-browsers)\.js",
    "build": r"py/forward_lab/authoring/",
    "class": r"web/(class/(?!hand-in)|pages/class)|py/forward_lab/classroom/",
    "playground": r"web/(playground/(?!handover)|pages/playground)|py/forward_lab/playground/",
    "class playground": r"py/forward_lab/spreadsheet",
    "lesson": "",
}
NO_TEXT = r"py/forward_lab/(_assets|authoring/template|cli\.py|bridge/warm_up)"


def _texts(path: Path, name: str) -> list[Source]:
    source = path.read_text("utf-8")
    if path.suffix == ".js":
        return in_javascript(source)
    # What the build tells an author stays in English.
    return in_python(source, only_said="/authoring/" in name and path.stem != "presets")


def _files() -> Iterator[tuple[Path, str]]:
    for path in sorted([*ROOT.glob("web/**/*.js"), *ROOT.glob("py/forward_lab/**/*.py")]):
        if not re.match(NO_TEXT, name := path.relative_to(ROOT).as_posix()):
            yield path, name


def wording() -> dict[str, list[tuple[Source, str]]]:
    parts: dict[str, dict[Source, str]] = defaultdict(dict)
    for path, name in _files():
        homes = next(homes for homes, pattern in PARTS.items() if re.match(pattern, name))
        for part, text in product(homes.split(), _texts(path, name)):
            parts[part].setdefault(text, name)
    for part in ("class", "playground"):
        parts[part] = {t: name for t, name in parts[part].items() if t not in parts["lesson"]}
    return {part: list(texts.items()) for part, texts in parts.items()}
