"""Gives Python's `_Py_Dealloc` a frame on the C stack, which it has none of in WebAssembly.

Python frees a long chain of objects piece by piece, once its C stack is nearly full. Without a
frame, that stack never fills, and the browser's own overflows first, which is fatal.
"""

import io
import re

CODE_SECTION = 10
# From the function's size to where it saves the stack pointer, which it puts back at each exit.
START = re.compile(
    rb"(..)(\x01\x08\x7f\x20\0\x28\x02\x04\x22\x01\x28\x02\x54.{16}\x23(..)\x22\x06)", re.S
)
LOWER_BY_256 = b"\x23%b\x41\x80\x02\x6b\x24%b"  # global.get, i32.const, i32.sub, global.set


def _read_size(file: io.BytesIO) -> int:
    byte = file.read(1)[0]
    return byte if byte < 128 else byte - 128 + 128 * _read_size(file)


def _size(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + _size(number // 128)


def _framed(found: re.Match[bytes]) -> bytes:
    size, start, pointer = found.groups()
    added = LOWER_BY_256 % (pointer, pointer)
    return _size(_read_size(io.BytesIO(size)) + len(added)) + start + added


def with_dealloc_frame(core: bytes) -> bytes:
    file = io.BytesIO(core)
    parts = [file.read(8)]
    while kind := file.read(1):
        section = file.read(_read_size(file))
        if kind[0] == CODE_SECTION:
            section, count = START.subn(_framed, section)
            if count != 1:
                raise SystemExit("This version of Pyodide has another core. Update tools/core.py.")
        parts += [kind, _size(len(section)), section]
    return b"".join(parts)
