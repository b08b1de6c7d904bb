"""What the worker imports: the entry point, for a Python that starts with few of its modules."""

import gc
import importlib
import json
import signal
import site
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

from forward_lab.bridge import later
from forward_lab.tutor.running.limits import LEARNERS_FILES, RunEnded, on_extension
from forward_lab.tutor.running.output import on_output
from forward_lab.tutor.values import plain


class _Unfinished(RunEnded):
    pass


_api: Any = None
_reasons: list[str] = []  # a learner's bare `except:` would hide the exception


def _end(reason: str) -> NoReturn:
    _reasons.append(reason)
    raise _Unfinished


def _on_interrupt(_signal: int, frame: FrameType | None) -> None:
    """Like a time limit, it ends a learner's code, and never ours or an import."""
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        if frame.f_code.co_filename.startswith(LEARNERS_FILES):
            _end("interrupted")
        frame = frame.f_back


def prepare(api: str, recording: bool) -> None:
    """All that a snapshot holds. `api` names a module with `handle(text)` and `warm_up()`."""
    global _api
    _api = importlib.import_module(api)
    if recording:
        _api.warm_up()
        gc.collect()
        gc.freeze()  # later collections then pass over all of this


def start(
    extend: Callable[[float], None], show: Callable[[str], None], unpack: Callable[[str], bool]
) -> None:
    """`extend` tells the watchdog how long a run has left. `unpack` fails until a pack has come."""

    def provide(pack: str) -> None:
        if not unpack(pack):  # an import cannot wait for a download
            _end(pack)

    on_extension.append(extend)
    on_output.append(lambda entries: show(json.dumps(plain(entries))))
    signal.signal(signal.SIGINT, _on_interrupt)
    sys.meta_path.insert(0, later.Finder(provide))


def numpy_addresses() -> tuple[int, ...]:
    """Of the objects that web/runtime/products/ points at faster code."""
    core = importlib.import_module("numpy._core._multiarray_umath")
    return tuple(map(id, (core.matmul, core._UFUNC_API, core.ndarray, core.dot, core.ndarray.dot)))


def handle(request: str) -> str:
    """A JSON reply, or why there is none: "interrupted", or the name of a pack that it needs."""
    _reasons.clear()
    try:
        reply = _api.handle(request)
    except _Unfinished:
        reply = ""
    return _reasons[0] if _reasons else reply


def install(*wheels: str) -> None:
    """The build has already worked out every dependency, and they are all pure Python."""
    for path in wheels:
        with importlib.import_module("zipfile").ZipFile(path) as wheel:
            wheel.extractall(site.getsitepackages()[0])
    sys.path_importer_cache.clear()
