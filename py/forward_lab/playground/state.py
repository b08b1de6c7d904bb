"""Everything that the playground is, in one schema.

Undo, saving, links, embeds and exports all take this one value. How it is looked at (Off, which
output) is no part of it. It may come from a link, so every setting is checked on the way in.
"""

import base64
from collections.abc import Collection
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

import backward
import forward
from forward_lab.playground.descent import FEATURES
from forward_lab.playground.shapes import SHAPES
from forward_lab.training import checkpoint
from forward_lab.tutor.words import say

Json = dict[str, Any]
# `{"bytes": base64}`. The page turns a large one into `{"file": path}`, to send it only once.
Packed = dict[str, str]

MAX_PAINTED = 2000
MAX_SEED = 2**31


def packed(data: bytes) -> Packed:
    return {"bytes": base64.b64encode(data).decode()}


def unpacked(held: Packed) -> bytes:
    return Path(held["file"]).read_bytes() if "file" in held else base64.b64decode(held["bytes"])


def held(tree: Any) -> Json:
    data, layout = checkpoint.written(tree)
    return packed(data) | {"layout": layout}


def taken_up(kept: Any) -> Any:
    """Version 2 kept a plain number, or a row of floats with no layout."""
    if not isinstance(kept, dict):
        return kept
    data = unpacked(kept)
    return checkpoint.read(data, kept["layout"]) if "layout" in kept else np.frombuffer(data).copy()


class Code(NamedTuple):
    forward: str
    backward: str


STOCK = Code(*(Path(str(module.__file__)).read_text("utf-8") for module in (forward, backward)))


def _between(default: float, low: float, high: float) -> Any:
    kinds = (int,) if isinstance(default, int) else (int, float)
    wanted = (
        "`{name}` must be a number from {low:,} to {high:,}."
        if float in kinds
        else "`{name}` must be a whole number from {low:,} to {high:,}."
    )
    return field(
        default=default,
        metadata={
            "fits": lambda value: type(value) in kinds and low <= value <= high,
            "wanted": lambda name: say(wanted, name=name, low=low, high=high),
        },
    )


def _among(default: str, options: Collection[str]) -> Any:
    def wanted(name: str) -> str:
        return say("`{name}` must be one of {names}.", name=name, names=", ".join(options))

    return field(default=default, metadata={"fits": list(options).__contains__, "wanted": wanted})


@dataclass(frozen=True)
class _Settings:
    @classmethod
    def read(cls, given: Json | None) -> Self:
        chosen = {}
        for each in fields(cls):
            if (value := (given or {}).get(each.name)) is None:
                continue
            if each.metadata and not each.metadata["fits"](value):
                raise ValueError(each.metadata["wanted"](each.name))
            chosen[each.name] = value
        return cls(**chosen)


@dataclass(frozen=True)
class Data(_Settings):
    # A table is a CSV file, given rows are those of the element's `train()`, and digits a lesson's.
    source: str = _among("none", ["none", *SHAPES, "painted", "table", "given", "digits"])
    count: int = _between(500, 10, 100_000)
    noise: float = _between(0.0, 0, 1)
    test: float = _between(0.5, 0, 0.9)  # the share that is held out
    seed: int = _between(1, 0, MAX_SEED)
    points: list[list[float]] = field(default_factory=list)  # painted: x1, x2, class
    table: Json | None = None  # file and name, any answers, then target, columns and classify


@dataclass(frozen=True)
class Training(_Settings):
    rate: float = _between(0.03, 0, 1_000_000)
    batch: int = _between(10, 1, MAX_SEED)
    optimiser: str = "plain"  # the learner may add their own
    l1: float = _between(0.0, 0, 100)
    l2: float = _between(0.0, 0, 100)
    init: str = _among("he", ["he", "xavier", "uniform", "zeros"])
    seed: int = _between(1, 0, MAX_SEED)  # of the first weights, and of each epoch's order
    slow: bool = False


@dataclass(frozen=True)
class Run:
    """How far training has come."""

    origin: Json  # the network that Restart goes back to
    epoch: int = 0
    row: int = 0  # within the epoch
    steps: int = 0
    first_loss: float = 0.0
    loss_sum: float = 0.0  # over the rows of this epoch so far
    # What it takes to go on, and to repeat it: `start`, `legs`, `weights` and `memory`. Any change
    # that the legs cannot describe, such as a weight set by hand, begins a new record.
    record: Json | None = None


@dataclass(frozen=True)
class State:
    network: Json  # a recipe. It takes raw values, whatever training standardises
    features: list[str] | None = None  # what the first layer takes in place of x1 and x2
    seeded: bool = False  # the weights came from the seed and training, so can be drawn again
    opened: bool = False  # they came from a file, so are kept for data of any scale
    inputs: list[list[float]] | None = None  # the one row of raw values that the diagram follows
    box: list[list[float]] | None = None  # the range of each input to draw, if there is no data
    code: Code = STOCK  # as last run
    data: Data = field(default_factory=Data)
    training: Training = field(default_factory=Training)
    run: Run | None = None

    @classmethod
    def read(cls, given: Json) -> Self:
        try:
            texts = [(given.get("code") or {}).get(name) for name in Code._fields]
            code = (text or stock for text, stock in zip(texts, STOCK, strict=True))
            return cls(
                network=given["network"],
                features=checked_features(given.get("features")),
                seeded=bool(given.get("seeded")),
                opened=bool(given.get("opened")),
                inputs=_one_row(given.get("inputs")),
                box=_box(given.get("box")),
                code=Code(*(text.removeprefix("\ufeff") for text in code)),
                data=Data.read(given.get("data")),
                training=Training.read(given.get("training")),
                run=Run(**given["run"]) if given.get("run") else None,
            )
        except (TypeError, KeyError, AttributeError) as error:
            raise ValueError(say("This playground is damaged, and cannot be opened.")) from error

    def written(self) -> Json:
        """A file that is not edited is left empty, so that it follows later releases."""
        files = zip(Code._fields, self.code, STOCK, strict=True)
        return vars(self) | {
            "code": {name: "" if text == stock else text for name, text, stock in files},
            "data": vars(self.data),
            "training": vars(self.training),
            "run": self.run and vars(self.run),
        }


def _one_row(rows: Any) -> list[list[float]] | None:
    row = rows[0] if isinstance(rows, list) and rows else None
    numbers = isinstance(row, list) and all(type(value) in (int, float) for value in row)
    return rows[:1] if numbers else None


def _box(ranges: Any) -> list[list[float]] | None:
    rows = [_one_row([each]) for each in ranges or ()]
    sound = all(row and len(row[0]) == 2 and row[0][0] < row[0][1] for row in rows)
    return ranges if rows and sound else None


def checked_features(names: Any) -> list[str] | None:
    if names is None or names == ["x1", "x2"]:
        return None
    if not isinstance(names, list) or not names or any(str(n) not in FEATURES for n in names):
        raise ValueError(
            say("`features` must be a list of one or more of {names}.", names=", ".join(FEATURES))
        )
    return names
