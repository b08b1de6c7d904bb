"""Keeps a learner's changes to shared modules (`np.maximum = …`) inside their own calls."""

import builtins
import io
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from functools import wraps
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np

from forward_lab.tutor.running import limits
from forward_lab.tutor.running.imports import HIDDEN, UNGRADED, Imports, SolutionNeeded
from forward_lab.tutor.running.output import Silence
from forward_lab.tutor.running.printed import DRAWING_FUNCTIONS, views

ALWAYS_WATCHED = ("builtins", "sys", "os", "time", "math", "numpy", "numpy.linalg", "numpy.random")
MATPLOTLIB = ("matplotlib", "matplotlib.pyplot")  # natively, the real one may be there
_ABSENT = object()
_real_import = builtins.__import__
LEFT_OVER, MAX_FILLED = 117, 1_000_000


def _filled(make: Callable[..., Any]) -> Callable[..., Any]:
    """What happens to be in memory must not decide a verdict, and zeros would hide a mistake."""

    @wraps(make)
    def filled(*args: Any, **options: Any) -> Any:
        array = make(*args, **options)
        if array.dtype.kind in "biuf" and array.size <= MAX_FILLED:
            array.fill(LEFT_OVER)
        return array

    return filled


def _is_at_the_prompt() -> bool:
    return sys._getframe(2).f_code.co_filename == limits.PROMPT_FILENAME


class Isolation:
    """One learner module's private view of the shared modules, and the exercises it imports."""

    def __init__(self, main: ModuleType, imports: Imports) -> None:
        self.modules = {main.__name__: main}  # in `sys.modules` during their calls alone
        self.imports = imports
        self.sought: dict[str, None] = {}  # the exercises, even those that then fail to load
        self._needed: SolutionNeeded | None = None
        self._watched = set(ALWAYS_WATCHED)
        self._saved: dict[ModuleType, dict[str, Any]] = {}
        self._patches: dict[ModuleType, dict[str, Any]] = {builtins: {**DRAWING_FUNCTIONS}}

    def _stand_ins(self) -> list[tuple[dict[str, Any], dict[str, Any]]]:
        """What a learner's code sees in place of the real thing."""
        no_keyboard = dict.fromkeys(("input", "breakpoint"), limits.refuse_input)
        silence = Silence()
        return [
            (vars(builtins), {"__import__": self._import, **no_keyboard}),
            (vars(sys), {"stdout": silence, "stderr": silence, "stdin": io.StringIO()}),
            (vars(time), {"sleep": limits.interruptible_sleep}),
            (vars(np), {"empty": _filled(np.empty), "empty_like": _filled(np.empty_like)}),
            (vars(os), {"_exit": sys.exit}),
            (sys.modules, {"numpy": sys.modules["numpy"]}),  # put back, should they remove it
        ]

    @contextmanager
    def entered(self) -> Iterator[None]:
        stand_ins = self._stand_ins()
        originals = [(names, {name: names[name] for name in new}) for names, new in stand_ins]
        tracer = sys.gettrace()
        private = ("__main__", *HIDDEN, *MATPLOTLIB, *self.imports.names())
        ours = {name: sys.modules.pop(name) for name in private if name in sys.modules}
        self._needed = None
        try:
            for names, new in stand_ins:
                names.update(new)
            sys.modules.update(self.modules)
            sys.meta_path.insert(0, self)
            with limits.depth_limit(), warnings.catch_warnings(action="ignore"):
                self._save_watched()
                try:
                    for module, patches in self._patches.items():
                        module.__dict__.update(patches)
                    yield
                finally:
                    self._restore()
        finally:
            for names, old in originals:
                names.update(old)
            sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not self]
            for name in (*private, *self.modules):
                sys.modules.pop(name, None)
            sys.modules.update(ours)
            if sys.gettrace() is not tracer:
                sys.settrace(tracer)
        if self._needed:  # a bare `except:` of theirs may have caught it
            raise self._needed

    # These three make it a finder and a loader for Python's import system.

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        loader: Any = self
        if name in self.imports:
            self.sought[name] = None
            try:
                code = self.imports.code(name)
            except SolutionNeeded as needed:
                self._needed = needed
                raise
            return ModuleSpec(name, loader, loader_state=code)
        if name.partition(".")[0] == "matplotlib":
            return ModuleSpec(name, loader, is_package=True)
        if name in HIDDEN:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return None if spec.loader_state else views("pyplot").module_called(spec.name)

    def exec_module(self, module: Any) -> None:
        if code := module.__spec__.loader_state:
            module.__file__ = f"{module.__name__}.py"
            with redirect_stdout(Silence()):  # an earlier answer's demonstration
                exec(code, vars(module))
        self.modules[module.__name__] = module

    def _save_watched(self) -> None:
        for name in self._watched:
            module = sys.modules.get(name)
            if type(module) is not ModuleType or module in self._saved:
                continue
            if not getattr(module.__spec__, "_initializing", False):  # else it is only half there
                self._saved[module] = module.__dict__.copy()

    def _import(self, name: str, scope: Any = None, *args: Any, **options: Any) -> ModuleType:
        importer = scope.get("__name__") if scope else "__main__"
        by_learner = importer == "__main__" or importer in self.imports
        if name in self.imports or name.startswith("matplotlib"):
            return _real_import(name, scope, *args, **options)
        is_barred = name in UNGRADED and not _is_at_the_prompt()
        if by_learner and (is_barred or name.partition(".")[0] in HIDDEN):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        module = _real_import(name, scope, *args, **options)
        if by_learner:
            self._watched.add(name)
        if name in self._watched:
            self._save_watched()
        return module

    def _restore(self) -> None:
        # Builtins come first and are restored by dict methods alone: any of them may be replaced.
        their_builtins = builtins.__dict__.copy()
        builtins.__dict__.update(self._saved[builtins])
        for module, saved in self._saved.items():
            current = their_builtins if module is builtins else vars(module)
            self._patches.pop(module, None)
            with suppress(Exception):  # a patched-in array refuses to be compared
                if current == saved:
                    continue
            self._patches[module] = {
                name: value
                for name, value in current.items()
                if saved.get(name, _ABSENT) is not value
                and (name in saved or not isinstance(value, ModuleType))  # a lazy submodule stays
            }
            for name in self._patches[module].keys() - saved.keys():
                del vars(module)[name]
            vars(module).update(saved)
        self._saved.clear()
