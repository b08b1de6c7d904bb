"""Turns a file's arrays into a network in rows."""

import numpy as np

from forward import ACTIVATIONS
from forward_lab.playground.weights.layer import Layer, Stored
from forward_lab.playground.weights.names import parse
from forward_lab.playground.weights.pairing import pairings
from forward_lab.playground.weights.questions import Answers
from forward_lab.playground.weights.readings import settle
from forward_lab.playground.weights.results import CONVENTIONS, Array, Contents, Convention, Weights
from forward_lab.tutor.words import say
from forward_lab.weight_files import WeightsError, quoted


def _stated_convention(text: str | None) -> Convention | None:
    if text is None:
        return None
    for convention in CONVENTIONS:
        if text.strip().lower() == convention:
            return convention
    raise WeightsError(
        say(
            "The file's `convention` is {text}. Write {rows} or {columns}.",
            text=quoted(text),
            rows="rows",
            columns="columns",
        )
    )


def _stated_activations(stated: list[str] | None, layers: int) -> list[str] | None:
    if stated is None:
        return None
    if len(stated) != layers:
        raise WeightsError(
            say(
                "The number of `activations` is {activations}, but the number of layers is "
                '{layers}. Give one for each layer, with "linear" for none.',
                activations=len(stated),
                layers=layers,
            )
        )
    # Any other name may be one that the learner added to forward.py.
    return [
        name.lower() if name.lower() in ACTIVATIONS else name for name in map(str.strip, stated)
    ]


def _check_finite(arrays: dict[str, Array]) -> None:
    for name, array in arrays.items():
        if not np.isfinite(array).all():
            raise WeightsError(
                say(
                    "{name} holds NaN or infinity. Training may have diverged, or the numbers "
                    "outgrew their type: save an earlier or a more precise copy.",
                    name=quoted(name),
                )
            )


def _in_rows(layer: Layer, convention: Convention, arrays: dict[str, Array]) -> tuple[Array, Array]:
    stored, units = arrays[layer.weights.name.text], layer.units(convention)
    W = (stored if convention == "rows" else stored.T).reshape(-1, units)
    b = arrays[layer.bias.name.text].ravel() if layer.bias else np.zeros(units)
    return np.array(W, np.float64, order="C"), np.array(b, np.float64)


def assemble(contents: Contents, answers: Answers) -> Weights:
    arrays = contents.arrays
    _check_finite(arrays)
    stored = [Stored(parse(name), array.shape) for name, array in arrays.items()]
    layers, convention = settle(pairings(stored), _stated_convention(contents.convention), answers)
    activations = _stated_activations(contents.activations, len(layers))
    rows = [_in_rows(layer, convention, arrays) for layer in layers]
    return Weights(rows, activations, convention, contents.features)
