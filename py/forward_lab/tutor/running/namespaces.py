"""Each element's names at the prompt: those of its last Run, and those that were set by hand."""

from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from forward_lab.tutor.running.imports import Imports
from forward_lab.tutor.running.learner import Learner, compile_source


class _Namespace(NamedTuple):
    learner: Learner
    from_the_run: dict[str, Any]


_namespaces: dict[str, _Namespace] = {}


def _moved(value: Any, old: dict[str, Any], new: dict[str, Any]) -> Any:
    """A function that was typed at the prompt has to see the new Run's names."""
    if isinstance(value, type) and value.__module__ == "__main__":
        for name, member in list(vars(value).items()):
            if isinstance(member, FunctionType):
                setattr(value, name, _moved(member, old, new))
    if not isinstance(value, FunctionType) or value.__globals__ is not old:
        return value
    moved = FunctionType(value.__code__, new, value.__name__, value.__defaults__, value.__closure__)
    moved.__kwdefaults__, moved.__dict__ = value.__kwdefaults__, value.__dict__
    return moved


def keep(session: str, learner: Learner) -> None:
    """Only once its Run is judged, which must not depend on what was typed at the prompt."""
    names, before = vars(learner.module), _namespaces.get(session)
    _namespaces[session] = _Namespace(learner, dict(names))
    if not before:
        return
    old = vars(before.learner.module)
    for name, value in old.items():
        if name not in names and before.from_the_run.get(name, names) is not value:
            names[name] = _moved(value, old, names)


def forget(session: str) -> None:
    _namespaces.pop(session, None)


def is_kept(session: str) -> bool:
    return session in _namespaces


def learner_of(session: str, source: str, imports: Imports | None) -> Learner:
    """`source` is the last Run's code, which rebuilds a namespace lost to a restart of Python."""
    if session not in _namespaces:
        rebuilt = Learner(imports)
        rebuilt.load(compile_source(source))
        keep(session, rebuilt)
    learner = _namespaces[session].learner
    if imports:
        learner.offer(imports)
    vars(learner.module).setdefault("np", np)
    return learner
