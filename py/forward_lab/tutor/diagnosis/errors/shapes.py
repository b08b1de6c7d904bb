"""Explains a clash of shapes: the operator, both operands as written, and what must agree."""

import ast

import numpy as np

from forward_lab.tutor.diagnosis.errors.failure import Failure
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.tracing.instrument import SYMBOLS
from forward_lab.tutor.words import say, shorten

PRODUCTS = ("@", "dot", "matmul")
ELEMENTWISE = ("add", "subtract", "multiply", "divide", "maximum", "minimum")
INNER = (
    "A matrix product needs the inner dimensions to be equal. In `{first}` and `{second}` they "
    "are {m} and {n}."
)
FROM_THE_RIGHT = (
    "Entry by entry, dimensions are matched from the right and must be equal or 1. In `{first}` "
    "and `{second}` they are {m} and {n}."
)


def clash(f: Failure) -> Finding | None:
    trace = f.trace
    site = f.site if isinstance(f.error, ValueError) and f.error is trace.attempt.error else None
    operands = trace.operands_of(site)[:2]
    if not site or len(operands) < 2:
        return None
    if isinstance(getattr(site.node, "target", None), ast.Subscript):
        return None  # the trace has the whole array, and not the part that is added to
    operator = SYMBOLS.get(type(getattr(site.node, "op", None)), site.callee)  # type: ignore[arg-type]
    shapes = [np.shape(e.raw if isinstance(e.raw, np.ndarray) else e.value) for e in operands]  # type: ignore[arg-type]
    left, right = shapes
    if not left or not right:
        return None
    if operator in PRODUCTS:
        axes = (len(left) - 1, max(len(right) - 2, 0))
        rule = INNER
    elif operator in (*SYMBOLS.values(), *ELEMENTWISE):
        ends = range(1, min(len(left), len(right)) + 1)
        in_place = isinstance(site.node, ast.AugAssign)  # the left side cannot grow
        stretchy = [(right[-i],) if in_place else (left[-i], right[-i]) for i in ends]
        end = next((i for i in ends if left[-i] != right[-i] and 1 not in stretchy[i - 1]), None)
        if end is None:
            return None
        axes = (len(left) - end, len(right) - end)
        rule = FROM_THE_RIGHT
    else:
        return None
    sizes = left[axes[0]], right[axes[1]]
    if sizes[0] == sizes[1]:
        return None
    texts = [shorten(event.site.text) for event in operands]
    sentence = say(rule, first=texts[0], second=texts[1], m=sizes[0], n=sizes[1])
    sides = [
        {"text": text, "shape": shape, "axis": axis}
        for text, shape, axis in zip(texts, shapes, axes, strict=True)
    ]
    what = "Line {line} gives `{operator}` the shapes {left} and {right}, which do not fit"
    blanks = {"operator": operator, "left": left, "right": right, "rule": sentence}
    picture = {"operator": operator, "operands": sides}
    return Finding("shapes-clash", what, "{rule}", f.where, blanks, shapes=picture)
