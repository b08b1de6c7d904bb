"""Compares the edited code's slopes with numerical ones, and finds the lines that disagree."""

import difflib
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from forward_lab.playground.descent import flattened, turner, unflattened
from forward_lab.playground.edited import BrokenEditError, EditedCode, laid_out, located, place
from forward_lab.playground.editing import Draft
from forward_lab.playground.state import STOCK, Code, Json
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import Network
from forward_lab.tutor.running.learner import source_lines
from forward_lab.tutor.running.limits import FILENAME
from forward_lab.tutor.words import say, spoken

# None is round, so none sits on a kink. The plainest to quote come first.
SIZES = (1.3, 0.47, 2.3, 0.83, 3.7, 0.23, 1.7, 5.3, 0.07, 7.1, 0.013, 13.3, 37.1, 131.3, 1313.1)
SUMS = np.outer(SIZES, [-1, 1, -0.91, 0.91])
OVERFLOWS = 100  # past this, a formula that is right may be too large to compute
NUDGE = 1e-6
MAX_DEPTH = 6


def _apart(theirs: Array, numerical: Array) -> Any:
    return np.isfinite(numerical) & ~np.isclose(theirs, numerical, rtol=1e-4, atol=1e-6)


def _lines_of(function: Any) -> list[int]:
    """A function's lines, counted through both files. Empty if it is not the learner's."""
    compiled = getattr(function, "__code__", None)
    if not compiled or compiled.co_filename != FILENAME:
        return []
    return sorted({line for _, _, line in compiled.co_lines() if line})


def _returns(function: Any, code: Code) -> list[Json]:
    return [place(code, line) for line in _lines_of(function)[-1:]]


def _no_value(name: str, code: EditedCode) -> str | None:
    """There is then no numerical slope to compare with."""
    sums = np.vstack([SUMS[abs(SUMS[:, 0]) < OVERFLOWS], np.zeros(SUMS.shape[1])])
    values = np.broadcast_to(code.forward.ACTIVATIONS[name](sums.copy()), sums.shape)
    for at in map(tuple, np.argwhere(~np.isfinite(values))):
        return say(
            "At z = {z:.3g}, `{name}` gives {value}, so it has no slope there.",
            z=sums[at],
            name=name,
            value=values[at],
        )
    return None


def _wrong_slope(name: str, code: EditedCode) -> str | None:
    activate = code.forward.ACTIVATIONS[name]
    dA = np.tile([1.0, 0.7, 1.4, 0.4], (len(SUMS), 1))  # uneven, since softmax's sum never changes
    numerical = np.empty_like(SUMS)
    for unit in range(SUMS.shape[1]):
        nudge = NUDGE * np.maximum(abs(SUMS), 1) * (np.arange(SUMS.shape[1]) == unit)
        rise = (activate(SUMS + nudge) - activate(SUMS - nudge)) * dA
        numerical[:, unit] = rise.sum(axis=1) / (2 * nudge[:, unit])
    step = code.forward.Step(SUMS.copy(), activate(SUMS.copy()))
    theirs = np.broadcast_to(code.backward.through_activation(dA.copy(), step, name), SUMS.shape)
    overflows = ~np.isfinite(theirs) & (abs(SUMS) > OVERFLOWS)
    for at in map(tuple, np.argwhere(_apart(theirs, numerical) & ~overflows)):
        said, true = (round(float(each[at] / dA[at]), 6) + 0.0 for each in (theirs, numerical))
        return say(
            "At z = {z:.3g}, `{name}` has the slope {true:.4g}, but backward.py uses {used:.4g}.",
            z=SUMS[at],
            name=name,
            true=true,
            used=said,
        )
    return None


@lru_cache(maxsize=16)
def _slope_fault(name: str, code: EditedCode, _language: str) -> Json | None:
    try:
        if message := code.call(lambda: _no_value(name, code)):
            return {"message": message, "places": _returns(code.originals[name], code.text)}
        message = code.call(lambda: _wrong_slope(name, code))
    except BrokenEditError as error:
        return located(error.__cause__ or error, code.text)
    slope = getattr(code.backward, "SLOPES", {}).get(name, code.backward.through_activation)
    places = [*_returns(code.originals[name], code.text), *_returns(slope, code.text)]
    return {"message": message, "places": places} if message else None


def _wrong_gradient(activations: tuple[str, ...], convention: str, code: EditedCode) -> str | None:
    """One whole step of a small network with the same activations."""
    random, turn = np.random.default_rng(0), turner(convention)
    shapes = zip(pairwise([3] * (len(activations) + 1)), activations, strict=True)
    drawn = [(random.normal(0, 0.6, s), random.uniform(0.1, 0.6, s[1]), a) for s, a in shapes]
    like = laid_out(Draft(drawn, convention).network())
    X, Y = turn(random.normal(size=(5, 3))), turn(np.eye(3)[[0, 1, 2, 1, 0]])
    weights = flattened(like)

    def step(at: Array) -> Any:
        layers = unflattened(at.copy(), like)
        return code.backward.train_step(X.copy(), Y.copy(), layers, 1.0, convention, None)

    if not np.isfinite(loss := step(weights)[0]):
        steps = code.forward.forward_pass(X.copy(), like, convention)
        if not any(np.isinf(each.A).any() for each in steps):  # as layers of `exp` overflow
            return say("On a small network, the loss is {loss}, so it has no slope.", loss=loss)
    nudges = NUDGE * np.eye(len(weights))
    numerical = np.array([step(weights + n)[0] - step(weights - n)[0] for n in nudges]) / 2 / NUDGE
    theirs = weights - flattened(step(weights)[1])
    entries = [
        {"name": name, "layer": number}
        for number, (W, b, _) in enumerate(like, start=1)
        for name, array in (("dW", W), ("db", b))
        for _ in range(array.size)
    ]
    for at in np.flatnonzero(_apart(theirs, numerical))[::-1]:  # the last layer's comes first
        return say(
            "On a small network, a step uses {used:.4g} for an entry of `{name}` of layer "
            "{layer}, but nudging it shows that the slope of the loss is {true:.4g}.",
            used=theirs[at],
            true=numerical[at],
            **entries[at],
        )
    return None


def _changed_lines(code: EditedCode) -> list[Json]:
    """Those outside the activations and their slopes, which have been checked by themselves."""
    checked = [*code.originals.values(), *getattr(code.backward, "SLOPES", {}).values()]
    cleared = {line for function in checked for line in _lines_of(function)}
    stock, edited = (
        [line.partition("#")[0].strip() for line in source_lines("\n".join(text))]
        for text in (STOCK, code.text)
    )
    return [
        place(code.text, index + 1)
        for kind, _, _, start, end in difflib.SequenceMatcher(None, stock, edited).get_opcodes()
        if kind != "equal"
        for index in range(start, min(max(end, start + 1), len(edited)))
        if edited[index] and index + 1 not in cleared
    ]


@lru_cache(maxsize=8)
def _gradient_fault(
    activations: tuple[str, ...], convention: str, code: EditedCode, _language: str
) -> Json | None:
    try:
        message = code.call(lambda: _wrong_gradient(activations, convention, code))
    except BrokenEditError as error:
        return located(error.__cause__ or error, code.text)
    return {"message": message, "places": _changed_lines(code)} if message else None


def faults(activations: list[str], convention: str, code: EditedCode) -> list[Json]:
    """`matters` is true of a fault that this network's training would run into."""
    if code.text == STOCK:
        return []
    language = spoken().tag  # the caches hold messages
    found = [
        fault | {"matters": name in activations}
        for name in code.activations
        if (fault := _slope_fault(name, code, language))
    ]
    if any(fault["matters"] for fault in found):
        return found
    kinds = activations[:-1] if len(activations) <= MAX_DEPTH else dict.fromkeys(activations[:-1])
    whole = _gradient_fault((*kinds, activations[-1]), convention, code, language)
    return [whole | {"matters": True}, *found] if whole else found


def hindrance(network: Network, code: EditedCode) -> str | None:
    """What is wrong with the gradient that this network would train on."""
    found = faults([layer.activation for layer in network.layers], network.convention, code)
    return next((fault["message"] for fault in found if fault["matters"]), None)
