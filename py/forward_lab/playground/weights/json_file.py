"""Reads Forward Lab's own JSON."""

import json
from typing import Any

import numpy as np

from forward_lab.playground.weights.limits import MAX_ARRAYS, check_layers, check_parameters
from forward_lab.playground.weights.results import Array, Contents
from forward_lab.playground.weights.screening import screen
from forward_lab.tutor.words import say
from forward_lab.weight_files import WeightsError, damaged, quoted

FORMAT, VERSION = "forward-lab-network", 1
LAYER_FIELDS = ("weights", "bias", "activation")
MAX_LISTS = 1_000_000
EXAMPLE = '{"layers": [{"weights": [[1, 2], [3, 4]], "bias": [0, 0], "activation": "relu"}]}'


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = {}
    for name, value in pairs:
        if name.lower() in fields:
            raise WeightsError(
                say("The JSON gives {name} twice in one place. Keep one.", name=quoted(name))
            )
        fields[name.lower()] = value
    return fields


def _parsed(data: bytes) -> Any:
    # JSON has no header, but its punctuation tells how much parsing it would build.
    check_parameters(data.count(b",") - MAX_ARRAYS)
    if data.count(b"[") + data.count(b"{") + data.count(b":") > MAX_LISTS:
        raise WeightsError(
            say(
                "The JSON has more than the limit of {limit:,} lists and fields. Save it as .npz.",
                limit=MAX_LISTS,
            )
        )
    try:
        # Given bytes, json.loads finds the encoding and skips a byte order mark.
        return json.loads(data, parse_int=float, object_pairs_hook=_fields)
    except json.JSONDecodeError as error:
        raise damaged(
            say(
                "it is not JSON at line {line}, column {column}",
                line=error.lineno,
                column=error.colno,
            ),
            say("Look for a stray comma or bracket there."),
        ) from error
    except UnicodeDecodeError as error:
        raise damaged(say("it is not UTF-8 text")) from error
    except RecursionError as error:
        raise damaged(say("its lists are nested too deeply")) from error


def _check_format(document: Any) -> None:
    if not isinstance(document, dict) or str(document.get("format", FORMAT)).lower() != FORMAT:
        raise WeightsError(
            say(
                "This JSON is not a Forward Lab network. One looks like {example}.", example=EXAMPLE
            )
        )
    version = document.get("version", VERSION)
    if isinstance(version, float) and version > VERSION:
        raise WeightsError(
            say(
                "The file is version {version:g} of the format, and this page reads version "
                "{known}. Open it in a newer Forward Lab.",
                version=version,
                known=VERSION,
            )
        )
    if version not in (VERSION, str(VERSION)):
        raise WeightsError(
            say("The file's `version` is not one this page reads. Use {known}.", known=VERSION)
        )


def _are_numbers(values: Any) -> bool:
    return isinstance(values, list) and set(map(type, values)) == {float}


def _are_rows(values: Any) -> bool:
    rows = isinstance(values, list) and all(map(_are_numbers, values))
    return rows and len(set(map(len, values))) == 1


def _arrays(layer: Any, number: int) -> dict[str, Array]:
    if not isinstance(layer, dict) or not _are_rows(layer.get("weights")):
        raise WeightsError(
            say(
                "Layer {number} needs `weights`: lists of numbers, all of one length, such as "
                "[[1, 2], [3, 4]].",
                number=number,
            )
        )
    for field in layer:
        if field not in LAYER_FIELDS:
            raise WeightsError(
                say(
                    "Layer {number} has the field {field}. Rename or remove it: the fields are "
                    "{names}.",
                    number=number,
                    field=quoted(field),
                    names=", ".join(LAYER_FIELDS),
                )
            )
    arrays = {f"layer {number} weights": np.array(layer["weights"])}
    if (bias := layer.get("bias")) is not None:
        if not _are_numbers(bias) and not _are_rows(bias):
            raise WeightsError(
                say(
                    "Layer {number}'s `bias` must be a list of numbers, or left out.", number=number
                )
            )
        arrays[f"layer {number} bias"] = np.array(bias)
    return arrays


def _activations(layers: list[dict[str, Any]]) -> list[str] | None:
    if all(layer.get("activation") is None for layer in layers):
        return None
    for number, layer in enumerate(layers, start=1):
        if not isinstance(layer.get("activation"), str):
            raise WeightsError(
                say(
                    'Layer {number} does not name its `activation`. Write "linear" if it has none.',
                    number=number,
                )
            )
    return [layer["activation"] for layer in layers]


def read_json(data: bytes) -> Contents:
    document = _parsed(data)
    _check_format(document)
    layers, convention = document.get("layers"), document.get("convention")
    if not isinstance(layers, list) or not layers:
        raise WeightsError(
            say(
                "The JSON has no list of `layers`. A network looks like {example}.", example=EXAMPLE
            )
        )
    check_layers(len(layers))
    arrays: dict[str, Array] = {}
    for number, layer in enumerate(layers, start=1):
        arrays |= _arrays(layer, number)
    screen({name: array.shape for name, array in arrays.items()})
    stated = None if convention is None else str(convention)
    return Contents(arrays, stated, _activations(layers), document.get("features"))
