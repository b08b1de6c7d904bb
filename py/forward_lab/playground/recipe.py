"""Builds a network from a recipe: where it started (numbers, or a file), and the edits since.

A small network is always its numbers. A large one keeps its edits as a list, so that moving one
weight does not send millions. No edit in a recipe draws anything, so it always gives one network.
"""

import json
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from forward_lab.playground import export
from forward_lab.playground.edited import EditedCode
from forward_lab.playground.editing import Draft
from forward_lab.playground.questions import NeedsAnswerError
from forward_lab.playground.state import Json, packed, unpacked
from forward_lab.playground.weights import MAX_LAYERS, Question, Weights, read_weights
from forward_lab.playground.weights.results import CONVENTIONS
from forward_lab.tutor.grading.network import Network
from forward_lab.tutor.words import say, say_count
from forward_lab.weight_files import quoted


@lru_cache(maxsize=1)
def _read(text: str) -> Weights:
    base = json.loads(text)
    weights = read_weights(unpacked(base), base.get("answers", {}))
    if isinstance(weights, Question):
        raise NeedsAnswerError(
            {"key": weights.key, "text": weights.text, "options": weights.options}
        )
    return weights


def stated_features(base: Json) -> Any:
    return _read(json.dumps(base)).features


def _from_file(base: Json, known: list[str]) -> Draft:
    weights = _read(json.dumps(base))
    activations = base.get("activations") or weights.activations
    sizes = [len(weights.layers[0][0]), *(len(b) for _, b in weights.layers)]
    if not activations:
        raise NeedsAnswerError({"key": "activations", "sizes": sizes, "options": known})
    if len(activations) != len(weights.layers):
        raise ValueError(
            say_count(
                len(weights.layers),
                "The file has {count} layer ({sizes}), but `activations` names {named}.",
                "The file has {count} layers ({sizes}), but `activations` names {named}.",
                sizes=" → ".join(map(str, sizes)),
                named=len(activations),
            )
            + " "
            + say("Give one for each layer, the output's included, with `linear` for none.")
        )
    layers = zip(weights.layers, activations, strict=True)
    return Draft([(W.copy(), b.copy(), name) for (W, b), name in layers], weights.convention)


def _from_numbers(saved: Json) -> Draft:
    layers = [(each["weights"], each["bias"], str(each["activation"])) for each in saved["layers"]]
    draft = Draft.of(layers, saved["convention"])
    shapes = zip(draft.layers, pairwise(draft.sizes), strict=True)
    whole = all(W.shape == shape and np.isfinite(W + b).all() for (W, b, _), shape in shapes)
    if not whole or 0 in draft.sizes or len(layers) > MAX_LAYERS:
        raise TypeError("the layers do not fit together")
    if draft.convention not in CONVENTIONS:
        raise TypeError("unknown convention")
    return draft


@lru_cache(maxsize=1)
def _built(text: str, code: EditedCode) -> Network:
    recipe = json.loads(text)
    try:
        base = recipe["base"]
        numbers = "numbers" in base
        draft = _from_numbers(base["numbers"]) if numbers else _from_file(base, code.activations)
        for edit in recipe["edits"]:
            draft.apply(edit, code)
    except (TypeError, KeyError, IndexError, OSError) as error:
        raise ValueError(say("The network is damaged, and cannot be opened.")) from error
    return draft.network()


def check_activations(network: Network, code: EditedCode) -> None:
    for layer in network.layers:
        if layer.activation not in code.activations:
            raise ValueError(
                say(
                    "{name} is not an activation. Use one of {names}, or add it to `ACTIVATIONS` "
                    "in the playground's `forward.py`.",
                    name=quoted(layer.activation),
                    names=", ".join(code.activations),
                )
            )


def network_of(recipe: Json, code: EditedCode) -> Network:
    return _built(json.dumps(recipe), code)


def recipe_of(network: Network) -> Json:
    if export.parameter_count(network) <= export.SMALL:
        return {"base": {"numbers": export.as_numbers(network)}, "edits": []}
    return {"base": packed(export.as_npz(network)), "edits": []}
