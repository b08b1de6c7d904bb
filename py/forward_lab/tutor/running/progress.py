"""What can be proved about code that ran into a limit: would it ever have ended?"""

import ast
from collections import Counter
from collections.abc import Iterator
from types import FrameType
from typing import Any, Literal, NamedTuple

import numpy as np

from forward_lab.tutor.running import limits
from forward_lab.tutor.running.learner import frames_of, learner_frames, line_of

Ending = Literal["endless", "finite", "unknown"]
COUNTED = ("range", "enumerate", "zip", "reversed", "sorted", "len")


class Progress(NamedTuple):
    limit: Literal["time", "output", "depth"]
    amount: float  # the limit in seconds or characters, or the calls that were made
    ending: Ending
    loops: tuple[int, ...] = ()  # the lines of the loops that were running, outermost first
    waiting: bool = False  # in `time.sleep`
    function: str | None = None  # the one that calls itself
    changing: str | None = None  # its argument that differs from one call to the next


def progress_of(error: BaseException, source: str) -> Progress | None:
    """None when `error` is not a limit."""
    if isinstance(error, RecursionError):
        return _recursion([entry.tb_frame for entry in learner_frames(error)])
    if not isinstance(error, limits.TimeLimit | limits.OutputLimit):
        return None
    tree = ast.parse(source)
    lines = dict.fromkeys(map(line_of, learner_frames(error)))
    loops = list(dict.fromkeys(loop for line in lines for loop in _loops_around(tree, line)))
    shared = [node for node in ast.walk(tree) if isinstance(node, ast.Global | ast.Nonlocal)]
    endings = {_ending(loop, {name for node in shared for name in node.names}) for loop in loops}
    ending: Ending = (
        "endless" if "endless" in endings else "unknown" if "unknown" in endings else "finite"
    )
    places = tuple(loop.lineno for loop in loops)
    if isinstance(error, limits.OutputLimit):
        return Progress("output", limits.MAX_OUTPUT, ending, places)
    inner = [entry.tb_frame.f_code for _, entry in frames_of(error)]
    if any(code.co_filename.startswith(limits.IMPORTED) for code in inner) and ending == "finite":
        ending = "unknown"  # the imported exercise has loops of its own
    waiting = limits.interruptible_sleep.__code__ in inner
    called = Counter(entry.tb_frame.f_code.co_name for entry in learner_frames(error))
    recursive = next((name for name, times in called.most_common(1) if times > 2), None)
    return Progress("time", error.seconds, ending, places, waiting, recursive)


def _loops_around(tree: ast.AST, line: int) -> Iterator[ast.For | ast.While]:
    for node in ast.walk(tree):
        if isinstance(node, ast.For | ast.While) and node.lineno <= line <= (node.end_lineno or 0):
            yield node


def _names(*nodes: ast.AST) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}


def _ending(loop: ast.For | ast.While, shared: set[str]) -> Ending:
    """Any function may change a name in `shared`."""
    inside = [node for statement in loop.body for node in ast.walk(statement)]
    head = loop.iter if isinstance(loop, ast.For) else loop.test
    calls = [ast.unparse(node.func) for node in ast.walk(head) if isinstance(node, ast.Call)]
    if not set(calls) <= set(COUNTED):
        return "unknown"
    methods = [n.func for n in inside if isinstance(n, ast.Call) and hasattr(n.func, "attr")]
    written = [n for n in inside if isinstance(getattr(n, "ctx", None), ast.Store | ast.Del)]
    touched = _names(head) & (_names(*methods, *written) | shared)
    if isinstance(loop, ast.For):
        return "finite" if calls[:1] == ["range"] or not touched else "unknown"
    exits = any(isinstance(n, ast.Break | ast.Return | ast.Raise | ast.Yield) for n in inside)
    passed_on = [n for n in inside if isinstance(n, ast.Call) and _names(n.func) - {"print", "len"}]
    return "unknown" if exits or touched or _names(head) & _names(*passed_on) else "endless"


def _recursion(frames: list[FrameType]) -> Progress:
    """Two calls with the same arguments will be followed by a third."""
    calls = Counter(frame.f_code for frame in frames)
    code = max(calls, key=calls.__getitem__, default=None)
    if not code or calls[code] < 3:
        return Progress("depth", len(frames), "unknown")
    outer, inner = [frame.f_locals for frame in frames if frame.f_code is code][-3:-1]
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    changing = next((n for n in names if not _same(outer.get(n), inner.get(n))), None)
    ending: Ending = "unknown" if changing or not _only_numbers(inner, names) else "endless"
    return Progress("depth", len(frames), ending, function=code.co_name, changing=changing)


def _only_numbers(values: Any, names: tuple[str, ...]) -> bool:
    """A list or an iterator can be the same object in every call and still be running down."""
    still = np.ndarray | np.generic | int | float | str | None
    return all(isinstance(values.get(name), still) for name in names if name != "self")


def _same(first: Any, second: Any) -> bool:
    if first is second:
        return True
    if type(first) is not type(second):
        return False
    if isinstance(first, np.ndarray | np.generic):
        return bool(first.shape == second.shape and first.tobytes() == second.tobytes())
    return type(first) in (int, float, str) and first == second
