"""People's names, as students type them and as platforms put them in a file's name."""

import re
import unicodedata

MAX_NAME = 200
TELLING = 3  # letters: a shorter word is inside too many names


def tidy(text: str) -> str:
    """One line, composed: macOS writes an accent as a character of its own."""
    return " ".join(unicodedata.normalize("NFC", text[:MAX_NAME]).split())


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def squeezed(name: str) -> str:
    """Its letters and digits alone, which is as much as every platform keeps."""
    return "".join(_words(name))


def resembles(one: str, other: str) -> bool:
    """Whether they may name one person, as “Ada K. Lovelace” and “lovelaceada” do."""

    def is_in(name: str, whole: str) -> bool:
        found = {word: word in whole for word in _words(name)}
        telling = any(found[word] for word in found if len(word) >= TELLING)
        return telling or (bool(found) and all(found.values()))

    return is_in(one, squeezed(other)) or is_in(other, squeezed(one))


def with_id(name: str, id: str) -> str:
    return f"{name} ({id})" if id and id != name else name


def as_text(cell: str) -> str:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
