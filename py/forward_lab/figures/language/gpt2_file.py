"""Reads GPT-2's `model.safetensors` a part at a time, into the `parameters` that `gpt` takes."""

import math
import re
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from forward_lab.figures.language.weights import nested, shapes
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.words import say, say_count
from forward_lab.weight_files import (
    MAX_HEADER_BYTES,
    Entry,
    WeightsError,
    check_length,
    numbers_in,
    quoted,
    read_header,
    stored_type,
)

HEAD_WIDTH = 64  # in every GPT-2. The file does not say how many heads there are
MAX_WEIGHTS = 140_000_000
PART = 2**23  # bytes
ENDS = {"wte.weight": "tokens", "wpe.weight": "positions"}
ENDS |= {"ln_f.weight": "gain", "ln_f.bias": "shift"}
IN_A_BLOCK = {
    "ln_1": ("gain1", "shift1"),
    "attn.c_attn": ("W_qkv", "b_qkv"),
    "attn.c_proj": ("W_out", "b_out"),
    "ln_2": ("gain2", "shift2"),
    "mlp.c_fc": ("W1", "b1"),
    "mlp.c_proj": ("W2", "b2"),
}
UNUSED = re.compile(r"h\.\d+\.attn\.(masked_)?bias|lm_head\.weight")  # masks, and `tokens` again


def _path(name: str) -> str:
    layer = re.fullmatch(r"h\.(\d+)\.(.+)\.(weight|bias)", name)
    if layer and layer[2] in IN_A_BLOCK:
        return f"blocks.{layer[1]}.{IN_A_BLOCK[layer[2]][layer[3] == 'bias']}"
    if name not in ENDS:
        raise WeightsError(say("This is not GPT-2: it has an array {name}.", name=quoted(name)))
    return ENDS[name]


def _checked(entries: list[Entry]) -> dict[str, Entry]:
    names = {entry.name.removeprefix("transformer."): entry for entry in entries}
    found = {_path(name): entry for name, entry in names.items() if not UNUSED.fullmatch(name)}
    sizes = {path: entry.shape for path, entry in found.items()}
    tables = sizes.get("tokens", ()) + sizes.get("positions", ())
    blocks = len({path.split(".")[1] for path in found if "." in path})
    fits = len(tables) == 4 and all(tables) and blocks and not tables[1] % HEAD_WIDTH
    if not fits or sizes != shapes(tables[0], tables[2], tables[1], blocks):
        raise WeightsError(say("This is not GPT-2: some arrays are missing, or of other shapes."))
    if (count := sum(map(math.prod, sizes.values()))) > MAX_WEIGHTS:
        why = say_count(
            count,
            "This model has {count:,} weight, and a page has room for {most:,}. Use the smallest.",
            "This model has {count:,} weights, and a page has room for {most:,}. Use the smallest.",
            most=MAX_WEIGHTS,
        )
        raise WeightsError(why)
    for entry in found.values():
        stored_type(entry)
    return found


class Weights:
    def __init__(self, file: Path) -> None:
        size = file.stat().st_size
        with file.open("rb") as opened:
            start = opened.read(MAX_HEADER_BYTES + 8)
        if start[8:9] != b"{":
            why = "“{name}” is not a .safetensors file. Download model.safetensors again."
            raise WeightsError(say(why, name=file.name))
        entries, body = read_header(start, size)
        check_length(entries, size - body)
        stored = _checked(entries)
        # All of the memory is taken first, so that too little shows at once.
        arrays = {path: np.ndarray(entry.shape, np.float32) for path, entry in stored.items()}
        self.parameters = nested(arrays)
        self.heads = len(arrays["gain"]) // HEAD_WIDTH
        self.share = 0.0  # that has been read
        self._parts = [
            (entry, body + at, min(PART, entry.end - at), part)
            for path, entry in stored.items()
            for at, part in _parts_of(entry, arrays[path])
        ]
        self._file, self._count = file, len(self._parts)

    def read(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        with self._file.open("rb", buffering=0) as opened:
            while self._parts and time.monotonic() < deadline:
                entry, at, length, part = self._parts[-1]
                opened.seek(at)
                if entry.dtype == "F32":
                    opened.readinto(part.data)
                else:
                    part[:] = numbers_in(entry, opened.read(length))
                self._parts.pop()
        self.share = 1 - len(self._parts) / self._count


def _parts_of(entry: Entry, array: Array) -> Iterator[tuple[int, Array]]:
    count = PART // stored_type(entry).itemsize
    for number, at in enumerate(range(entry.start, entry.end, PART)):
        yield at, array.reshape(-1)[number * count : (number + 1) * count]
