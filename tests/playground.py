"""The playground as its page drives it: a state, and changes to it, over JSON."""

import base64
import json
import runpy

import numpy as np

from course import COURSE, reply
from forward_lab.authoring.presets import presets
from forward_lab.playground.state import STOCK, packed

PRESETS = {preset["name"]: preset["state"] for preset in presets(list(COURSE.values()))}
TWO_LAYER = "The example in “A two-layer network”"
RELU, RELU_SLOPE = "np.maximum(z, 0.0)", "np.where(z > 0, 1.0, 0.0)"
LEAKY = STOCK.forward.replace(RELU, "np.maximum(z, 0.1 * z)")
LEAKY_SLOPE = STOCK.backward.replace(RELU_SLOPE, "np.where(z > 0, 1.0, 0.1)")
SQUARE = STOCK.forward + '\nACTIVATIONS["Square"] = np.square\n'


class RefusedError(Exception):
    pass


class Lab:
    def __init__(self, preset=TWO_LAYER):
        self.state, self.curve, self.losses = PRESETS[preset], [], []

    def ask(self, action, patch=None, **fields):
        state = dict(self.state)
        for name, value in (patch or {}).items():
            merges = name in ("data", "training", "code")
            state[name] = state[name] | value if merges else value
        answer = reply(op="playground", action=action, state=state, seconds=60, **fields)
        if "refused" in answer:
            raise RefusedError(answer["refused"])
        answer = answer["value"]
        if isinstance(answer, dict) and "state" in answer:
            self.state, self.view = answer["state"], answer["view"]
        return answer

    def change(self, kind=None, look=None, **patch):
        return self.ask("show", patch, edit=kind and {"kind": kind}, look=look)

    def edit(self, kind, **edit):
        return self.ask("show", edit={"kind": kind, **edit})

    def run(self, **code):
        return self.change("code", code=code)

    def open(self, content, **known):
        return self.change("open", network={"base": packed(content) | known, "edits": []})

    def open_table(self, content, **choice):
        table = packed(content.encode() if isinstance(content, str) else content)
        return self.change("data", data={"source": "table", "table": table | choice, "test": 0.2})

    def give(self, rows, targets, **training):
        table = packed(json.dumps({"rows": rows.tolist(), "targets": targets.tolist()}).encode())
        how = {"optimiser": "plain"} | training
        self.change("data", data={"source": "given", "table": table, "test": 0}, training=how)

    def train(self, epochs, slice=50, **fields):
        until = (self.state["run"] or {"epoch": 0})["epoch"] + epochs
        while True:
            answer = self.ask("train", until=until, slice=slice, **fields)
            self.curve += answer.get("curve", [])
            self.losses += answer.get("losses", [])
            if answer.get("stopped", True) or self.state["run"]["epoch"] >= until:
                return answer

    def outputs(self, rows):
        return np.array(self.ask("forward", rows=np.asarray(rows).tolist()))

    def export(self, format):
        return base64.b64decode(self.ask("export", format=format))

    def script(self, folder):
        (folder / "network.py").write_bytes(self.export("py"))
        return runpy.run_path(str(folder / "network.py"))

    @property
    def layers(self):
        return self.state["network"]["base"]["numbers"]["layers"]


def network_json(sizes, activations, seed=0):
    random = np.random.default_rng(seed)
    layers = [
        {
            "weights": random.normal(0, n**-0.5, (n, m)).tolist(),
            "bias": random.normal(0, 0.3, m).tolist(),
            "activation": name,
        }
        for n, m, name in zip(sizes, sizes[1:], activations, strict=False)
    ]
    return json.dumps({"convention": "rows", "layers": layers}).encode()


def flowers(rows=90, seed=0):
    """Three classes, in columns of very different scales."""
    random = np.random.default_rng(seed)
    labels = np.arange(rows) % 3
    X = (random.normal(0, 0.2, (rows, 3)) + np.eye(3)[labels]) * [1, 5000, 0.01] + [0, 1e5, -3]
    names = np.array(["rose", "iris", "wild thyme"])[labels]
    lines = [f"{a:.4f},{b:.1f},{c:.6f},{name}" for (a, b, c), name in zip(X, names, strict=True)]
    return "\n".join(["petal,mass,ph,kind", *lines]) + "\n"


def homes(rows=80):
    """Two inputs and a price, none of them near the scale of the ready-made points."""
    random = np.random.default_rng(0)
    areas, years = random.integers(600, 2400, rows), random.integers(1960, 2020, rows)
    prices = 200 * areas + 1500 * (years - 1950)
    kinds = np.where(prices > np.median(prices), "höher", "nieder")
    lines = [",".join(map(str, row)) for row in zip(areas, years, prices, kinds, strict=True)]
    return "\n".join(["area,year,price,kind", *lines]) + "\n"
