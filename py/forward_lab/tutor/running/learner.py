"""A learner's module, and the one way in which any of its code is called."""

import contextvars
import io
import linecache
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, ModuleType, TracebackType
from typing import Any, NamedTuple

from forward_lab.tutor.running.imports import Imports
from forward_lab.tutor.running.isolation import Isolation
from forward_lab.tutor.running.limits import FILENAME, OutputLimit, RunEnded
from forward_lab.tutor.running.output import Silence
from forward_lab.tutor.words import say


class Outcome(NamedTuple):
    value: Any = None
    error: BaseException | None = None


class Learner:
    """A fresh namespace. NumPy's print and error settings live in its own context."""

    def __init__(self, imports: Imports | None = None, /, **names: Any) -> None:
        self.module = ModuleType("__main__")
        vars(self.module).update(names, __file__=FILENAME)
        self._isolation = Isolation(self.module, imports or Imports())
        self._context = contextvars.copy_context()

    def imported(self) -> list[dict[str, str]]:
        """The exercises that it has imported, and whose code each one is."""
        imports = self._isolation.imports
        return [imports.origin(name) for name in self._isolation.modules if name in imports]

    def sought(self) -> list[dict[str, str]]:
        """The same, with those that failed to load, as a withheld solution does."""
        return [*map(self._isolation.imports.origin, self._isolation.sought)]

    @property
    def modules(self) -> dict[str, ModuleType]:
        """Its own and those exercises', by name."""
        return self._isolation.modules

    def offer(self, imports: Imports) -> None:
        """For the imports that it has yet to make."""
        self._isolation.imports = imports

    def load(self, code: CodeType, output: io.TextIOBase | None = None) -> Outcome:
        return self.attempt(lambda: exec(code, vars(self.module)), output)

    def attempt(self, action: Callable[[], Any], output: io.TextIOBase | None = None) -> Outcome:
        """Whatever the action raises comes back as data, unless it ends the whole run."""
        outcomes: list[Outcome] = []
        self.attempt_each([(action, output)], outcomes)
        return outcomes[0]

    def attempt_each(
        self,
        actions: Iterable[tuple[Callable[[], Any], io.TextIOBase | None]],
        outcomes: list[Outcome],
    ) -> None:
        """Isolation costs more than a small call does, so these share it.

        `outcomes` grows as they end, and keeps what a run that is cut short has found. After an
        action that floods the output or the memory, the rest are left out.
        """
        silence = Silence()
        with self._isolation.entered():
            for action, output in actions:
                sys.stdout = sys.stderr = output or silence
                try:
                    outcomes.append(Outcome(self._context.run(action)))
                except RunEnded:
                    raise
                except (OutputLimit, MemoryError) as error:
                    outcomes.append(Outcome(error=error))
                    break
                except BaseException as error:
                    outcomes.append(Outcome(error=error))


def compile_source(source: str) -> CodeType:
    if "\0" in source:  # Python versions disagree on which error this is
        line = source.count("\n", 0, source.index("\0")) + 1
        raise SyntaxError("invalid non-printable character U+0000", (FILENAME, line, 1, ""))
    linecache.cache[FILENAME] = (
        len(source),
        None,
        source.splitlines(True),
        FILENAME,
    )  # for `inspect`
    try:
        with warnings.catch_warnings(action="ignore"):
            return compile(source, FILENAME, "exec", dont_inherit=True)
    except (RecursionError, MemoryError, UnicodeError) as error:
        why = say("the code cannot be compiled ({error})", error=type(error).__name__)
        raise SyntaxError(why) from error


def source_lines(source: str) -> list[str]:
    """Split as Python does: `str.splitlines` also breaks at form feeds and U+2028."""
    return re.split(r"\r\n|\r|\n", source)


def frames_of(error: BaseException) -> Iterator[tuple[str, TracebackType]]:
    """Each with the name of its file, the outermost first."""
    entry = error.__traceback__
    while entry:
        yield entry.tb_frame.f_code.co_filename, entry
        entry = entry.tb_next


def learner_frames(error: BaseException) -> list[TracebackType]:
    return [entry for file, entry in frames_of(error) if file == FILENAME]


def error_line(error: BaseException) -> int | None:
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        return error.lineno
    frames = learner_frames(error)
    return line_of(frames[-1]) if frames else None


def line_of(entry: TracebackType) -> int:
    """A loop's backward jump has no line of its own, so take the nearest one before it."""
    lines = entry.tb_frame.f_code.co_lines()
    earlier = (line for start, _, line in lines if line and start <= entry.tb_lasti)
    return entry.tb_lineno or [1, *earlier][-1]


def error_message(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return str(error.msg)
    try:
        return str(error)[:1000]
    except Exception:
        return ""


def report_error(error: BaseException, source: str) -> dict[str, Any]:
    """The error with a traceback of the learner's own lines."""
    text = source_lines(source)
    places = [(line_of(entry), entry.tb_frame.f_code.co_name) for entry in learner_frames(error)]
    line = error_line(error)
    if line and not places:
        places = [(line, "<module>")]
    places = list(dict.fromkeys(places))  # recursion repeats its frames
    rows = []
    for number, name in places:
        place = "Line {line}" if name == "<module>" else "Line {line}, in {name}"
        code = text[min(number, len(text)) - 1].strip()[:200]
        rows.append(f"  {say(place, line=number, name=name)}\n    {code}")
    kind, message = type(error).__name__, error_message(error)
    header = "Traceback (most recent call last):\n" * bool(rows)
    return {
        "type": kind,
        "message": message,
        "line": line,
        "lines": [number for number, _ in places],
        "traceback": header + "\n".join([*rows, f"{kind}: {message}" if message else kind]),
    }
