"""The gradient of any plain NumPy code, in NumPy alone.

A Tensor stands in for an array. NumPy hands it every operation that it takes part in, and it
notes the operands and a rule that passes a gradient back to them. Those notes are a graph, which
`gradients` walks from the result to the parameters:

    loss, slopes = gradients(lambda p: np.sum((X @ p["W"] - Y) ** 2), {"W": W})

A Tensor keeps its precision: float32 stays float32, whatever it meets.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy import array  # the real one, while `following` has replaced NumPy's
from numpy.lib.mixins import NDArrayOperatorsMixin

from tensor_recipes import RECIPES

Array = np.ndarray[Any, np.dtype[Any]]
Function = Callable[..., Any]


def unbroadcast(grad: Array, shape: tuple[int, ...]) -> Array:
    """An entry that was copied to many places gets the sum of their gradients."""
    added = grad.ndim - len(shape)
    stretched = [added + axis for axis, size in enumerate(shape) if size == 1]
    return grad.sum(axis=(*range(added), *stretched)).reshape(shape)


def matmul_backward(grad: Array, A: Array, B: Array) -> tuple[Array, Array]:
    return unbroadcast(grad @ B.mT, A.shape), unbroadcast(A.mT @ grad, B.shape)


def lookup_backward(grad: Array, table: Array, ids: Any) -> Array:
    result = np.zeros_like(table)
    np.add.at(result, ids, grad)  # `+=` would count a repeated id only once
    return result


# A slope is given the result's gradient g, the result y and the operands. Each operand has one.
SLOPES: dict[Any, tuple[Function, ...]] = {
    np.add: (lambda g, y, a, b: g, lambda g, y, a, b: g),
    np.subtract: (lambda g, y, a, b: g, lambda g, y, a, b: -g),
    np.multiply: (lambda g, y, a, b: g * b, lambda g, y, a, b: g * a),
    np.divide: (lambda g, y, a, b: g / b, lambda g, y, a, b: g * y / -b),
    np.power: (lambda g, y, a, b: g * b * a ** (b - 1), lambda g, y, a, b: g * y * np.log(a)),
    np.maximum: (lambda g, y, a, b: g * (a > b), lambda g, y, a, b: g * (a <= b)),
    np.minimum: (lambda g, y, a, b: g * (a < b), lambda g, y, a, b: g * (a >= b)),
    np.logaddexp: (lambda g, y, a, b: g * np.exp(a - y), lambda g, y, a, b: g * np.exp(b - y)),
    np.negative: (lambda g, y, a: -g,),
    np.absolute: (lambda g, y, a: g * np.sign(a),),
    np.square: (lambda g, y, a: 2 * g * a,),
    np.sqrt: (lambda g, y, a: g / (2 * y),),
    np.exp: (lambda g, y, a: g * y,),
    np.log: (lambda g, y, a: g / a,),
    np.tanh: (lambda g, y, a: g * (1 - y * y),),
}


class Node(NamedTuple):
    """One value in the graph. It never changes, so a rule finds it as it was."""

    data: Array
    number: int = 0  # later nodes have higher ones, and a constant has 0
    parents: tuple[Node, ...] = ()
    rule: Any = None  # from its gradient to those of its parents


_numbers = count(1)


def _apply(function: Function, operands: Any, slopes: tuple[Function, ...] | Function) -> Tensor:
    """Works the result out, and notes how to go back: by each operand's slope, or all at once."""
    nodes = {at: x.node for at, x in enumerate(operands) if type(x) is Tensor}
    followed = {at: node for at, node in nodes.items() if node.number}
    dtype = min([node.data.dtype for node in nodes.values()], default=None)
    values = list(operands)
    for at, x in enumerate(operands):
        if at in nodes:
            values[at] = nodes[at].data.astype(dtype, copy=False)
        elif type(x) not in (int, float):
            values[at] = array(x, dtype)  # a copy, since the code may change it later
    y = array(function(*values), copy=None)

    def rule(g: Array) -> list[Array]:
        if not callable(slopes):
            return [slopes[at](g, y, *values) for at in followed]
        every = slopes(g, y, *values)
        return [every[at] for at in followed]

    return Tensor(Node(y, next(_numbers), (*followed.values(),), rule) if followed else Node(y))


def _moved(take: Function, *operands: Any, back: Function | None = None) -> Tensor:
    """`take` only moves, repeats or blanks entries. Numbering them shows where each one went."""

    def by_number(g: Array, y: Array, *values: Any) -> list[Array]:
        ends = np.cumsum([1, *map(np.size, values)])
        spans = list(zip(ends, ends[1:], map(np.shape, values), strict=False))
        places = take(*(np.arange(start, end).reshape(shape) for start, end, shape in spans))
        sums = np.bincount(places.ravel(), g.ravel(), ends[-1])
        return [sums[start:end].reshape(shape) for start, end, shape in spans]

    result, x = _apply(take, operands, (back,) if back else by_number), operands[0]
    if len(operands) == 1 and np.may_share_memory(result.node.data, _data(x)):
        result._view = x, take, x.node
    return result


class Tensor(NDArrayOperatorsMixin):
    def __init__(self, data: Array | Node) -> None:
        self._node = data if type(data) is Node else Node(array(data, copy=None))
        self._view: tuple[Tensor, Function, Node] | None = None  # of which, how, and since when

    @property
    def node(self) -> Node:
        """A view, such as a slice, follows any change to what it was taken from."""
        if self._view and self._view[0].node is not self._view[2]:
            base, take, _ = self._view
            self._node, self._view = take(base).node, (base, take, base.node)
        return self._node

    shape = property(lambda self: self._node.data.shape)
    ndim = property(lambda self: self._node.data.ndim)
    size = property(lambda self: self._node.data.size)
    dtype = property(lambda self: self._node.data.dtype)
    T = property(lambda self: self.transpose())
    mT = property(lambda self: self.swapaxes(-1, -2))

    def __array_ufunc__(self, ufunc: Any, method: str, *args: Any, **options: Any) -> Any:
        """NumPy calls this for `+`, `@`, `np.exp` and their like."""
        [out] = options.pop("out", [None])
        function = ufunc if method == "__call__" else getattr(ufunc, method)
        if function in SLOPES and not options:
            result = _apply(function, args, SLOPES[function])
        else:
            result = self.__array_function__(function, (), args, options)
        if type(out) is type(result) is Tensor and not out._view and out.shape == result.shape:
            out._node = result.node
        elif out is not None:
            out[...] = result
        return result if out is None else out

    def __array_function__(self, function: Any, _: Any, args: Any, options: Any) -> Any:
        """And this for the others. One with no rule must not touch what carries a gradient."""
        if function in FUNCTIONS:
            return FUNCTIONS[function](*args, **options)
        result = function(*mapped(_data, args), **mapped(_data, options))
        # `np.pad` makes its result with our `np.empty`, and `np.linalg.svd` gives a named tuple.
        has_floats = any(_is_float(x) or isinstance(x, Tensor | tuple) for x in leaves(result))
        is_flat = result is not None and not has_floats  # as `x > 0` is
        used = args[1:] if function.__name__.endswith("_like") else args
        if not is_flat and any(
            type(x) is Tensor and x.node.number for x in leaves([used, options])
        ):
            raise TypeError(f"tensor.py has no gradient for this use of {function.__name__}")
        return mapped(lambda x: Tensor(x) if _is_float(x) else x, result)

    def __getattr__(self, name: str) -> Any:
        """A method such as `x.sum()` is NumPy's function of that name."""
        if name.startswith("_") or name in ("sort", "resize") or not hasattr(np.ndarray, name):
            raise AttributeError(f"a Tensor has no `{name}`")
        return partial(getattr(np, name), self)

    def __getitem__(self, index: Any) -> Tensor:
        index = _kept(index)

        def back(g: Array, y: Array, x: Array) -> Array:
            if type(index) is np.ndarray and index.dtype.kind in "iu" and x.ndim == 2:
                return lookup_backward(g, x, index)
            result = np.zeros_like(x)
            if np.may_share_memory(x, y):  # a slice, which takes no entry twice
                result[index] = g
            else:
                np.add.at(result, index, g)
            return result

        return _moved(lambda x: x[index], self, back=back)

    def __setitem__(self, index: Any, value: Any) -> None:
        index = _kept(index)

        def assign(x: Array, value: Any) -> Array:
            x = x.copy("K")
            x[index] = value
            return x

        changed = _moved(assign, self, _stacked(value))
        if self._view:  # the change belongs to what it is a view of
            base, take, _ = self._view
            places = take(np.arange(base.size).reshape(base.shape))
            base[np.unravel_index(places, base.shape)] = changed
        else:
            self._node = changed.node

    def reshape(self, *shape: Any) -> Tensor:
        return _moved(lambda x: x.reshape(*shape), self, back=lambda g, y, x: g.reshape(x.shape))

    def transpose(self, *axes: Any) -> Tensor:
        order = axes[0] if len(axes) == 1 else axes or None
        order = [a % self.ndim for a in (range(self.ndim)[::-1] if order is None else order)]
        undo = [order.index(axis) for axis in range(self.ndim)]
        return _moved(lambda x: x.transpose(order), self, back=lambda g, y, x: g.transpose(undo))

    def copy(self, order: str = "C") -> Tensor:
        return Tensor(self.node)

    def flatten(self) -> Tensor:
        return self.reshape(-1).copy()

    def item(self) -> Tensor:
        return self.reshape(()).copy()

    def astype(self, dtype: Any, copy: bool = True) -> Any:
        return _converted(array, self, dtype)

    def __len__(self) -> int:
        return len(self.node.data)

    def __iter__(self) -> Iterator[Tensor]:
        return (self[row] for row in range(len(self)))

    def __bool__(self) -> bool:
        return bool(self.node.data)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        if self.node.number:
            raise TypeError("a plain array or number cannot carry a gradient")
        return array(self.node.data, dtype)

    def __float__(self) -> float:
        return float(self.__array__())

    def __format__(self, form: str) -> str:
        return format(self.node.data, form)

    def __repr__(self) -> str:
        return f"Tensor({self.node.data})"


def _matmul(A: Any, B: Any) -> Any:
    if np.ndim(B) == 1:
        return _matmul(A, np.reshape(B, (-1, 1)))[..., 0]
    if np.ndim(A) != 2 and np.ndim(B) == 2:  # one large product is faster than a stack of them
        *leading, width = np.shape(A)
        return _matmul(np.reshape(A, (-1, width)), B).reshape(*leading, -1)
    if np.ndim(A) == 1:
        return _matmul(np.reshape(A, (1, -1)), B)[..., 0, :]
    return _apply(np.matmul, [A, B], lambda g, y, A, B: matmul_backward(g, A, B))


def _where(condition: Any, a: Any, b: Any) -> Tensor:
    mask = array(_data(condition), bool)
    slopes = (lambda g, *_: np.where(mask, g, 0), lambda g, *_: np.where(mask, 0, g))
    return _apply(partial(np.where, mask), [a, b], slopes)


def _reduced(ufunc: Any, x: Tensor, axis: Any = None, dtype: Any = None, **options: Any) -> Tensor:
    """A sum hands its gradient to every entry, and a maximum shares it among the largest."""
    keepdims, options = options.pop("keepdims", False), _kept(options)

    def slope(g: Array, y: Array, x: Array) -> Array:
        g, y = (a if keepdims or axis is None else np.expand_dims(a, axis) for a in (g, y))
        if ufunc is np.add:
            return np.broadcast_to(g * options.get("where", 1), x.shape)
        winners = (x == y) & options.get("where", True)
        return winners * (g / np.maximum(winners.sum(axis, x.dtype, keepdims=True), 1))

    return _apply(lambda x: ufunc.reduce(x, axis, keepdims=keepdims, **options), [x], (slope,))


def _mean(x: Tensor, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Any:
    total = _reduced(np.add, x, axis, keepdims=keepdims)
    return total / (x.size // total.size)


def _picked(pick: Function, x: Tensor, *args: Any, **options: Any) -> Tensor:
    args, options = _kept([args, options])
    return _moved(lambda x: pick(x, *args, **options), x)


def _joined(join: Function, parts: Any, *args: Any, **options: Any) -> Tensor:
    return _moved(lambda *parts: join(parts, *args, **options), *parts)


PICKING = np.take, np.take_along_axis, np.tril, np.triu, np.repeat, np.tile, np.broadcast_to
FUNCTIONS: dict[Any, Function] = {
    np.matmul: _matmul,
    np.where: _where,
    np.sum: partial(_reduced, np.add),
    np.max: partial(_reduced, np.maximum),
    np.min: partial(_reduced, np.minimum),
    np.mean: _mean,
    np.reshape: lambda x, shape: x.reshape(shape),
    np.transpose: lambda x, axes=None: x.transpose(axes),
    **{f: partial(_picked, f) for f in (*PICKING, np.flip, np.roll, np.diagonal)},
    **{f: partial(_joined, f) for f in (np.concatenate, np.stack, np.hstack, np.vstack, np.dstack)},
    np.copy: Tensor.copy,
    np.empty_like: np.zeros_like,
    np.ndim: lambda x: x.ndim,
    np.shape: lambda x: x.shape,
    **RECIPES,
}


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


def _data(x: Any) -> Any:
    return x.node.data if type(x) is Tensor else x


def _is_float(x: Any) -> bool:
    return isinstance(x, float | np.ndarray | np.generic) and array(x, copy=None).dtype.kind in "fc"


def _kept(tree: Any) -> Any:
    """The code may change an index or a mask before the way back needs it."""
    return mapped(lambda x: x.copy() if type(x) is np.ndarray else _data(x), tree)


def _stacked(value: Any) -> Any:
    is_nested = type(value) in (list, tuple) and Tensor in map(type, leaves(value))
    return np.stack([_stacked(item) for item in value]) if is_nested else value


def _converted(convert: Function, value: Any, dtype: Any = None, *args: Any, **options: Any) -> Any:
    """As `np.asarray` and its like, except that a Tensor of floats stays one."""
    value = _stacked(value)
    if type(value) is not Tensor or np.dtype(dtype or float).kind != "f":
        return convert(_data(value), dtype, *args, **options)
    return value.copy() if convert is array else value


def _made(make: Function, *args: Any, **options: Any) -> Any:
    """As `np.zeros` and its like. The code may go on to put Tensors into the array."""
    made = make(*args, **options)
    return Tensor(made) if _is_float(made) else made


@contextmanager
def replaced(names: dict[str, Any], new: dict[str, Any]) -> Iterator[None]:
    old = {name: names[name] for name in new}
    names.update(new)
    try:
        yield
    finally:
        names.update(old)


def following() -> Any:
    """NumPy does not hand these functions over, so for a while they are replaced."""
    converters = "array", "asarray", "asanyarray", "ascontiguousarray"
    new = {name: partial(_converted, getattr(np, name)) for name in converters}
    new |= {name: partial(_made, getattr(np, name)) for name in ("zeros", "ones", "full")}
    new["empty"] = new["zeros"]  # what is left in memory may not fit in a float32
    return replaced(vars(np), new)


def gradients(function: Function, parameters: Any) -> tuple[float, Any]:
    """`function(parameters)`, which is one number, and its gradient for every array in them."""
    arrays = mapped(lambda x: array(x, None if _is_float(x) else float, copy=None), parameters)
    tensors = mapped(lambda x: Tensor(Node(x, next(_numbers))), arrays)
    starts = iter([x.node for x in leaves(tensors)])  # the function may change the Tensors
    with following():
        result = function(tensors)
    last = (result if type(result) is Tensor else Tensor(result)).node
    if last.data.size != 1:
        raise ValueError(f"A gradient is of one number, and this has shape {last.data.shape}.")

    nodes, waiting = {}, [last]
    while waiting:
        if (node := waiting.pop()).rule and node.number not in nodes:
            nodes[node.number] = node
            waiting += node.parents
    # From the latest node to the earliest, so that each has all of its gradient before its turn.
    grads = {last.number: np.ones_like(last.data)}
    for number, node in sorted(nodes.items(), reverse=True):
        for (data, parent, *_), grad in zip(
            node.parents, node.rule(grads.pop(number)), strict=True
        ):
            grad = grad if grad.shape == data.shape else unbroadcast(grad, data.shape)
            grad = array(grad, data.dtype, copy=None)
            grads[parent] = grads[parent] + grad if parent in grads else grad
    slopes = mapped(lambda x: grads.get(next(starts).number, 0) + np.zeros_like(x), arrays)
    return float(last.data.item()), slopes
