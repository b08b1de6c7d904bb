import numpy as np

from forward_lab.tutor import Case, Numbers, transposed

numbers = Numbers(seed=23)


def summed(name, large, shape):
    return Case(name, {"grad": numbers.decimals(*large), "shape": shape}, "unbroadcast")


def product(name, left, right, draw=numbers.decimals, change=dict):
    A, B = draw(*left), draw(*right)
    args = {"grad": draw(*(A @ B).shape), "A": A, "B": B}
    return Case(name, change(args), "matmul_backward", returns=["dA", "dB"])


def lookup(name, ids, rows, width, draw=numbers.decimals, change=dict):
    args = {"grad": draw(*np.shape(ids), width), "table": draw(rows, width), "ids": ids}
    return Case(name, change(args))


GRAD = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]

EXAMPLES = [
    Case("A row that was copied down", {"grad": GRAD, "shape": (3,)}, "unbroadcast"),
    Case(
        "A stack of two rows, times one matrix",
        {"grad": [[[1.0]], [[2.0]]], "A": [[[1.0, 2.0]], [[3.0, 4.0]]], "B": [[5.0], [6.0]]},
        "matmul_backward",
        returns=["dA", "dB"],
    ),
    Case(
        "A row that was looked up twice",
        {
            "grad": [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]],
            "table": [[0.1, 0.2], [0.3, 0.4], [0.5, 0.6]],
            "ids": [2, 0, 2],
        },
    ),
]

TESTS = [
    summed("Nothing was broadcast", (2, 3), (2, 3)),
    summed("A column that was copied across", (2, 3), (2, 1)),
    summed("A row with two axes", (2, 3), (1, 3)),
    summed("One number", (2, 3), ()),
    summed("A row, in a square", (3, 3), (3,)),
    summed("Two new axes", (2, 3, 4), (4,)),
    summed("A new axis and a stretched one", (2, 3, 4), (3, 1)),
    summed("The same, with equal sizes", (3, 3, 3), (3, 1)),
    summed("Two stretched axes", (2, 3, 4), (1, 3, 1)),
    summed("New axes of size 1", (1, 1, 3), (3,)),
    summed("An axis that stayed at 1", (2, 1, 3), (1, 1)),
    summed("Five axes", (2, 3, 2, 4, 2), (2, 1, 2)),
    product("Two matrices", (2, 3), (3, 4)),
    product("Two square matrices", (3, 3), (3, 3)),
    product("Two stacks", (5, 2, 3), (5, 3, 4)),
    product("Two stacks, every size equal", (3, 3, 3), (3, 3, 3)),
    product("A stack times one matrix", (5, 2, 3), (3, 4)),
    product("One matrix times a stack", (2, 3), (5, 3, 4)),
    product("Stacks that stretch each other", (2, 1, 3, 4), (5, 4, 2)),
    product("A stack of one on the right", (2, 3, 2, 4), (2, 1, 4, 5)),
    product("A row times a column", (1, 3), (3, 1)),
    product("Tiny and huge factors", (2, 3, 2), (2, 3), numbers.spread),
    product("Transposed factors", (2, 3, 4), (4, 2), change=transposed),
    lookup("Each row once", [2, 0, 1], 3, 2),
    lookup("The last rows are never used", [1, 0], 5, 3),
    lookup("One id", [3], 4, 2),
    lookup("The same id three times", [1, 1, 1], 3, 3),
    lookup("A batch of ids", [[0, 3, 1], [3, 3, 0]], 5, 4),
    lookup("A square batch of ids", [[0, 1], [0, 0]], 2, 2),
    lookup("Ids with three axes", [[[0, 2], [1, 2]], [[2, 2], [0, 3]]], 4, 3),
    lookup("A large table", np.arange(60) ** 2 % 300, 300, 2, numbers.spread),
    lookup("A transposed table", np.array([[2, 0, 2], [1, 3, 2]]), 4, 2, change=transposed),
]
