"""What reading a file comes to."""

from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import NDArray

Array = NDArray[Any]
Shape = tuple[int, ...]
Convention = Literal["rows", "columns"]
CONVENTIONS: tuple[Convention, ...] = ("rows", "columns")


@dataclass(frozen=True)
class Contents:
    """A file's arrays as it stores them, and whatever it states about them."""

    arrays: dict[str, Array]
    convention: str | None = None
    activations: list[str] | None = None
    features: Any = None


@dataclass(frozen=True)
class Weights:
    layers: list[tuple[Array, Array]]  # float64, in rows: W is (inputs, units) and b is (units,)
    activations: list[str] | None  # None unless the file states them
    convention: Convention  # how the file stored the weights
    features: Any = None  # as the file states them: the playground checks the names
