"""Runs a small exercise right and wrong, so that whatever is only set up on first use is set up.

The build learns from it which modules a first verdict needs, and the snapshot is taken after it.
A page also asks for it step by step, while the learner reads.
"""

import json

from forward_lab.bridge import api

SOLUTION = """import numpy as np
def layer(X, W, b):
    Z = np.asarray(X, dtype=float) @ W + b
    powers = np.exp(Z - Z.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
"""
CASES = """from forward_lab.tutor import Case, Numbers
draw = Numbers(0)
EXAMPLES = [Case("floats", {"X": draw.decimals(2, 3), "W": draw.decimals(3, 2), "b": [0.5, 1]})]
TESTS = [Case("lists", {"X": [[1, 2]], "W": draw.integers(2, 2), "b": [1, 0]}, lists=True)]
"""
LAYER = {"weights": "W", "bias": "b", "activation": "softmax"}
CONFIG = {"id": "warm-up", "function": "layer", "network": {"input": "X", "layers": [LAYER]}}
SLIPS = (
    ("axis=1", "axis=0"),
    ("@", "*"),
    ("exp", "exq"),
    (" - ", "\u2212"),
    (":", ""),
    ("Z - ", "print(Z) or "),
)
REQUEST = {
    "program": {"config": CONFIG, "solution": SOLUTION, "cases": CASES},
    "figure": "network",
    "session": "",
    "typed": "np.eye(2)",
}
STEPS = [
    {"op": op, "code": code, **REQUEST}
    for code in (SOLUTION, *(SOLUTION.replace(*slip) for slip in SLIPS))
    for op in ("run", "figure", "console", "close")
]


def warm_up() -> None:
    for step in STEPS:
        api.handle(json.dumps(step))


def handle(text: str) -> str:
    """As `api.handle`, with the operation "rehearse", whose value says whether there is more."""
    if not text.startswith('{"op":"rehearse"'):
        return api.handle(text)
    step = json.loads(text)["step"]
    api.handle(json.dumps(STEPS[step]))
    return json.dumps({"value": step + 1 < len(STEPS)})
