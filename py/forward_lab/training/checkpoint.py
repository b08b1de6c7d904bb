"""Named arrays and an optimiser's state, as bytes that the page can store and send back."""

import math
from typing import Any

import numpy as np

from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.words import say

MAX_NUMBERS = 5_000_000


def written(tree: Any) -> tuple[bytes, Any]:
    """The arrays' bytes, and the nested dicts, lists and tuples that hold them."""
    arrays: list[Array] = []

    def laid_out(value: Any) -> Any:
        if isinstance(value, dict):
            return {"dict": [[key, laid_out(item)] for key, item in value.items()]}
        if isinstance(value, list | tuple):
            return {"list" if isinstance(value, list) else "tuple": list(map(laid_out, value))}
        if value is None or type(value) in (int, bool, str):
            return {"value": value}
        array = np.asarray(value)
        if array.dtype.kind not in "biuf":
            raise TypeError(f"a run holds arrays and numbers, and not a `{type(value).__name__}`")
        arrays.append(array)
        form = "float" if type(value) is float else "array"
        return {form: [array.dtype.str, array.shape, array.flags.fnc]}

    layout = laid_out(tree)
    if sum(each.size for each in arrays) > MAX_NUMBERS:
        raise ValueError(say("A run is limited to {most:,} numbers.", most=MAX_NUMBERS))
    return b"".join(each.tobytes() for each in arrays), layout


def read(data: bytes, layout: Any) -> Any:
    """Each array lies in memory as it did, which keeps the rounding of later steps the same."""
    used = 0

    def built(part: dict[str, Any]) -> Any:
        nonlocal used
        [(form, held)] = part.items()
        if form == "dict":
            return {key: built(item) for key, item in held}
        if form in ("list", "tuple"):
            return (list if form == "list" else tuple)(map(built, held))
        if form == "value":
            return held
        dtype, shape, is_transposed = held
        array = np.frombuffer(data, dtype, math.prod(shape), used).reshape(shape)
        used += array.nbytes
        return float(array) if form == "float" else array.copy("F" if is_transposed else "C")

    tree = built(layout)
    if used != len(data):
        raise ValueError("the checkpoint is of another size")
    return tree
