"""Exceptions about names: variables, imports, attributes and keywords."""

import difflib
import re
from collections.abc import Iterable

import numpy as np

from forward_lab.tutor.diagnosis.errors.failure import Failure
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.running.imports import HIDDEN, UNGRADED
from forward_lab.tutor.running.learner import learner_frames
from forward_lab.tutor.values import describe
from forward_lab.tutor.words import listed

NEEDS_SELF = "A method is given its object as a first argument, so it needs a parameter for it."
NEEDS_INIT = (
    "Python sets an object up by calling `__init__`, with two underscores on each side, and this "
    "class has none."
)
SIMILAR = "The nearest name that exists is `{similar}`. Spelling and capitals both count."
FROM_OTHER_LIBRARIES = ("relu", "mm", "clamp", "t", "unsqueeze", "tensor", "softmax", "sigmoid")


def _similar(name: str, known: Iterable[str]) -> str | None:
    by_lower = {each.lower(): each for each in known if each != name and not each.startswith("_")}
    similar = difflib.get_close_matches(name.lower(), by_lower, n=1, cutoff=0.75)
    return by_lower[similar[0]] if similar else None


def _names(f: Failure) -> Finding | None:
    if not isinstance(f.error, NameError) or not (quoted := f.says(r"'(\w+)'")):
        return None
    name, frame = quoted[1], learner_frames(f.error)[-1].tb_frame
    similar = _similar(name, [*frame.f_locals, *frame.f_globals, "True", "False", "None"])
    id, what = "undefined-name", "Line {line} uses `{name}`, which is not defined"
    why = "Nothing gives it a value before this line. One function cannot see another's names."
    if isinstance(f.error, UnboundLocalError):
        id, what = "used-before-assignment", "Line {line} uses `{name}` before it has a value"
        why = (
            "The function assigns to `{name}`, which makes it a local name that hides any other. "
            "In this call, no such assignment has run yet."
        )
    elif re.fullmatch(r"_{2,}|todo", name, re.IGNORECASE):
        id, what = "not-implemented", "Line {line} is unfinished: it has the placeholder `{name}`"
        why = "That marks the place for your code."
    elif name in ("np", "numpy", "math"):
        id, what = "missing-import", "Line {line} uses `{name}`, which has not been imported"
        why = "A module has to be imported under the name that you use for it."
    elif "self" in frame.f_locals and name in dir(frame.f_locals["self"]):
        id, why = (
            "missing-self",
            "The object keeps `{name}`, which is reached through `self`.",
        )
    elif similar and name != f"d{similar}":  # that is its gradient's name
        id, why = "misspelt-name", SIMILAR
    elif f.callee == name and hasattr(np, name):
        id, why = "missing-prefix", "NumPy has its own `{name}`, which is reached through `np`."
    return f.finding(id, what, why, name=name, similar=similar)


def _imports(f: Failure) -> Finding | None:
    if not isinstance(f.error, ImportError):
        return None
    name = (f.error.name or "").partition(".")[0]
    what, why = "Line {line} imports something that is not available here", "{message}."
    if missing := f.says(r"cannot import name '(\w+)'"):
        name, what = missing[1], "Line {line} imports `{name}`, which that module does not have"
        why = "Spelling and capitals both count."
    elif name in (*HIDDEN, *UNGRADED):
        what = "Line {line} imports `{name}`, which a graded answer cannot use"
        why = "It holds the answer. Write the steps yourself, with NumPy."
        why = "It holds some of the answers. Try it in the Console." if name in UNGRADED else why
    elif f.says("module named"):
        name, what = f.error.name or name, "Line {line} imports `{name}`, which is not available"
        why = "This exercise has {packages} and Python's standard library."
    packages = listed(["NumPy", *f.packages], "{}")
    return f.finding("import-unavailable", what, why, name=name, packages=packages)


def _attributes(f: Failure) -> Finding | None:
    if not isinstance(f.error, AttributeError) or not (quoted := f.says(r"attribute '(\w+)'")):
        return None
    name, owner = quoted[1], f.error.obj
    in_numpy = isinstance(owner, np.ndarray) or f.says("module 'numpy'")
    similar = _similar(name, dir(owner)) if f.error.name else None
    id, what = "missing-attribute", "Line {line} asks for `.{name}` on something that has none"
    why = "Python says: {message}."
    is_arrays = hasattr(np.ndarray, name) and f"self.{name}" not in f.trace.source
    if isinstance(owner, list | tuple | float | int) and is_arrays:
        id, why = "list-as-array", "`.{name}` belongs to NumPy arrays, and this is {owner}."
    elif in_numpy and name in ("float", "int", *FROM_OTHER_LIBRARIES):
        id, why = "other-library", "That name is from another library, or from an older NumPy."
    elif similar:
        id, why = "misspelt-name", SIMILAR
    elif vars(f.trace.learner.module).get(type(owner).__name__) is type(owner):
        why = "An object keeps only what is stored on `self`, and this one has no `{name}` yet."
        why = NEEDS_INIT if type(owner).__init__ is object.__init__ else why
    return f.finding(id, what, why, name=name, similar=similar, owner=describe(owner))


def _arguments(f: Failure) -> Finding | None:
    if not f.callee or not isinstance(f.error, TypeError):
        return None
    if keyword := f.says(r"unexpected keyword argument '(\w+)'|'(\w+)' is an invalid keyword"):
        name = keyword[1] or keyword[2]
        similar = "axis" if name == "dim" else _similar(name, ["axis", "keepdims", "dtype"])
        what = "Line {line} passes `{name}=`, which `{callee}` does not take"
        is_numpys = f.callee not in vars(f.trace.learner.module)
        why = (
            "NumPy's keyword is `{similar}`."
            if similar and is_numpys
            else "Python says: {message}."
        )
        if f.site and f.site.text.startswith(("max(", "min(", "sum(")):
            why = "This is Python's own `{callee}`, which is not NumPy's."
        return f.finding("wrong-keyword", what, why, name=name, similar=similar)
    if f.says(r"takes .*argument|missing .*argument|multiple values for|expected at (most|least)"):
        method = getattr(type(f.operands[0].raw), f.callee, None) if f.operands else None
        code = getattr(method, "__code__", None)
        what = "Line {line} calls `{callee}` with other arguments than it takes"
        if code and code.co_varnames[:1] != ("self",):
            return f.finding("missing-self", what, NEEDS_SELF)
        return f.finding("wrong-arguments", what, "Python says: {message}.")
    return None


RULES = (_names, _imports, _attributes, _arguments)
