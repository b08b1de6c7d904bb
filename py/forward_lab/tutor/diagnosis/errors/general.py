"""Exceptions from unfinished work, from the test's own code, and of any other kind."""

import ast

from forward_lab.tutor.diagnosis.errors.failure import Failure, Rule
from forward_lab.tutor.diagnosis.errors.names import NEEDS_INIT, NEEDS_SELF
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.running.learner import frames_of
from forward_lab.tutor.running.limits import IMPORTED, LEARNERS_FILES
from forward_lab.tutor.values import describe
from forward_lab.tutor.words import listed, shorten

FACTS: list[Rule] = [
    (r"axis -?\d+ is out of bounds", "axis-out-of-range",
     "Line {line} names an axis that the array does not have",
     "Axes count from 0. NumPy says: {message}."),
    ("index.* out of (range|bounds)|too many indices", "index-out-of-range",
     "Line {line} asks for a position that is not there",
     "Positions count from 0. Python says: {message}."),
    ("cannot reshape", "reshape-size",
     "Line {line} reshapes an array to a size that it does not have",
     "Reshaping keeps the number of entries, which can differ from test to test. NumPy says: "
     "{message}."),
    ("values to unpack|cannot unpack", "unpack-count",
     "Line {line} has a different number of names and values", "Python says: {message}."),
    ("inhomogeneous shape", "does-not-fit",
     "Line {line} makes one array of parts of unequal shapes", "NumPy says: {message}."),
    ("could not broadcast input array|setting an array element with a sequence", "does-not-fit",
     "Line {line} puts values into a space of another shape", "NumPy says: {message}."),
    ("object is not iterable|cannot be interpreted as an integer", "loop-over-number",
     "Line {line} gets another kind of value than it needs",
     "A count is one whole number, and a collection has items. Python says: {message}."),
    ("(division|modulo) by zero", "division-by-zero", "Line {line} divides by zero",
     "The denominator is 0 for this input."),
]  # fmt: skip


def unfinished(f: Failure) -> Finding | None:
    if isinstance(f.error, NotImplementedError):
        what = "Line {line} is unfinished: it raises `NotImplementedError`"
        why = "That marks the place for your code, and stops the function there."
        return f.finding("not-implemented", what, why)
    indexes = f.site and isinstance(f.site.node, ast.Subscript)
    if f.says("'ellipsis'") or (any(e.raw is ... for e in f.operands) and not indexes):
        what = "Line {line} works with a value that is still the placeholder `...`"
        return f.finding("not-implemented", what, "The step that makes it is unfinished.")
    return None


def inside_an_import(f: Failure) -> Finding | None:
    """Python's words are then about that code, and not about the learner's line."""
    own = [file for file, _ in frames_of(f.error) if file.startswith(LEARNERS_FILES)]
    if not (f.callee and own and own[-1].startswith(IMPORTED)):
        return None
    what = "Line {line} calls `{callee}`, which then raises `{kind}`"
    why = "Check what the line passes to it, and in which order. Python says: {message}."
    return f.finding("exception", what, why, kind=type(f.error).__name__)


def plain_facts(f: Failure) -> Finding:
    if isinstance(f.error, KeyError):
        keys = next(([*e.raw] for e in f.operands if isinstance(e.raw, dict)), None)
        what = "Line {line} looks up the key `{key}`, which is not there"
        why = "The keys there are {keys}." if keys else "A key has to be stored before it is read."
        key, keys = shorten(f.message), [repr(k) for k in keys or () if type(k) in (str, int)]
        return f.finding("missing-key", what, why, key=key, keys=listed(keys))
    what = "Line {line} raises `{kind}`"
    why = "Python says: {message}." if f.message else "The Console has the details."
    return f.first_of(FACTS) or f.finding("exception", what, why, kind=type(f.error).__name__)


def raised_by_the_test(f: Failure) -> Finding | None:
    """The exercise's own code raised it, in using what the learner's code defines or returns."""
    if called := f.says(r"(\w+)\.(\w+)\(\) (takes|missing|got)"):
        classes = (n for n in ast.walk(ast.parse(f.trace.source)) if isinstance(n, ast.ClassDef))
        for node in (each for owner in classes if owner.name == called[1] for each in owner.body):
            if isinstance(node, ast.FunctionDef) and node.name == called[2]:
                f.where = node.lineno
                what = "Line {line} gives `{name}` other parameters than the tests pass"
                if [each.arg for each in node.args.args[:1]] != ["self"]:
                    return f.finding("missing-self", what, NEEDS_SELF, name=node.name)
                return f.finding("wrong-signature", what, "Python says: {message}.", name=node.name)
    if bare := f.says(r"(\w+)\(\) takes no arguments"):
        what = "Your class `{name}` takes no arguments, and the tests pass some"
        return f.finding("missing-init", what, NEEDS_INIT, name=bare[1])
    if isinstance(f.error, AttributeError) and f.error.name:
        owner = type(f.error.obj)
        if vars(f.trace.learner.module).get(owner.__name__) is owner:
            what = "Your `{owner}` has no `{name}` when the test asks for it"
            why = "The tests use exactly that name. An object keeps only what is stored on `self`."
            blanks = {"owner": owner.__name__, "name": f.error.name}
            return f.finding("missing-attribute", what, why, **blanks)
    if f.trace.result is None:
        return None
    what = "Your code returns {value}, which the test cannot check"
    why = "Compare it with what the task asks for."
    return f.finding("result-unreadable", what, why, value=describe(f.trace.result))
