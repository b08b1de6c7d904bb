"""What only the teacher can settle. Each request brings all the answers so far."""

from typing import Any


class Questions:
    def __init__(self, answers: dict[str, int]) -> None:
        self._answers = answers
        self.asked: list[dict[str, Any]] = []

    @property
    def are_open(self) -> bool:
        return any(each["key"] not in self._answers for each in self.asked)

    def ask(self, about: object, text: str, files: list[str], options: list[str]) -> int | None:
        """The place of the chosen option, if any. An answer lapses when `about` changes.

        That holds the facts behind the text and the options, and no words of any language.
        """
        key = repr(about)
        self.asked.append({"key": key, "text": text, "files": files, "options": options})
        return self._answers.get(key)
