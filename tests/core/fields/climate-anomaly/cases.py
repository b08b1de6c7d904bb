import numpy as np

from forward_lab.tutor import Case

rng = np.random.default_rng(8)


def grid(*shape):
    return rng.normal(12, 5, shape).round(1)


EXAMPLES = [Case("Two cells", {"temps": grid(24, 2, 1), "lats": [0.0, 60.0], "base_years": 1})]
TESTS = [
    Case("Three years", {"temps": grid(36, 3, 4), "lats": [-50.0, 10.0, 70.0], "base_years": 2}),
    Case("A square grid", {"temps": grid(48, 2, 2), "lats": [20.0, 65.0], "base_years": 3}),
]
