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
    """Whether they may name one person, as “Ada K. Lovelace” and “lovelaceada” do.

    One word in common is not enough: a class has several Smiths.
    """

    def is_in(name: str, whole: str) -> bool:
        words = _words(name)
        telling = [word for word in words if len(word) >= TELLING]
        wanted = telling if len(telling) > 1 else words
        return bool(wanted) and all(word in whole for word in wanted)

    return is_in(one, squeezed(other)) or is_in(other, squeezed(one))


def shares_a_word(name: str, other: str) -> bool:
    """Enough to bear out a platform, which knows who sent a file, but not a typed ID."""
    telling = (word for word in _words(name) if len(word) >= TELLING)
    return resembles(name, other) or any(word in squeezed(other) for word in telling)


def with_id(name: str, id: str) -> str:
    return f"{name} ({id})" if id and id != name else name


def as_text(cell: str) -> str:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
