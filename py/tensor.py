"""The gradient of any plain NumPy code, in NumPy alone.

A Tensor stands in for an array. NumPy hands it every operation that it takes part in, and it
notes the operands and a rule that passes a gradient back to them. Those notes are a graph, which
`gradients` walks from the result to the parameters:

    loss, slopes = gradients(lambda p: np.sum((X @ p["W"] - Y) ** 2), {"W": W})

A Tensor keeps its precision: float32 stays float32, whatever it meets.
"""

from __future__ import annotations

import string
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

Array = np.ndarray[Any, np.dtype[Any]]
Function = Callable[..., Any]


def unbroadcast(grad: Array, shape: tuple[int, ...]) -> Array:
    """An entry that was copied to many places gets the sum of their gradients."""
    added = grad.ndim - len(shape)
    stretched = [added + axis for axis, size in enumerate(shape) if size == 1]
    return np.reshape(grad.sum(axis=(*range(added), *stretched)), shape)


def matmul_backward(grad: Array, A: Array, B: Array) -> tuple[Array, Array]:
    dA, dB = grad @ B.mT, A.mT @ grad
    return _summed(dA, A.shape), _summed(dB, B.shape)


def lookup_backward(grad: Array, table: Array, ids: Array) -> Array:
    result = np.zeros_like(table)
    np.add.at(result, ids, grad)  # `+=` would count a repeated id only once
    return result


def _summed(grad: Array, shape: tuple[int, ...]) -> Array:
    return grad if grad.shape == shape else unbroadcast(grad, shape)


# A slope is given the result's gradient g, the result y and the operands. Each operand has one.
SLOPES: dict[Any, tuple[Function, ...]] = {
    np.add: (lambda g, y, a, b: g, lambda g, y, a, b: g),
    np.subtract: (lambda g, y, a, b: g, lambda g, y, a, b: -g),
    np.multiply: (lambda g, y, a, b: g * b, lambda g, y, a, b: g * a),
    np.divide: (lambda g, y, a, b: g / b, lambda g, y, a, b: -g * y / b),
    np.power: (lambda g, y, a, b: g * b * a ** (b - 1), lambda g, y, a, b: g * y * np.log(a)),
    np.maximum: (lambda g, y, a, b: g * (a > b), lambda g, y, a, b: g * (a <= b)),
    np.minimum: (lambda g, y, a, b: g * (a < b), lambda g, y, a, b: g * (a >= b)),
    np.logaddexp: (lambda g, y, a, b: g * np.exp(a - y), lambda g, y, a, b: g * np.exp(b - y)),
    np.negative: (lambda g, y, a: -g,),
    np.absolute: (lambda g, y, a: g * np.sign(a),),
    np.square: (lambda g, y, a: 2 * g * a,),
    np.sqrt: (lambda g, y, a: g / (2 * y),),
    np.reciprocal: (lambda g, y, a: -g * y * y,),
    np.exp: (lambda g, y, a: g * y,),
    np.log: (lambda g, y, a: g / a,),
    np.log1p: (lambda g, y, a: g / (1 + a),),
    np.tanh: (lambda g, y, a: g * (1 - y * y),),
}


class NoGradientError(TypeError):
    """An operation would lose the way back to the parameters."""


class Node(NamedTuple):
    """One value in the graph. It never changes, so a rule finds it as it was."""

    data: Array
    number: int | None = None  # later nodes have higher ones, and a constant has none
    parents: tuple[Node, ...] = ()
    rule: Function | None = None  # from its gradient to those of its parents


_numbers = count()


class Tensor(NDArrayOperatorsMixin):
    def __init__(self, data: Array | Node) -> None:
        self._node = data if isinstance(data, Node) else Node(np.asarray(data))
        self._view: tuple[Tensor, Function, Node] | None = None  # of which, how, and since when

    @property
    def node(self) -> Node:
        """A view, such as a slice, follows any change to what it was taken from."""
        if self._view and self._view[0].node is not self._view[2]:
            base, take, _ = self._view
            self._node, self._view = take(base).node, (base, take, base.node)
        return self._node

    def __setitem__(self, index: Any, value: Any) -> None:
        changed = _assigned(self, _kept(index), value)
        if self._view:
            base, take, _ = self._view
            places = take(np.arange(base.size).reshape(base.shape))
            base[np.unravel_index(places, base.shape)] = changed
        else:
            self._node = changed.node

    def __getitem__(self, index: Any) -> Tensor:
        index = _kept(index)

        def back(g: Array, y: Array, x: Array) -> Array:
            if isinstance(index, np.ndarray) and index.dtype.kind in "iu" and x.ndim == 2:
                return lookup_backward(g, x, index)
            result = np.zeros_like(x)
            if np.may_share_memory(x, y):  # a slice, which takes no entry twice
                result[index] = g
            else:
                np.add.at(result, index, g)
            return result

        return _moved(self, lambda x: x[index], back)

    def __array_ufunc__(self, ufunc: Any, method: str, *args: Any, **options: Any) -> Any:
        [out] = options.pop("out", [None])
        function = ufunc if method == "__call__" else getattr(ufunc, method)
        if function in SLOPES and not options:
            result = _apply(function, args, SLOPES[function])
        else:
            result = self.__array_function__(function, (), args, options)
        if out is None:
            return result
        if not isinstance(out, Tensor):
            out[...] = np.asanyarray(result).view(np.ndarray)
        elif out._view or out.shape != np.shape(result) or not isinstance(result, Tensor):
            out[...] = result
        else:
            out._node = result.node
        return out

    def __array_function__(self, function: Any, _: Any, args: Any, options: Any) -> Any:
        if function in FUNCTIONS:
            return FUNCTIONS[function](*args, **options)
        result = function(*mapped(_data, args), **mapped(_data, options))
        is_float = isinstance(result, np.ndarray | np.generic) and result.dtype.kind == "f"
        is_flat = result is not None and not any(map(_is_float, leaves(result)))  # such as `x > 0`
        is_new = function.__name__.endswith("_like") and not _is_followed(args[1:])
        if not is_flat and not is_new and _is_followed([args, options]):
            raise NoGradientError(f"tensor.py has no gradient for this use of {function.__name__}")
        return Tensor(result) if is_float else result

    def __getattr__(self, name: str) -> Any:
        if name in ("shape", "ndim", "size", "dtype"):
            return getattr(self.node.data, name)
        if name in METHODS:
            return partial(METHODS[name], self)
        if name.startswith("_") or name == "sort" or not hasattr(np.ndarray, name):
            raise AttributeError(f"a Tensor has no `{name}`")
        return partial(getattr(np, name), self)

    T = property(lambda self: np.transpose(self))
    mT = property(lambda self: np.swapaxes(self, -1, -2))

    def __len__(self) -> int:
        return len(self.node.data)

    def __iter__(self) -> Iterator[Tensor]:
        return (self[row] for row in range(len(self)))

    def __bool__(self) -> bool:
        return bool(self.node.data)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        if _is_followed(self):
            raise NoGradientError("a plain array or number cannot carry a gradient")
        return self.node.data.astype(dtype or self.dtype)

    def __float__(self) -> float:
        return float(self.__array__())

    def __format__(self, form: str) -> str:
        return format(self.node.data, form)

    def __repr__(self) -> str:
        return f"Tensor({self.node.data})"


def mapped(change: Function, tree: Any) -> Any:
    """Nested dicts, lists and tuples, with everything in them changed."""
    if type(tree) is dict:
        return {key: mapped(change, item) for key, item in tree.items()}
    if type(tree) in (list, tuple):
        return type(tree)([mapped(change, item) for item in tree])
    return change(tree)


def leaves(tree: Any) -> list[Any]:
    found: list[Any] = []
    mapped(found.append, tree)
    return found


def _data(value: Any) -> Any:
    return value.node.data if isinstance(value, Tensor) else value


def _is_float(value: Any) -> bool:
    return np.asarray(value).dtype.kind in "fcO" and not isinstance(value, np.dtype)


def _is_followed(tree: Any) -> bool:
    return any(isinstance(x, Tensor) and x.node.number is not None for x in leaves(tree))


def _kept(tree: Any) -> Any:
    """The code may change an index or a mask before the way back needs it."""
    return mapped(lambda x: x.copy() if isinstance(x, np.ndarray) else x, mapped(_data, tree))


def _apply(function: Function, operands: Any, slopes: tuple[Function, ...] | Function) -> Tensor:
    """Works the result out, and notes how to go back: by each operand's slope, or all at once."""
    nodes = {at: x.node for at, x in enumerate(operands) if isinstance(x, Tensor)}
    followed = {at: node for at, node in nodes.items() if node.number is not None}
    dtype = min([node.data.dtype for node in nodes.values()], default=None)
    values = [
        x if type(x) in (int, float) else _array(_data(x), dtype, copy=is_kept or None)
        for at, x in enumerate(operands)
        for is_kept in [bool(followed) and at not in followed]
    ]
    y = _array(function(*values), copy=None)
    if not followed:
        return Tensor(Node(y))

    def rule(g: Array) -> list[Array]:
        if not callable(slopes):
            return [slopes[at](g, y, *values) for at in followed]
        every = slopes(g, y, *values)
        return [every[at] for at in followed]

    return Tensor(Node(y, next(_numbers), tuple(followed.values()), rule))


def _moved(x: Tensor, take: Function, back: Function | None = None) -> Tensor:
    """`take` only moves, repeats or blanks entries. Numbering them shows where each one went."""

    def by_number(g: Array, y: Array, x: Array) -> Array:
        places = take(np.arange(1, x.size + 1).reshape(x.shape))
        return np.bincount(places.ravel(), g.ravel(), x.size + 1)[1:].reshape(x.shape)

    result = _apply(take, [x], (back or by_number,))
    if isinstance(x, Tensor) and np.may_share_memory(result.node.data, x.node.data):
        result._view = x, take, x.node
    return result


def _assigned(x: Tensor, index: Any, value: Any) -> Tensor:
    def assign(x: Array, value: Any) -> Array:
        x = x.copy("K")
        x[index] = value
        return x

    def to_value(g: Array, y: Array, x: Array, value: Array) -> Array:
        places = assign(np.zeros(x.shape, int), np.arange(1, value.size + 1).reshape(value.shape))
        return np.bincount(places.ravel(), g.ravel(), value.size + 1)[1:].reshape(value.shape)

    return _apply(assign, [x, _stacked(value)], (lambda g, y, x, value: assign(g, 0), to_value))


def _matmul(A: Any, B: Any) -> Tensor:
    if np.ndim(B) == 1:
        return _matmul(A, np.reshape(B, (-1, 1)))[..., 0]
    if np.ndim(A) != 2 and np.ndim(B) == 2:  # one large product is faster than a stack of them
        *leading, width = np.shape(A)
        return _matmul(np.reshape(A, (-1, width)), B).reshape(*leading, -1)
    if np.ndim(A) == 1:
        return _matmul(np.reshape(A, (1, -1)), B)[..., 0, :]
    return _apply(np.matmul, [A, B], lambda g, y, A, B: matmul_backward(g, A, B))


def _dot(a: Any, b: Any) -> Any:
    if np.ndim(b) > 2:
        raise NoGradientError("tensor.py has no gradient for dot with a stack of matrices")
    return a @ b if np.ndim(a) and np.ndim(b) else a * b


def _einsum(subscripts: str, *operands: Any, optimize: Any = None) -> Tensor:
    """An operand's gradient is another einsum: of the result's gradient and the other operands."""
    inputs, arrow, output = subscripts.replace(" ", "").partition("->")
    extra = [np.ndim(x) + 3 - len(t) for x, t in zip(operands, inputs.split(","), strict=True)]
    spare = "".join(letter for letter in string.ascii_letters if letter not in subscripts)
    pairs = list(zip(inputs.split(","), extra, strict=True))
    terms = [term.replace("...", spare[:n][::-1]) for term, n in pairs]
    once = sorted(letter for letter in inputs if letter.isalpha() and inputs.count(letter) == 1)
    most = max([n for term, n in pairs if "..." in term], default=0)
    output = (output if arrow else "..." + "".join(once)).replace("...", spare[:most][::-1])
    if any(len(set(term)) < len(term) for term in terms):
        raise NoGradientError("tensor.py has no gradient for an einsum along a diagonal")

    def slope(at: int, g: Array, y: Array, *values: Array) -> Array:
        others = [output, *terms[:at], *terms[at + 1 :]]
        known = "".join(letter for letter in terms[at] if letter in "".join(others))
        rest = g, *values[:at], *values[at + 1 :]
        found = np.einsum(f"{','.join(others)}->{known}", *rest, optimize=True)
        summed_alone = tuple(slice(None) if letter in known else None for letter in terms[at])
        return found[summed_alone] + np.zeros_like(values[at])

    forwards = partial(np.einsum, f"{','.join(terms)}->{output}", optimize=True)
    return _apply(forwards, operands, tuple(partial(slope, at) for at in range(len(terms))))


def _reduction(reduce: Function, share: Function) -> Function:
    """`share(x, y)` says how much of the result's gradient goes to each entry."""

    def reduced(x: Tensor, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Any:
        def slope(g: Array, y: Array, x: Array) -> Array:
            g, y = (a if keepdims or axis is None else np.expand_dims(a, axis) for a in (g, y))
            return np.broadcast_to(g * share(x, y, axis), x.shape)

        return _apply(lambda x: reduce(x, axis, keepdims=keepdims), [x], (slope,))

    return reduced


def _extreme(x: Array, y: Array, axis: Any) -> Array:
    winners = (x == y).astype(x.dtype)
    return winners / winners.sum(axis, keepdims=True)


def _var(x: Tensor, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
    total = np.square(x - x.mean(axis, keepdims=True)).sum(axis, keepdims=keepdims)
    return total / (x.size // total.size - ddof)


def _transpose(x: Tensor, axes: Any = None) -> Tensor:
    undo = None if axes is None else np.argsort([axis % x.ndim for axis in axes])
    return _moved(x, lambda x: x.transpose(axes), lambda g, y, x: g.transpose(undo))


def _concatenate(parts: Any, axis: int = 0) -> Tensor:
    def back(g: Array, y: Array, *parts: Array) -> list[Array]:
        return np.split(g, np.cumsum([part.shape[axis] for part in parts[:-1]], dtype=int), axis)

    return _apply(lambda *parts: np.concatenate(parts, axis), list(parts), back)


def _split(split: Function, x: Tensor, sections: Any, axis: int = 0) -> list[Tensor]:
    sizes = [len(part) for part in split(np.arange(x.shape[axis]), sections)]
    ends, before = np.cumsum([0, *sizes]), (slice(None),) * (axis % x.ndim)
    return [x[(*before, slice(start, end))] for start, end in pairwise(ends)]


def _stacked(value: Any) -> Any:
    is_nested = type(value) in (list, tuple) and any(isinstance(x, Tensor) for x in leaves(value))
    return np.stack([_stacked(item) for item in value]) if is_nested else value


def _where(condition: Any, a: Any, b: Any) -> Tensor:
    mask = _array(_data(condition), bool)
    slopes = (lambda g, *_: np.where(mask, g, 0), lambda g, *_: np.where(mask, 0, g))
    return _apply(partial(np.where, mask), [a, b], slopes)


def _mover(function: Function, back: Function | None = None) -> Function:
    def move(x: Tensor, *more: Any, **named: Any) -> Tensor:
        more, named = _kept([more, named])
        return _moved(x, lambda x: function(x, *more, **named), back)

    return move


_array = np.array
FUNCTIONS: dict[Any, Function] = {
    np.matmul: _matmul,
    np.dot: _dot,
    np.einsum: _einsum,
    np.where: _where,
    np.clip: lambda x, low, high: _clip(x, low, high),
    np.sum: _reduction(np.add.reduce, lambda x, y, axis: 1),
    np.mean: _reduction(np.mean, lambda x, y, axis: y.size / x.size),
    np.max: _reduction(np.maximum.reduce, _extreme),
    np.min: _reduction(np.minimum.reduce, _extreme),
    np.var: _var,
    np.std: lambda x, *more, **named: np.sqrt(_var(x, *more, **named)),
    np.transpose: _transpose,
    np.swapaxes: lambda x, i, j: _moved(
        x, lambda x: x.swapaxes(i, j), lambda g, *_: g.swapaxes(i, j)
    ),
    np.concatenate: _concatenate,
    np.hstack: lambda parts: _concatenate(parts, min(np.ndim(parts[0]) - 1, 1)),
    np.stack: lambda parts, axis=0: _concatenate([np.expand_dims(x, axis) for x in parts], axis),
    np.split: partial(_split, np.split),
    np.array_split: partial(_split, np.array_split),
    np.copy: lambda x: Tensor(x.node),
    **{
        f: _mover(f, lambda g, y, x: g.reshape(x.shape))
        for f in (np.reshape, np.ravel, np.squeeze, np.expand_dims)
    },
    **{
        f: _mover(f)
        for f in (
            np.moveaxis,
            np.matrix_transpose,
            np.broadcast_to,
            np.tril,
            np.triu,
            np.take,
            np.take_along_axis,
            np.repeat,
            np.tile,
            np.flip,
            np.roll,
        )
    },
}
METHODS: dict[str, Function] = {
    "reshape": lambda x, *shape: np.reshape(x, shape[0] if len(shape) == 1 else shape),
    "transpose": lambda x, *axes: np.transpose(x, axes[0] if len(axes) == 1 else axes or None),
    "flatten": lambda x: np.ravel(x).copy(),
    "item": lambda x: x.reshape(()),
    "astype": lambda x, dtype, copy=True: _converted(_array, x, dtype),
}


def _clip(x: Tensor, low: Any, high: Any) -> Any:
    x = x if low is None else np.maximum(x, low)
    return x if high is None else np.minimum(x, high)


def _converted(convert: Function, value: Any, dtype: Any = None, *more: Any, **named: Any) -> Any:
    """As `np.asarray` and its like, except that a Tensor of floats stays one."""
    value = _stacked(value)
    if not isinstance(value, Tensor) or np.dtype(dtype or float).kind != "f":
        return convert(_data(value), dtype, *more, **named)
    return value.copy() if convert is _array else value


def _made(make: Function, *args: Any, **named: Any) -> Any:
    """As `np.zeros` and its like. The code may go on to put Tensors into the array."""
    array = make(*args, **named)
    return Tensor(array) if array.dtype.kind == "f" else array


@contextmanager
def replaced(names: dict[str, Any], new: dict[str, Any]) -> Iterator[None]:
    old = {name: names[name] for name in new}
    names.update(new)
    try:
        yield
    finally:
        names.update(old)


def followed_numpy() -> Any:
    """NumPy does not hand these functions over, so for a while they are replaced."""
    converters = "array", "asarray", "asanyarray", "ascontiguousarray"
    new = {name: partial(_converted, getattr(np, name)) for name in converters}
    new |= {name: partial(_made, getattr(np, name)) for name in ("zeros", "ones", "empty", "full")}
    return replaced(vars(np), new)


def gradients(function: Function, parameters: Any) -> tuple[float, Any]:
    """`function(parameters)`, which is one number, and its gradient for every array in them."""
    arrays = mapped(lambda x: _array(x, None if _is_float(x) else float, copy=None), parameters)
    tensors = mapped(lambda x: Tensor(Node(x, next(_numbers))), arrays)
    starts = iter([x.node for x in leaves(tensors)])  # the function may change the Tensors
    with followed_numpy():
        result = function(tensors)
    if np.size(result) != 1:
        raise ValueError(f"A gradient is of one number, and this has shape {np.shape(result)}.")

    nodes, waiting = {}, [result.node] if _is_followed(result) else []
    grads = {node.number: np.ones_like(node.data) for node in waiting}
    while waiting:
        if (node := waiting.pop()).rule and node.number not in nodes:
            nodes[node.number] = node
            waiting += node.parents
    # From the latest node to the earliest, so that each has all of its gradient before its turn.
    for number, node in sorted(nodes.items(), reverse=True):
        for parent, grad in zip(node.parents, node.rule(grads.pop(number)), strict=True):
            grad = _array(_summed(grad, parent.data.shape), parent.data.dtype, copy=None)
            grads[parent.number] = grads[parent.number] + grad if parent.number in grads else grad
    slopes = mapped(lambda x: grads.get(next(starts).number, 0) + np.zeros_like(x), arrays)
    return float(_array(_data(result)).item()), slopes
