"""Products on the SIMD kernels, against sums that NumPy makes without them."""

import pytest

from driver import run, until_stored

PROPERTIES = """import numpy as np
random = np.random.default_rng({seed})

def laid_out(shape, dtype):
    "The numbers of that shape: contiguous, transposed, strided, backwards or broadcast."
    kind = random.integers(6)
    draw = lambda *shape: random.normal(size=shape).astype(dtype)
    if kind == 0:
        return draw(*shape[::-1]).T
    if kind == 1:
        return draw(*(2 * n for n in shape))[(slice(None, None, 2),) * len(shape)]
    if kind == 2:
        return np.flip(draw(*shape))
    if kind == 3:
        return draw(*(n + 3 for n in shape))[tuple(slice(1, n + 1) for n in shape)]
    return np.broadcast_to(draw(shape[-1]), shape) if random.random() < 0.2 else draw(*shape)

for trial in range(130):
    m, k, n = random.choice([0, 1, 2, 3, 5, 8, 17, 33, 64, 101], 3, p=[0.02] + [0.98 / 9] * 9)
    stacks = [((), ()), ((), ()), ((3,), ()), ((2, 1), (3,)), ((), (2,))][random.integers(5)]
    types = random.choice(["f4", "f4", "f8", "f8"], 2)
    A, B = laid_out((*stacks[0], m, k), types[0]), laid_out((*stacks[1], k, n), types[1])
    for X in (A, B):
        if X.size and X.flags.writeable and random.random() < 0.3:
            X.flat[random.integers(X.size, size=3)] = random.choice([np.nan, np.inf, -np.inf, 0], 3)
    wanted = (A[..., None] * B[..., None, :, :].astype(float)).sum(-2)
    dtype = np.result_type(A, B)
    out = laid_out(wanted.shape, dtype).copy("K")
    found = [(A @ B, wanted), (np.matmul(A, B, out=out), wanted)]
    if B.ndim == 2:
        found += [(np.dot(A, B), wanted), (A.dot(B), wanted)]
    if B.ndim == 2 and n:
        found += [(A @ B[:, 0], wanted[..., 0]), (A.dot(B[:, 0]), wanted[..., 0])]
    if A.ndim == 2 and m:
        found += [(A[0] @ B, wanted[..., 0, :])]
    for got, right in found:
        assert (got.shape, got.dtype) == (right.shape, dtype), (trial, m, k, n)
        close = np.allclose(got, right, 0, 2e-4 if dtype == "f4" else 1e-12, equal_nan=True)
        assert close, (trial, m, k, n)
square = random.normal(size=(70, 70))
wanted = square @ square
assert (np.matmul(square, square, out=square) == wanted).all()
print("agreed")
"""
BITS = """import numpy as np, zlib
A, B = np.random.default_rng(0).normal(size=(2, 150, 150))
in_order = np.cumsum(A[:, None, :] * B[None], axis=-1)[..., -1]
print(zlib.crc32((A @ B.T).tobytes() + np.dot(A, B).tobytes()))
print((A[:2] @ B.T != in_order[:2]).any(), (A[:2].dot(B.T) == A[:2] @ B.T).all())
np.dot(A, B[:9])
"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def engine(request):
    return request.param


def test_products_agree_with_numpy_and_repeat_exactly_from_a_snapshot(visit, host):
    page = visit(host.site)
    first = run(page, BITS)
    assert first["stdout"].endswith("True True\n")  # NumPy's own loop would add in order
    assert "not aligned" in first["error"]["message"]
    until_stored(page, "snapshot")
    page.reload()
    assert run(page, BITS)["stdout"] == first["stdout"]
    for seed in range(3):
        result = run(page, PROPERTIES.format(seed=seed))
        assert result["stdout"] == "agreed\n", result["error"]
