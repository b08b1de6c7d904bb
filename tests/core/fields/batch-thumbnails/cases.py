import numpy as np

from forward_lab.tutor import Case

rng = np.random.default_rng(5)


def pixels(*shape):
    return rng.integers(0, 256, shape).astype(np.uint8)


EXAMPLES = [Case("One grey picture", {"images": pixels(1, 2, 4, 1), "k": 2})]
TESTS = [
    Case("Two in colour", {"images": pixels(2, 4, 8, 3), "k": 2}),
    Case("Ragged edges", {"images": pixels(2, 7, 11, 3), "k": 3}),
    Case("Same size", {"images": pixels(1, 2, 3, 4), "k": 1}),
]
