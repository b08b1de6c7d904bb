"""What the playground and GPT-2 share in reading weights: the errors, and the .safetensors format.

That is a length, a JSON header of that length, and then every array's bytes.
"""

import json
import math
from typing import Any, NamedTuple

import numpy as np

from forward_lab.tutor.values import Array
from forward_lab.tutor.words import say

MAX_HEADER_BYTES = 4 * 2**20
DTYPES = {
    "F64": "<f8",
    "F32": "<f4",
    "F16": "<f2",
    "BF16": "<u2",
    "I64": "<i8",
    "I32": "<i4",
    "I16": "<i2",
}


class WeightsError(ValueError):
    """The message is for the person who opened the file: the cause, then what to do."""


def damaged(detail: str, advice: str = "") -> WeightsError:
    """Both have been said: `detail` as a whole clause, and `advice` as a sentence."""
    what = say("The file is damaged or cut short: {detail}.", detail=detail)
    return WeightsError(f"{what} {advice or say('Save or download it again.')}")


def quoted(name: object) -> str:
    """Text from a file may be of any length and hold anything."""
    text = str(name)
    shown = "".join(letter if letter.isprintable() else "?" for letter in text[:80])
    return f"`{shown}…`" if len(text) > 80 else f"`{shown}`"


class Entry(NamedTuple):
    start: int
    end: int
    name: str
    dtype: str
    shape: tuple[int, ...]


def _are_sizes(values: Any) -> bool:
    return isinstance(values, list) and all(type(value) is int and value >= 0 for value in values)


def _entry(name: str, entry: Any) -> Entry:
    match entry:
        case {"dtype": str(dtype), "shape": shape, "data_offsets": [start, end]}:
            if _are_sizes(shape) and _are_sizes([start, end]):
                return Entry(start, end, name, dtype, tuple(shape))
    raise damaged(say("the header of {name} cannot be read", name=quoted(name)))


def _entries(text: memoryview) -> list[Entry]:
    if len(text) > MAX_HEADER_BYTES:
        why = "The file's header is over the limit of {most} MB. Save it without its metadata."
        raise WeightsError(say(why, most=MAX_HEADER_BYTES // 2**20))
    try:
        header = json.loads(str(text, "utf-8"))
    except (ValueError, RecursionError) as error:
        raise damaged(say("its header cannot be read")) from error
    if not isinstance(header, dict):
        raise damaged(say("its header cannot be read"))
    return sorted(_entry(name, entry) for name, entry in header.items() if name != "__metadata__")


def stored_type(stored: Entry) -> np.dtype[Any]:
    if stored.dtype not in DTYPES:
        why = "{name} has the type {type}. Save the model unquantised, as F16, BF16, F32 or F64."
        raise WeightsError(say(why, name=quoted(stored.name), type=quoted(stored.dtype)))
    dtype = np.dtype(DTYPES[stored.dtype])
    if stored.end - stored.start != math.prod(stored.shape) * dtype.itemsize:
        raise damaged(
            say("{name} is not the size that its header states", name=quoted(stored.name))
        )
    return dtype


def numbers_in(stored: Entry, data: bytes | memoryview) -> Array:
    """From all of its bytes, or some."""
    values = np.frombuffer(data, stored_type(stored))
    if stored.dtype == "BF16":  # the upper half of a float32
        return (values.astype(np.uint32) << np.uint32(16)).view(np.float32)
    return values


def read_header(data: bytes, size: int) -> tuple[list[Entry], int]:
    """From the start of a file of that size. It also gives where the body starts."""
    body_start = 8 + int.from_bytes(data[:8], "little")
    if body_start > size:
        raise damaged(say("it ends inside its header"))
    return _entries(memoryview(data)[8:body_start]), body_start


def check_length(entries: list[Entry], body_size: int) -> None:
    """The arrays must fill the body exactly, so none is missing, repeated or overlapping."""
    starts, ends = [t.start for t in entries], [t.end for t in entries]
    if [*starts, body_size] != [0, *ends] or max(ends, default=0) > body_size:
        raise damaged(say("its length is not what its header states"))
