"""The changes that a learner can make to a network."""

from itertools import pairwise
from typing import Any

import numpy as np

from forward_lab.playground.descent import Layers, turner
from forward_lab.playground.edited import EditedCode
from forward_lab.playground.weights import MAX_LAYERS, MAX_PARAMETERS
from forward_lab.tutor.grading.network import Layer, Network
from forward_lab.tutor.words import say

NEW_LAYER_UNITS = 3
RESHAPING = ("size", "add-layer", "remove-layer")  # the edits that draw weights


class Draft:
    """Weights in rows, which it changes in place."""

    def __init__(self, layers: Layers, convention: str) -> None:
        self.layers = layers
        self.convention = convention

    @classmethod
    def of(cls, layers: Layers, convention: str) -> "Draft":
        """From a copy of layers that are laid out in `convention`."""
        turn = turner(convention)
        rows = [(np.array(turn(W), float), np.array(b, float).ravel(), a) for W, b, a in layers]
        return cls(rows, convention)

    @property
    def sizes(self) -> list[int]:
        return [len(self.layers[0][0]), *(len(b) for _, b, _ in self.layers)]

    def network(self) -> Network:
        layers = [Layer(*layer, f"W{n}", f"b{n}") for n, layer in enumerate(self.layers, start=1)]
        return Network(np.zeros((1, self.sizes[0])), layers, self.convention)

    def apply(self, edit: dict[str, Any], code: EditedCode) -> None:
        sizes = self.sizes
        match edit:
            case {"kind": "weight", "layer": layer, "from": source, "unit": unit, "value": value}:
                self.layers[layer][0][source, unit] = value
            case {"kind": "bias", "layer": layer, "unit": unit, "value": value}:
                self.layers[layer][1][unit] = value
            case {"kind": "activation", "layer": layer, "name": name}:
                self.layers[layer] = (*self.layers[layer][:2], name)
            case {"kind": "convention", "convention": "rows" | "columns" as convention}:
                self.convention = convention
            case {"kind": "size", "index": index, "change": change}:
                sizes[index] = max(sizes[index] + change, 1)
                self.resize(sizes, code)
            case {"kind": "add-layer"}:  # a hidden layer, just before the output
                name = self.layers[-2][2] if len(self.layers) > 1 else "relu"
                self.layers.insert(-1, (np.zeros((0, 0)), np.zeros(0), name))
                self.resize([*sizes[:-1], NEW_LAYER_UNITS, sizes[-1]], code)
            case {"kind": "remove-layer", "layer": layer} if len(self.layers) > 1:
                del self.layers[layer], sizes[layer + 1]
                self.resize(sizes, code)
            case {"kind": "initialise", "method": method, "seed": int(seed)} if seed >= 0:
                self.initialise(method, seed, code)  # in the edits that version 1 stored
            case _:
                raise ValueError(say("That change cannot be made to this network."))

    def initialise(self, method: str, seed: int, code: EditedCode) -> None:
        random = np.random.default_rng(seed)
        self.layers = [
            (code.weights(len(W), len(b), method, random), np.zeros(len(b)), name)
            for W, b, name in self.layers
        ]

    def resize(self, sizes: list[int], code: EditedCode) -> None:
        """Weights that still have a place keep their values, and new ones are drawn."""
        shapes = list(pairwise(sizes))
        if len(shapes) > MAX_LAYERS or sum(n * m for n, m in shapes) > MAX_PARAMETERS:
            raise ValueError(
                say(
                    "The limits are {layers} layers and {weights:,} weights.",
                    layers=MAX_LAYERS,
                    weights=MAX_PARAMETERS,
                )
            )
        random = np.random.default_rng(sizes)
        for index, (inputs, units) in enumerate(shapes):
            old_W, old_b, name = self.layers[index]
            if old_W.shape != (inputs, units):
                W, b = code.weights(inputs, units, "he", random), np.zeros(units)
                kept = old_W[:inputs, :units]
                W[: len(kept), : kept.shape[1]] = kept
                b[: len(old_b)] = old_b[:units]
                self.layers[index] = (W, b, name)
