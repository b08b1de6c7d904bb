"""A source notebook as a list of blocks, whichever grader it was written for."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from forward_lab.authoring.files import MAX_DATA, ExerciseError

UNNAMED = re.compile(r"cell-\w+( \(by hand\))?")  # what Jupyter, or we, call a cell with no name


@dataclass
class Raw:
    """A cell as the file has it."""

    number: int  # from 1
    kind: str
    source: str
    metadata: dict[str, Any]
    shown: str | None  # the text of its saved output, if it was ever run
    attachments: dict[str, dict[str, Any]]


@dataclass
class Text:
    source: str
    attachments: dict[str, dict[str, Any]] = field(default_factory=dict)


@dataclass
class Code:
    """What students are given, and only run."""

    source: str


@dataclass
class Answer:
    starter: str
    solution: str


@dataclass
class Test:
    name: str
    points: float
    public: str = ""
    private: str = ""
    feedback: str = ""


@dataclass
class Task:
    """`blocks` run from its first line of text to its last test."""

    name: str
    blocks: list["Block"]
    by_hand: float | None = None  # its points, if the teacher marks it
    model: Text | None = None  # of a written answer
    remark: str = ""  # why its tests cannot be used

    @property
    def answers(self) -> list[Answer]:
        return [each for each in self.blocks if isinstance(each, Answer)]

    @property
    def tests(self) -> list[Test]:
        return [each for each in self.blocks if isinstance(each, Test)]


Block = Text | Code | Answer | Test


def _joined(text: str | list[str]) -> str:
    return "".join(text).replace("\r\n", "\n")


def _shown(cell: dict[str, Any]) -> str | None:
    outputs = cell.get("outputs", [])
    texts = (
        each.get("text", "")
        if each.get("name") == "stdout"
        else each.get("data", {}).get("text/plain", "")
        for each in outputs
    )
    return "".join(map(_joined, texts)) if outputs or cell.get("execution_count") else None


def read_cells(path: Path) -> list[Raw]:
    if path.stat().st_size > MAX_DATA:
        raise ExerciseError(f"{path}: it is larger than the limit of {MAX_DATA:,} bytes.")
    try:
        notebook = json.loads(path.read_bytes())
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
        cells = [
            Raw(
                number,
                cell["cell_type"],
                _joined(cell["source"]).strip("\n"),
                cell.get("metadata", {}),
                _shown(cell),
                cell.get("attachments") or {},
            )
            for number, cell in enumerate(notebook["cells"], start=1)
        ]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ExerciseError(
            f"{path}: it is not a whole Jupyter notebook of version 4. Open it in Jupyter, and "
            "save it again."
        ) from error
    if not str(language).lower().startswith("python"):
        raise ExerciseError(f"{path}: it is written in {language}, and only Python can be run.")
    return cells
