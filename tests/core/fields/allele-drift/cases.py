import numpy as np

from forward_lab.tutor import Case

rng = np.random.default_rng(7)
EXAMPLES = [Case("Two small populations", {"p0": 0.5, "draws": rng.random((3, 2, 4)).round(3)})]
TESTS = [
    Case("A rare allele", {"p0": 0.2, "draws": rng.random((4, 3, 10)).round(3)}),
    Case("One population", {"p0": 0.6, "draws": rng.random((5, 1, 8)).round(3)}),
    Case("As many populations as copies", {"p0": 0.4, "draws": rng.random((2, 5, 5)).round(3)}),
]
