"""`tensor.py` against the `autograd` library, against `backward.py`, and against nudging."""

import math
import traceback

import autograd
import autograd.numpy as anp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes

import backward
import forward
from course import quick
from tensor import Tensor, following, gradients

random = np.random.default_rng(0)
ARRAYS = {"a": random.normal(size=(2, 3, 4)), "b": random.normal(size=(4, 3))}
NAMES = {"ids": np.array([[2, 0, 2], [1, 1, 3]]), "mask": np.tri(3, 4, dtype=bool), "math": math}

KNOWN_TO_BOTH = """
a + b.T | a - b.T | a * b.T | a / b.T | 2 / a | 1 - a | -a | abs(a) | a**3 | 2**a | abs(a) ** b.T
np.exp(a) | np.log(a * a) | np.tanh(a) | np.sqrt(np.square(a) + 1) | np.log1p(a * a) | np.expm1(a)
np.maximum(a, b.T) | np.minimum(a, 0) | np.logaddexp(a, b.T) | np.clip(a, -0.5, 0.5)
a @ b | b @ a | a @ b[:, 0] | b[0] @ a | b[0] @ b[1] | a[:, None] @ np.swapaxes(a, 1, 2)
np.dot(a, b) | np.dot(b, a) | np.tensordot(a, b, 1) | np.tensordot(a, b, ([1, 2], [1, 0]))
np.inner(a, b.T) | np.outer(b[0], b[1]) | np.cumsum(a, 1) | np.linalg.norm(a, axis=-1)
np.einsum("...ij,jk->...ik", a, b) | np.einsum("bij,bkj->bik", a, a) | np.einsum("bij,ji->b", a, b)
np.einsum("bij,jk,bkl->il", a, b, a) | np.einsum("bij->j", a) | np.einsum("ij,jk", a[0], b)
a.sum() | a.sum(axis=(0, 2)) | a.mean(-1, keepdims=True) | a.max(axis=1) | np.min(a, axis=-1)
np.var(a, axis=-1, keepdims=True) | np.std(a, axis=0, ddof=1) | np.amax(a)
a.reshape(4, -1) | a.T | np.transpose(a, (1, 2, 0)) | np.moveaxis(a, 0, -1) | a.ravel()
np.expand_dims(b, 1) | np.squeeze(a[:1]) | np.tril(b) | np.tile(b, (2, 2)) | np.repeat(b, 2, axis=1)
np.concatenate([a[0], b.T], axis=1) | np.stack([a[1], b.T]) | np.vstack([a[0], b.T])
np.split(a, 2, axis=-1)[1] | np.array_split(b, 3)[0] | np.hsplit(b, [1])[1] | np.array([b[0], b[2]])
b[ids] | a[..., 1:] | a[0, ids[0], ids[1]] | a[:, mask] | a[..., None] | np.where(mask, a[0], b.T)
"""
OURS_ALONE = """
np.take_along_axis(a, ids[..., None], -1) | np.take(b, ids, axis=0) | np.broadcast_to(b, (2, 4, 3))
np.logaddexp.reduce(a, axis=-1) | np.max(a, axis=-1, where=mask, initial=-9) | np.average(a, axis=1)
np.sum(a, axis=-1, where=mask) | np.asarray(a, dtype=float) * 2 | a.astype(float).mT | a * (a > 0)
np.where(mask, a, b.T) | np.concatenate(a, axis=-1) | np.ones_like(a) + np.full((3, 4), 2.0) * a
np.clip(a, a_min=-0.5, a_max=None) | np.clip(a, -1, a_max=0.5) | a.clip(max=0.5) | np.cumsum(b)
a[a.sum((1, 2)).argmax()] | sum(row * row for row in b) | a.flatten()[::5] | np.vecdot(a, b.T)
x = a * 1; x[..., ~mask] = -3; x | x = a.copy(); x[0] *= b.T; x | x = a * 2; x += b.T; x /= 3; x
x = np.zeros((2, 4)); x[0] = b[:, 0]; x[1, 1:] = b[0]; x | x = np.zeros_like(b); x[ids[0]] = a[0].T[:3]; x
x = a * 2; view = x[0]; x *= b.T; view | x = a * 2; view = x.reshape(6, 4)[1:]; view[2] **= 2; x
x = a * 2; y = x; y -= b.T; x * x | x = a * 2; y = x.copy(); y[0] = 0; x * y | x = a + 0; np.exp(x, out=x); x
x = a * 2; np.copyto(x, b.T, where=mask); x | m = np.eye(4); x = a @ m; m *= 3; x @ m | i = ids[0].copy(); x = b[i]; i[:] = 0; x * b[i]
"""


def formulas(text):
    return [each.strip() for line in text.strip().splitlines() for each in line.split(" | ")]


def total(formula, numpy=np):
    """One number, in which each entry of the formula's value has its own weight."""

    def function(arrays):
        *statements, last = formula.split("; ")
        names = NAMES | {"a": arrays["a"], "b": arrays["b"], "np": numpy}
        exec("\n".join(statements), names)
        value = eval(last, names)
        return numpy.sum(value * np.cos(np.arange(np.size(value))).reshape(np.shape(value)))

    return function


def nudged(function, arrays):
    def slope(name, place):
        step = np.zeros(arrays[name].shape)
        step[place] = 1e-6
        up, down = (function(arrays | {name: arrays[name] + each}) for each in (step, -step))
        return (up - down) / 2e-6

    return {
        name: np.reshape([slope(name, place) for place in np.ndindex(array.shape)], array.shape)
        for name, array in arrays.items()
    }


def assert_same(found, wanted, within):
    for name in wanted:
        assert found[name].shape == wanted[name].shape
        np.testing.assert_allclose(found[name], wanted[name], rtol=within, atol=within)


@pytest.mark.parametrize("formula", formulas(KNOWN_TO_BOTH))
def test_it_agrees_with_an_independent_differentiator(formula):
    value, slopes = gradients(total(formula), ARRAYS)
    assert value == pytest.approx(total(formula)(ARRAYS), rel=1e-12)
    assert_same(slopes, autograd.grad(total(formula, anp))(ARRAYS), 1e-10)


@pytest.mark.parametrize("formula", formulas(OURS_ALONE))
def test_changes_in_place_and_other_habits_agree_with_nudging(formula):
    value, slopes = gradients(total(formula), ARRAYS)
    assert value == pytest.approx(total(formula)(ARRAYS), rel=1e-12)
    assert_same(slopes, nudged(total(formula), ARRAYS), 1e-6)


@quick
@given(
    mutually_broadcastable_shapes(num_shapes=2, max_dims=4, max_side=3),
    st.lists(
        st.sampled_from(["(X + a)", "(X * b)", "(b - X)", "np.tanh(X)", "(X / (2 + a * a))"]),
        max_size=6,
    ),
    st.integers(0, 99),
)
def test_any_chain_of_operations_on_any_shapes(shapes, steps, seed):
    draw, formula = np.random.default_rng(seed).normal, "a * b"
    arrays = {name: draw(size=shape) for name, shape in zip("ab", shapes[0], strict=True)}
    for step in steps:
        formula = step.replace("X", f"({formula})")
    wanted = autograd.grad(total(formula, anp))(arrays)
    assert_same(gradients(total(formula), arrays)[1], wanted, 1e-9)


@quick
@given(mutually_broadcastable_shapes(signature=np.matmul.signature, max_dims=2, max_side=3))
def test_a_product_of_any_shapes(shapes):
    arrays = {n: random.normal(size=shape) for n, shape in zip("ab", shapes[0], strict=True)}
    assert_same(gradients(total("a @ b"), arrays)[1], nudged(total("a @ b"), arrays), 1e-6)


@pytest.mark.parametrize("hidden", ["relu", "tanh", "sigmoid"])
def test_it_agrees_with_backward_py_on_forward_py(hidden):
    X, Y = random.normal(size=(5, 3)), backward.one_hot([0, 1, 1, 0, 1], 2)
    arrays = [[random.normal(size=(n, m)), random.normal(size=m)] for n, m in ((3, 4), (4, 2))]

    def layers(arrays):
        return [(*each, name) for each, name in zip(arrays, (hidden, "softmax"), strict=True)]

    def loss(arrays):
        return -(Y * np.log(forward.forward_pass(X, layers(arrays))[-1].A)).sum() / len(X)

    value, slopes = gradients(loss, arrays)
    wanted, by_hand = backward.loss_and_gradients(X, Y, layers(arrays))
    assert value == pytest.approx(wanted)
    for (dW, db), each in zip(slopes, by_hand, strict=True):
        assert_same({"W": dW, "b": db}, {"W": each.dW, "b": each.db}, 1e-12)


@pytest.mark.parametrize(
    "formula",
    formulas("""
np.sin(a) | np.sort(a) | np.linalg.inv(b[:3]) | math.log(a.max()) | float(b[0, 0]) | a.tolist()
np.float64(a.sum()) | np.einsum("ii", b[:3]) | np.exp(a, out=a * 1, where=mask) | np.mean([b[0], b[1]])
x = np.eye(4); x[:, :3] = b; x | x = np.eye(4, 3); x += b; x | x = b * 1; np.fill_diagonal(x, 0); x
x = np.zeros((4, 3)); np.add.at(x, ids[0], b[:3]); x | x = a * 1; x.sort(); x | a.data
np.full_like(a, b[0, 0]) | np.full(3, b[0, 0]) | np.linalg.norm(a, 1, axis=0) | a.reshape(-1, order="F")
np.pad(b, 1) | np.linalg.svd(b).S | np.linalg.slogdet(b[:3]).logabsdet | np.linalg.qr(b).R
"""),
)
def test_what_it_does_not_know_is_an_error_on_that_line(formula):
    with pytest.raises((TypeError, AttributeError, ValueError)) as caught:
        gradients(total(formula), ARRAYS)
    assert "<string>" in [frame.filename for frame in traceback.extract_tb(caught.tb)]
    assert type(np.zeros(1)) is np.ndarray


def test_float32_stays_float32_and_no_weight_is_copied():
    W = np.ones((3, 3), np.float32)
    with following():
        X = np.asarray(Tensor(W), dtype=float)
        assert X.node.data is W
        assert ((X / np.sqrt(3) + np.triu(np.ones((3, 3)))) @ X @ np.eye(3)).dtype == np.float32
    assert gradients(lambda W: (W / np.sqrt(3)).sum(), W)[1].dtype == np.float32


@pytest.mark.parametrize("make", ["np.empty((3, 3))", "np.empty_like(X, dtype=float)"])
def test_an_empty_array_holds_nothing_that_float32_cannot(make):
    with following():
        X = Tensor(np.ones((3, 3), np.float32))
        np.full((3, 3), 1e300)  # NumPy gives the next array this one's memory
        rows = eval(make)
        rows[0] = X[0]
    assert rows.node.data.tolist() == [[1, 1, 1], [0, 0, 0], [0, 0, 0]]


def test_a_deep_graph_and_an_unused_parameter():
    def deep(p):
        x = p["used"]
        for _ in range(5000):
            x = x * 0.5 + x * 0.5
        return x

    assert gradients(deep, {"used": 2, "spare": 1.0}) == (2, {"used": 1, "spare": 0})
    with pytest.raises(ValueError, match="one number"):
        gradients(lambda a: a, ARRAYS["a"])
