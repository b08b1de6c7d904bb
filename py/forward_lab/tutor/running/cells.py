"""Runs an answer as a notebook would, with its set-up and its tests among one set of names."""

import ast
import base64
import re
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from forward_lab.tutor.running.asserts import Tester
from forward_lab.tutor.running.chance import chance
from forward_lab.tutor.running.imports import Imports
from forward_lab.tutor.running.learner import Learner, compile_source, source_lines
from forward_lab.tutor.running.limits import CELLS, FILENAME, TimeLimit, time_limit
from forward_lab.tutor.running.nose import nose_modules
from forward_lab.tutor.running.output import Output
from forward_lab.tutor.values import copy_of

HEADER = re.compile(r"(?m)^# ?%%(.*)$")
BEFORE = f"{CELLS}in before.py>"
WORD = re.compile(r"\w+")


class Cell(NamedTuple):
    name: str  # empty for a step, which is run and not marked
    source: str
    is_private: bool = False


class Tried(NamedTuple):
    """What one cell came to."""

    error: BaseException | None
    rows: Sequence[tuple[str, str]] = ()  # about the error
    points: float | None = None  # the number that its last line gives


def cells_in(text: str, is_private: bool = False) -> list[Cell]:
    first, *rest = HEADER.split(text)
    named = [("", first), *zip(map(str.strip, rest[::2]), rest[1::2], strict=True)]
    return [
        Cell(name, code.strip("\n"), is_private) for name, code in named if name or code.strip()
    ]


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)


def _pieces(source: str) -> list[CodeType]:
    """An error in one cell of an answer does not keep the next from running."""
    lines, pieces = source_lines(source), list[list[ast.stmt]]([[]])
    starts = [number for number, line in enumerate(lines, start=1) if HEADER.match(line)]
    compile_source(source)
    for statement in ast.parse(source).body:
        pieces += [[]] * any(start < statement.lineno for start in starts)
        starts = [start for start in starts if start > statement.lineno]
        pieces[-1].append(statement)
    return [compile(ast.Module(each, []), FILENAME, "exec", dont_inherit=True) for each in pieces]


@contextmanager
def importing_from_here() -> Iterator[None]:
    """The working folder's modules can be imported, and are forgotten afterwards."""
    here, paths = str(Path.cwd()), sys.path[:]
    sys.path.insert(0, here)
    sys.path_importer_cache.pop(here, None)
    try:
        yield
    finally:
        sys.path[:] = paths
        for name, module in list(sys.modules.items()):
            about = getattr(module, "__dict__", {})
            if here in f"{about.get('__file__')} {about.get('__path__')!r}":
                del sys.modules[name]


@contextmanager
def among_its_files() -> Iterator[None]:
    """A file that one run makes must not decide the next."""
    here = Path.cwd()
    files = set(here.rglob("*"))
    try:
        with importing_from_here():
            yield
    finally:
        for path in sorted(set(here.rglob("*")) - files, reverse=True):
            with suppress(OSError):
                path.rmdir() if path.is_dir() else path.unlink()


class Sitting:
    """Filled in as it goes, so that a run that is cut short keeps what it found."""

    def __init__(self, imports: Imports, before: str, cells: Sequence[Cell], source: str) -> None:
        self._imports, self._before = imports, before
        self.cells, self.source = cells, source.removeprefix("\ufeff")
        self.learner, self.output = Learner(imports, display=print), Output()
        self.learner.modules.update(nose_modules())
        self.names = vars(self.learner.module)
        self.given: dict[str, Any] = {}  # what the set-up left
        self.imported: list[dict[str, str]] = []
        self.missing: dict[str, BaseException] = {}  # by name: why an earlier answer gave none
        self.faults: dict[int, BaseException] = {}  # of the set-up, by line
        self.seconds: dict[int, float] = {}  # that each line of it took
        self.error: BaseException | None = None  # the answer's own, or what ended the run
        self.tried: list[Tried] = []

    def _steps(self) -> list[tuple[ast.stmt, CodeType]]:
        """An earlier answer runs in place of its import, if anything later may need it."""
        needed = set(WORD.findall(" ".join([self.source, *(cell.source for cell in self.cells)])))
        steps = []
        for statement in reversed(ast.parse(self._before).body):
            match statement:
                case ast.ImportFrom(str(module), names) if module in self._imports:
                    if needed.isdisjoint(each.name for each in names) and names[0].name != "*":
                        continue
                    code = self._imports.code(module)
                    self.imported.insert(0, self._imports.origin(module))
                case _:
                    code = compile(ast.Module([statement], []), BEFORE, "exec", dont_inherit=True)
            needed |= _names_in(code)
            steps.append((statement, code))
        return steps[::-1]

    def _take(self, statement: ast.stmt, code: CodeType) -> None:
        start = time.monotonic()
        exec(code, self.names)
        self.seconds[statement.lineno] = time.monotonic() - start

    def set_up(self) -> None:
        steps, outcomes = self._steps(), list[Any]()
        actions = [(partial(self._take, *step), None) for step in steps]
        self.learner.attempt_each(actions, outcomes)
        for (statement, _), (_, error) in zip(steps, outcomes, strict=False):
            if error:
                self.faults[statement.lineno] = error
                if getattr(statement, "module", "") in self._imports:
                    self.missing |= {each.name: error for each in getattr(statement, "names", ())}
        self.given = copy_of({k: v for k, v in self.names.items() if not k.startswith("__")})

    def answer(self) -> None:
        errors = [self.learner.load(code, self.output).error for code in _pieces(self.source)]
        self.error = next(filter(None, errors), None)

    def test(self) -> None:
        tester = Tester(self.names)
        for cell in self.cells:
            heard = None if cell.is_private else self.output
            value, error = self.learner.attempt(partial(tester.run, cell.source), heard)
            rows = error and self.learner.attempt(partial(tester.failure, error)).value
            self.tried.append(
                Tried(error, rows or (), value if type(value) in (int, float) else None)
            )

    def run(self, seconds: float, private_files: Mapping[str, str] | None = None) -> "Sitting":
        """`private_files` are in base64, and are there only while the tests run."""
        with chance(repeatable=True), among_its_files():
            try:
                with time_limit(seconds), np.errstate(all="ignore"):
                    self.set_up()
                    self.answer()
                    for name, content in (private_files or {}).items():
                        Path(name).parent.mkdir(parents=True, exist_ok=True)
                        Path(name).write_bytes(base64.b64decode(content))
                    sys.path_importer_cache.pop(str(Path.cwd()), None)
                    self.test()
            except (SyntaxError, TimeLimit) as error:
                self.error = error
        return self
