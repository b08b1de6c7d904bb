"""Importing this gives NumPy back the docstrings that the start-up packs leave out."""

import json
import sys
from contextlib import suppress
from functools import reduce
from pathlib import Path
from types import FunctionType
from typing import Any

from numpy.lib import add_docstring


def restore(thing: Any, text: str) -> None:
    if isinstance(thing, FunctionType) and hasattr(thing, "__wrapped__"):  # as a run's stand-ins
        restore(thing.__wrapped__, text)
    # What is written in C has its signature at the head of its docstring.
    for each in (thing, getattr(thing, "_implementation", thing)):
        with suppress(TypeError, RuntimeError):
            if not hasattr(each, "__code__"):
                add_docstring(each, text)
    with suppress(AttributeError, TypeError):
        getattr(thing, "__func__", thing).__doc__ = text.rpartition(")\n--\n\n")[2]


for place, text in json.loads(Path(__file__).with_suffix(".json").read_bytes()).items():
    module, *names = filter(None, place.split(":"))
    with suppress(KeyError, AttributeError):  # a learner's code may have removed it
        restore(reduce(getattr, names, sys.modules[module]), text)
