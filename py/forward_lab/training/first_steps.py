"""How the first steps of a learner's code differ from the reference's, from the same arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.words import listed, say, say_count

SAME = 1e-3  # two moves differ by less than this share of their size
LATER = 3  # steps

Named = dict[str, Array]


def named(tree: Any, path: str = "") -> Named:
    """Nested arrays by their paths, such as `blocks.0.W1`."""
    if isinstance(tree, dict | list | tuple):
        items = tree.items() if isinstance(tree, dict) else enumerate(tree)
        return {n: a for key, item in items for n, a in named(item, f"{path}.{key}").items()}
    return {} if tree is None else {path.removeprefix(".") or "weights": np.asarray(tree)}


def flattened(arrays: Named) -> Array:
    return np.concatenate([[], *(array.ravel() for array in arrays.values())])


def size(array: Array) -> float:
    return float(np.sqrt((array * array).sum()))


def moved(start: Any, end: Any) -> Named:
    """How far each array of floats went. NaN where one is lost, or has another shape."""
    after = named(end)
    return {
        name: after[name] - old
        if name in after and after[name].shape == old.shape
        else old * np.nan
        for name, old in named(start).items()
        if old.dtype.kind == "f"
    }


def _alike(theirs: Array, right: Array) -> bool:
    return size(theirs - right) <= SAME * size(right)


def wrong_step(move: Callable[[bool, int], Named], batch: int | None = None) -> str | None:
    """`move(is_theirs, steps)` gives how far that many steps take each array."""
    own, right = move(True, 1), move(False, 1)
    if _alike(flattened(own), flattened(right)):
        sentence = (
            "Your first step is right, but the next ones are not. Each must be taken, "
            "with new gradients, from what the one before left."
        )
        later = flattened(move(True, LATER)), flattened(move(False, LATER))
        return None if _alike(*later) else say(sentence)
    wrong = [name for name in right if not _alike(own[name], right[name])]
    names = say("the weights") if len(wrong) == len(right) else listed(wrong, "{}")
    went, wanted = (flattened({name: each[name] for name in wrong}) for each in (own, right))
    times = float(np.divide(went @ wanted, wanted @ wanted))
    ratio = max(times, np.divide(1, times))
    if not np.isfinite(went).all():
        sentence = "Your first step already puts NaN or infinity into {names}."
    elif not went.any():
        sentence = "Your code's step leaves {names} unchanged: the update never reaches them."
    elif not _alike(went, times * wanted):
        sentence = (
            "Your first step moves {names} in another direction than the reference's. Check what "
            "goes into that step, and that each input still has its own label."
        )
    elif times < 0:
        sentence = "Your code moves {names} the opposite way from the reference, which is uphill."
    elif times > 1:
        sentence = "Your first step moves {names} {ratio:.4g} times too far for this learning rate."
    else:
        sentence = (
            "Your first step moves {names} {ratio:.4g} times too little for this learning rate."
        )
    said = say(sentence, names=names, ratio=ratio)
    if batch and abs(ratio - batch) < 0.01:
        hint = say_count(batch, "A step has {count} example.", "A step has {count} examples.")
        return f"{said} {hint}"
    return said
