"""Text for learners. Each is a whole sentence with named blanks, so that it can be translated."""

from collections.abc import Sequence

MAX_QUOTE = 60
MAX_LISTED = 5


def say(sentence: str, **blanks: object) -> str:
    return sentence.format(**blanks)


def shorten(text: str) -> str:
    """A learner's code, to stand between backticks."""
    text = " ".join(text.replace("`", "'").split())
    return text if len(text) <= MAX_QUOTE else text[:MAX_QUOTE] + "…"


def listed(names: Sequence[object], form: str = "`{}`") -> str:
    return ", ".join(map(form.format, names[:MAX_LISTED])) + ", …" * (len(names) > MAX_LISTED)
