"""A made-up language: right to left, 40% longer, and without a Latin letter of its own."""

import io
import re

from babel.messages.pofile import read_po, write_po

from forward_lab.authoring.files import BUILT_IN
from forward_lab.cli import main

TAG = "he-XB"
LETTERS = "אבגדהוזחטיכלמנסעפצקרשתךםןף"
# Code, formulas, blanks, the addresses of links and pictures, and words that hold a digit.
KEPT = re.compile(r"(`[^`]*`|\$\$.*?\$\$|\$[^$]*\$|\{[^}]*\}|\]\([^)]*\)|\w*\d\w*)", re.S)


def _longer(word):
    letters = [LETTERS[ord(each) - ord("a")] for each in word[0].lower()]
    return "".join(letters + letters[: round(0.48 * len(letters))])  # spaces do not grow


def made_up(text):
    pieces = enumerate(KEPT.split(text))
    return "".join(each if n % 2 else re.sub("[A-Za-z]+", _longer, each) for n, each in pieces)


def fill_in(path, translate=made_up):
    """As a translator's tool would. Where `translate` gives None, the entry stays as it is."""
    catalogue = read_po(io.BytesIO(path.read_bytes()))
    for message in filter(lambda each: each.id, catalogue):
        sources = message.id if message.pluralizable else [message.id]
        count = catalogue.num_plurals if message.pluralizable else 1
        forms = [translate(sources[min(form, len(sources) - 1)]) for form in range(count)]
        if all(forms):
            message.string = tuple(forms) if message.pluralizable else forms[0]
            message.flags.discard("fuzzy")
    with path.open("wb") as file:
        write_po(file, catalogue)


def translate_course(root, tag=TAG, translate=made_up):
    assert main(["translate", tag, str(root)]) == 0
    for path in root.rglob(f"{tag}.po"):
        fill_in(path, translate)
    return root


def made_up_course(root):
    """The whole built-in course, with a third language that comes from files alone."""
    outline = (BUILT_IN / "course.toml").read_text("utf-8")
    outline = re.sub(r'"([a-z0-9-]+)"(?=[,\]])', r'"builtin:\1"', outline)
    (root / "course.toml").write_text(outline, "utf-8")
    return translate_course(root)
