"""The learner's own function on real digits, and on one that they draw."""

import base64
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from forward_lab.figures import theirs
from forward_lab.figures.drawing import picture_of
from forward_lab.figures.state import number, one_of
from forward_lab.tutor.grading.case import Array, Case
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.values import NoPictureError, shaped

NETWORKS = ("wide", "trained", "random")  # the first opens the figure: it reads drawings best
PARAMETERS = ("W1", "b1", "W2", "b2")
PAGE = 12
CLASSES = 10


@lru_cache(maxsize=8)
def load(task: Task, name: str) -> dict[str, Array]:
    with np.load(Path(task.config["data_dir"], f"{name}.npz")) as arrays:
        return dict(arrays)


@lru_cache(maxsize=8)
def _weights(task: Task, network: str) -> dict[str, Array]:
    return {name: load(task, "weights")[f"{network}_{name}"].astype(float) for name in PARAMETERS}


def _classify(task: Task, source: str | None, network: str, X: Array) -> Array:
    """Each column's ten probabilities."""
    case = Case("digits", {**_weights(task, network), "X": X}, task.config["function"])
    result = theirs.call(task, source, case) if source else task.solve(case)
    last = result[-1] if isinstance(result, tuple | list) and result else result
    return shaped(last, (CLASSES, X.shape[1]))


@lru_cache(maxsize=8)
def _guesses(task: Task, source: str | None, network: str) -> Array:
    images = load(task, "digits")["images"]
    return np.asarray(_classify(task, source, network, images.T / 255).argmax(axis=0))


def _bytes(pixels: Array) -> str:
    return base64.b64encode(pixels.round().astype(np.uint8).tobytes()).decode()


def unit_pictures(W1: Array) -> list[str]:
    """A hidden unit's 784 weights as a picture in which 128 is zero."""
    reach = np.sort(np.abs(W1), axis=1)[:, -5:-4]  # a few outliers must not wash the rest out
    return [_bytes(128 + 127 * row) for row in np.nan_to_num(W1 / reach).clip(-1, 1)]


def reading(pixels: Array, label: int | None, probabilities: Array) -> dict[str, Any]:
    return {
        "pixels": _bytes(pixels * 255),
        "label": label,
        "guess": probabilities.argmax(),
        "probabilities": probabilities.round(4),
    }


@lru_cache(maxsize=8)
def _unit_pictures(task: Task, network: str) -> list[str]:
    return unit_pictures(_weights(task, network)["W1"])


def _view(task: Task, source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    network = one_of(state, "network", NETWORKS)
    digits = load(task, "digits")
    guesses = _guesses(task, source, network)
    wrong = np.flatnonzero(guesses != digits["labels"])
    only_wrong = state.get("onlyWrong") is True
    listed = wrong if only_wrong else np.arange(len(guesses))
    pages = max(-(-len(listed) // PAGE), 1)
    page = int(number(state, "page", 0, 0, pages - 1))
    drawn = picture_of(state.get("strokes"))
    picked = int(number(state, "picked", listed[0] if len(listed) else 0, 0, len(guesses) - 1))
    pixels = digits["images"][picked] / 255 if drawn is None else drawn.ravel()
    probabilities = _classify(task, source, network, pixels[:, None])[:, 0]
    return {
        "network": network,
        "byLearner": bool(source),
        "right": len(guesses) - len(wrong),
        "total": len(guesses),
        "page": page,
        "pages": pages,
        "onlyWrong": only_wrong,
        "gallery": [
            {
                "index": i,
                "pixels": _bytes(digits["images"][i]),
                "label": digits["labels"][i],
                "guess": guesses[i],
            }
            for i in listed[page * PAGE : (page + 1) * PAGE]
        ],
        "current": reading(
            pixels, digits["labels"][picked] if drawn is None else None, probabilities
        ),
        "units": _unit_pictures(task, network) if state.get("showUnits") is True else [],
    }


def draw(task: Task, source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    try:
        return _view(task, source, state)
    except NoPictureError as problem:
        return _view(task, None, state) | {"problem": str(problem)}
