"""More of NumPy for `tensor.py`, written in terms of the few operations that have gradients there.

Like subtraction and division for a `Value`, these need no rules of their own.
"""

from __future__ import annotations

import math
import string
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

Function = Callable[..., Any]


def var(x: Any, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
    total = np.square(x - x.mean(axis, keepdims=True)).sum(axis, keepdims=keepdims)
    return total / (x.size // total.size - ddof)


def norm(x: Any, *, axis: Any = None, keepdims: bool = False) -> Any:
    return np.sqrt(np.square(x).sum(axis, keepdims=keepdims))


def log_sum_exp(x: Any, axis: Any = 0, *, keepdims: bool = False) -> Any:
    most = x.max(axis, keepdims=True)
    total = np.log(np.exp(x - most).sum(axis, keepdims=True)) + most
    return total if keepdims else np.squeeze(total, axis)


def clip(x: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    low, high = min if a_min is None else a_min, max if a_max is None else a_max
    x = x if low is None else np.maximum(x, low)
    return x if high is None else np.minimum(x, high)


def cumsum(x: Any, axis: int | None = None) -> Any:
    if axis is None:
        x, axis = x.reshape(-1), 0
    return np.moveaxis(np.moveaxis(x, axis, -1) @ np.tri(x.shape[axis]).T, -1, axis)


def copyto(dst: Any, src: Any, *, where: Any = True) -> None:
    dst[...] = np.where(where, src, dst)


def swapaxes(x: Any, axis1: int, axis2: int) -> Any:
    order = list(range(x.ndim))
    order[axis1], order[axis2] = order[axis2], order[axis1]
    return x.transpose(order)


def reordered(move: Function, x: Any, *args: Any, **options: Any) -> Any:
    """An empty array whose sizes are its axes' numbers shows the order that `move` leaves."""
    return x.transpose(move(np.ndarray(range(x.ndim), bool), *args, **options).shape)


def reshaped(shape: Function, x: Any, *args: Any, **options: Any) -> Any:
    return x.reshape(shape(np.broadcast_to(0, x.shape), *args, **options).shape)


def split(cut: Function, x: Any, indices_or_sections: Any, axis: int = 0) -> list[Any]:
    sizes = [len(part) for part in cut(np.arange(x.shape[axis]), indices_or_sections)]
    before, ends = (slice(None),) * (axis % x.ndim), np.cumsum([0, *sizes]).tolist()
    return [x[(*before, slice(start, end))] for start, end in pairwise(ends)]


def tensordot(a: Any, b: Any, axes: Any = 2) -> Any:
    left, right = (range(-axes, 0), range(axes)) if isinstance(axes, int) else axes
    count = np.size(left)
    a, b = np.moveaxis(a, left, range(-count, 0)), np.moveaxis(b, right, range(count))
    inner = math.prod(b.shape[:count])
    product = a.reshape(-1, inner) @ b.reshape(inner, -1)
    return product.reshape(a.shape[: a.ndim - count] + b.shape[count:])


def dot(a: Any, b: Any) -> Any:
    return tensordot(a, b, (-1, max(np.ndim(b) - 2, 0))) if np.ndim(a) and np.ndim(b) else a * b


def _arranged(x: Any, letters: str, wanted: str) -> Any:
    """With those axes in that order, and summed over any others."""
    if gone := tuple(at for at, letter in enumerate(letters) if letter not in wanted):
        x, letters = np.sum(x, gone), "".join(letter for letter in letters if letter in wanted)
    return np.transpose(x, [letters.index(letter) for letter in wanted])


def _product(a: Any, left: str, b: Any, right: str, needed: str) -> tuple[Any, str]:
    """Two operands of an einsum, as one matrix product."""
    stack = "".join(e for e in left if e in right and e in needed)
    inner = "".join(e for e in left if e in right and e not in needed)
    rows = "".join(e for e in left if e not in right and e in needed)
    columns = "".join(e for e in right if e not in left and e in needed)
    a, b = _arranged(a, left, stack + rows + inner), _arranged(b, right, stack + inner + columns)
    n = len(stack)
    sizes = a.shape[n : n + len(rows)], b.shape[n + len(inner) :]
    a = a.reshape(*a.shape[:n], math.prod(sizes[0]), -1)
    product = a @ b.reshape(*b.shape[:n], -1, math.prod(sizes[1]))
    return product.reshape(product.shape[:n] + sizes[0] + sizes[1]), stack + rows + columns


def einsum(subscripts: str, *operands: Any, optimize: Any = None) -> Any:
    inputs, arrow, output = subscripts.replace(" ", "").partition("->")
    spare = "".join(letter for letter in string.ascii_letters if letter not in subscripts)
    given = list(zip(inputs.split(","), operands, strict=True))
    unnamed = [np.ndim(x) - len(term) + 3 if "..." in term else 0 for term, x in given]
    terms = [t.replace("...", spare[:n][::-1]) for (t, _), n in zip(given, unnamed, strict=True)]
    once = sorted(letter for letter in inputs if letter.isalpha() and inputs.count(letter) == 1)
    output = output if arrow else "..." + "".join(once)
    output = output.replace("...", spare[: max(unnamed)][::-1])
    if any(len(set(term)) < len(term) for term in terms):
        raise TypeError("tensor.py has no gradient for an einsum along a diagonal")
    x, letters = operands[0], terms[0]
    for at in range(1, len(terms)):
        x, letters = _product(
            x, letters, operands[at], terms[at], "".join(terms[at + 1 :]) + output
        )
    return _arranged(x, letters, output)


RECIPES: dict[Any, Function] = {
    np.var: var,
    np.std: lambda x, *args, **options: np.sqrt(var(x, *args, **options)),
    np.average: lambda x, axis=None, *, keepdims=False: x.mean(axis, keepdims=keepdims),
    np.amax: np.max,
    np.amin: np.min,
    np.add.reduce: lambda x, axis=0, **options: x.sum(axis, **options),
    np.maximum.reduce: lambda x, axis=0, **options: x.max(axis, **options),
    np.logaddexp.reduce: log_sum_exp,
    np.linalg.norm: norm,
    np.clip: clip,
    np.cumsum: cumsum,
    np.copyto: copyto,
    np.positive: lambda x: x * 1,
    np.reciprocal: lambda x: 1 / x,
    np.log1p: lambda x: np.log(1 + x),
    np.expm1: lambda x: np.exp(x) - 1,
    np.swapaxes: swapaxes,
    np.matrix_transpose: lambda x: swapaxes(x, -1, -2),
    **{f: partial(reordered, f) for f in (np.moveaxis, np.rollaxis)},
    **{f: partial(reshaped, f) for f in (np.ravel, np.squeeze, np.expand_dims, np.atleast_2d)},
    **{f: partial(split, f) for f in (np.split, np.array_split)},
    np.hsplit: lambda x, sections: np.split(x, sections, min(x.ndim - 1, 1)),
    np.vsplit: np.split,
    np.dsplit: lambda x, sections: np.split(x, sections, 2),
    np.dot: dot,
    np.tensordot: tensordot,
    np.inner: lambda a, b: tensordot(a, b, (-1, -1)),
    np.outer: lambda a, b: np.reshape(a, (-1, 1)) * np.ravel(b),
    np.vecdot: lambda a, b, axis=-1: (a * b).sum(axis),
    np.einsum: einsum,
}
