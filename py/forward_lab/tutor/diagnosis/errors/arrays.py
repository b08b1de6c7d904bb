"""Exceptions from treating a value as another kind of thing than it is."""

import ast

from forward_lab.tutor.diagnosis.errors.failure import Failure, Rule
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.values import describe
from forward_lab.tutor.words import shorten

KINDS: list[Rule] = [
    (r"bitwise_xor|operand type\(s\) for \^", "caret-power",
     "Line {line} uses `^` on values that are not whole numbers",
     "In Python `^` is exclusive or, and not a power."),
    ("(function|method|ufunc|Dispatcher)' object is not subscriptable", "wrong-brackets",
     "Line {line} puts square brackets after a function",
     "Round brackets call a function, and square ones pick entries from an array."),
    ("object is not callable", "not-callable", "Line {line} calls something that is not a function",
     "Round brackets straight after a value call it. They neither multiply nor pick entries. "
     "Python says: {message}."),
    ("(tuple|list) indices must be integers or slices, not str", "name-as-index",
     "Line {line} looks an entry of a list or tuple up by name",
     "A list or tuple has positions, and only a dict has names."),
    (r'only concatenate str \(not "int"\)', "text-plus-number",
     "Line {line} adds a number to a piece of text", "Text joins only with text."),
    ("interpret '.*' as a data type", "not-a-dtype",
     "Line {line} passes something else in the place of a dtype",
     "Arguments are matched by position unless they are named. A shape is one argument, in "
     "brackets of its own."),
    ("cast ufunc .* from dtype.'float.* to dtype.'u?int", "integer-in-place",
     "Line {line} puts floats into an array of whole numbers",
     "An array keeps the dtype that it was made with, and a step in place cannot change that."),
    ("list assignment index out of range", "list-too-short",
     "Line {line} stores into a position that the list does not have",
     "A list does not grow when you assign to a position."),
    ("only integers, slices|indices must be (of )?integer", "value-as-index",
     "Line {line} uses something other than whole numbers as a position",
     "A position has to be an integer. A float will not do, even one such as 2.0."),
    (r"'(numpy\.)?float(64)?' object cannot be interpreted as an integer", "float-as-count",
     "Line {line} has a float where it needs a whole number",
     "A count or an axis has to be an integer. A float will not do, even one such as 2.0."),
]  # fmt: skip


def _scalar_only(f: Failure) -> Finding | None:
    if f.callee in ("max", "min") and f.says("truth value of an (empty )?array"):
        what = "Line {line} uses Python's own `{callee}` on an array"
        why = "It picks one item whole. It cannot compare arrays entry by entry, as NumPy can."
        return f.finding("builtin-on-array", what, why)
    if f.callee in ("", "bool") and f.says("truth value of an (empty )?array"):
        return f.finding(
            "if-on-array",
            "Line {line} asks whether a whole array is true or false",
            "`if`, `and` and `or` need a single answer, but an array has one for each entry. "
            "NumPy has functions that choose entry by entry.",
        )
    by_position = not getattr(f.site and f.site.node, "keywords", None)
    if f.callee in ("max", "amax") and by_position and f.says("scalar index|as an integer"):
        what = "Line {line} gives `{callee}` something else in the place of an axis"
        why = "It boils one array down along an axis. It does not compare two values."
        return f.finding("relu-np-max", what, why)
    if f.callee and f.says("converted to Python scalars|ndarray doesn't define __round__"):
        what = "Line {line} gives `{callee}` a whole array where it needs one number"
        why = "Python's own functions take one number at a time. NumPy's work on every entry."
        return f.finding("scalar-function-on-array", what, why)
    return None


def _operands(f: Failure) -> Finding | None:
    unfit = f.says("operand type|Input operand|multiply sequence|only concatenate|not supported")
    for event in f.operands:
        code = shorten(event.site.text)
        written = isinstance(event.site.node, ast.Constant)
        if event.raw is None and not written and (unfit or f.says("NoneType")):
            what = "Line {line} uses `{code}`, which is `None`"
            why = "`None` stands for no value. A function gives it unless it returns something."
            return f.finding("none-used", what, why, code=code)
        if unfit and callable(event.raw) and not f.callee:
            what = "Line {line} uses the function `{code}` as if it were a number"
            why = "A function gives a value only when it is called."
            return f.finding("function-not-called", what, why, code=code)
        named = f.says("'list'|'tuple'|sequence|concatenate (list|tuple)")
        if type(event.raw) in (list, tuple) and ((unfit and named) or f.says("slices, not tuple")):
            what = "Line {line} uses `{code}` as an array, but it is {kind}"
            why = "Only a NumPy array has arithmetic entry by entry, and more than one axis."
            return f.finding("list-as-array", what, why, code=code, kind=describe(event.raw))
    return None


RULES = (_scalar_only, _operands, lambda f: f.first_of(KINDS))
