"""What a file leaves open is asked, and never guessed."""

from forward_lab.playground.state import Json


class NeedsAnswerError(Exception):
    """Its argument is what the page has to ask."""


def answer_to(answers: Json, key: str, text: str, options: dict[str, str]) -> str:
    """One of the keys of `options`. The page adds it to `answers`, and asks again."""
    if key not in answers:
        asked = {"key": key, "text": text, "options": list(options.items()), "answers": answers}
        raise NeedsAnswerError(asked)
    return str(answers[key])
