"""What a student's code gave, as data that can be read without running anything of theirs."""

import builtins
import math
import re
from binascii import a2b_base64, b2a_base64
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from forward_lab.tutor.grading.case import Mistake
from forward_lab.tutor.running import limits
from forward_lab.tutor.running.learner import error_message
from forward_lab.tutor.words import say

COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
DTYPE = re.compile(r"[<>|][biufcSU][1-9]\d{0,5}")
ITEM_SIZE = 40  # characters, at most, around one value
MAX_EMPTY = 100_000  # rows of an array that holds nothing, and so costs nothing to send
MAX_WORDS = 1000
ERRORS: dict[str, Any] = {
    name: kind
    for name, kind in (vars(builtins) | vars(limits)).items()
    if isinstance(kind, type)
    and issubclass(kind, BaseException)
    and not issubclass(kind, limits.RunEnded | BaseExceptionGroup)
}


class TooLargeError(Exception):
    pass


class Writer:
    """`given` has the arguments' leaves, so that a function among them can be named by number."""

    def __init__(self, given: Sequence[Any] = (), room: float = math.inf) -> None:
        self._given, self._room = given, room
        self.size = 0

    def _spend(self, size: int) -> None:
        self.size += size
        if self.size > self._room:
            raise TooLargeError

    def write(self, value: Any) -> Any:
        self._spend(ITEM_SIZE + (12 * len(value) if isinstance(value, str | bytes) else 0))
        if isinstance(value, np.ndarray | np.generic):
            return self._array(value)
        if isinstance(value, int) and value.bit_length() > 64:
            self._spend(value.bit_length())
            return ["int", hex(value)]
        if value is None or isinstance(value, int | float | str):
            return value
        if type(value) not in (list, tuple, dict):
            for number, each in enumerate(self._given):
                if each is value:
                    return ["given", number]
        if isinstance(value, dict):
            return ["dict", [[self.write(key), self.write(item)] for key, item in value.items()]]
        for name, kind in COLLECTIONS.items():
            if isinstance(value, kind):
                return [name, [self.write(item) for item in value]]
        if isinstance(value, complex):
            return ["complex", value.real, value.imag]
        if isinstance(value, bytes):
            return ["bytes", value.hex()]
        held = {} if callable(value) else getattr(value, "__dict__", {})
        return ["object", type(value).__name__[:ITEM_SIZE], self.write(dict(held))]

    def _array(self, value: Any) -> Any:
        array = np.asarray(value)
        if not DTYPE.fullmatch(array.dtype.str):
            self._spend(array.size)
            return ["objects", array.shape, [self.write(item) for item in array.ravel().tolist()]]
        self._spend(array.nbytes * 4 // 3 + ITEM_SIZE * array.ndim)
        content = b2a_base64(array.tobytes(), newline=False).decode()
        kind = "array" if isinstance(value, np.ndarray) else "scalar"
        return [kind, array.dtype.str, array.shape, content]


def written(value: Any, given: Sequence[Any], room: int) -> Any:
    """A value that is far larger than the right one, or holds itself, is left behind."""
    try:
        return Writer(given, room).write(value)
    except (TooLargeError, RecursionError):
        return ["object", say("too large to be right"), ["dict", []]]


@lru_cache(maxsize=256)
def _stand_in(name: str, base: type = object) -> type:
    """A class with the name of one of theirs, and none of its methods."""
    return type(name[:ITEM_SIZE], (base,), {})


def _shape(sizes: list[int]) -> list[int]:
    if min(sizes, default=1) < 1 and math.prod(abs(size) or 1 for size in sizes) > MAX_EMPTY:
        raise ValueError("an empty array has too many rows")
    return sizes


def read(data: Any, given: Sequence[Any] = ()) -> Any:
    """`data` is untrusted. Whatever is not in the form that `Writer` gives raises an exception."""
    match data:
        case None | int() | float() | str():
            return data
        case ["array" | "scalar" as kind, str(dtype), list(shape), str(content)] if DTYPE.fullmatch(
            dtype
        ):
            array = np.frombuffer(a2b_base64(content), dtype).reshape(_shape(shape)).copy()
            return array if kind == "array" else array[()]
        case [str(name), list(items)] if name in COLLECTIONS:
            return COLLECTIONS[name](read(item, given) for item in items)
        case ["dict", list(pairs)]:
            return {read(key, given): read(item, given) for key, item in pairs}
        case ["given", int(number)]:
            return given[number]
        case ["int", str(digits)]:
            return int(digits, 16)
        case ["complex", float(real), float(imaginary)]:
            return complex(real, imaginary)
        case ["bytes", str(digits)]:
            return bytes.fromhex(digits)
        case ["objects", list(shape), list(items)]:
            return np.fromiter((read(item, given) for item in items), object).reshape(_shape(shape))
        case ["object", str(name), held]:
            thing = _stand_in(name)()
            # NumPy would take `__array_interface__` for an address in this interpreter's memory.
            vars(thing).update({k: v for k, v in read(held, given).items() if k[:2] != "__"})
            return thing
    raise ValueError("this is not plain data")


def written_error(error: BaseException | None) -> list[str] | None:
    if error is None:
        return None
    if isinstance(error, Mistake):  # from a driver
        return ["Mistake", *(str(text)[:MAX_WORDS] for text in (error.id, error.what, error.why))]
    base = next(kind for kind in type(error).__mro__ if kind in ERRORS.values())
    return [base.__name__, type(error).__name__[:ITEM_SIZE], error_message(error)]


def read_error(data: Any) -> BaseException | None:
    match data:
        case None:
            return None
        case ["Mistake", str(id), str(what), str(why)]:
            return Mistake(id[:MAX_WORDS], what[:MAX_WORDS], why[:MAX_WORDS])
        case [str(base), str(name), str(message)]:
            # These have attributes that their messages are made from.
            own_words = issubclass(ERRORS[base], SyntaxError | UnicodeError | KeyError)
            error: BaseException = _stand_in(name, Exception if own_words else ERRORS[base])()
            error.args = (message[:MAX_WORDS],)
            return error
    raise ValueError("this is not an error")
