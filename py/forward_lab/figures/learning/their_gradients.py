"""The learner's own gradients: those that their code returns, and those it forms on the way."""

from collections.abc import Callable
from typing import Any

import numpy as np

from forward_lab.figures.pass_view import MAX_SIDE, reference_steps
from forward_lab.figures.theirs import why_it_stopped
from forward_lab.tutor.grading.case import Array, Case
from forward_lab.tutor.grading.compare import close
from forward_lab.tutor.grading.network import Network
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.tracing.annotations import annotate
from forward_lab.tutor.tracing.follow import places_in
from forward_lab.tutor.tracing.trace import Trace
from forward_lab.tutor.values import describe, numeric
from forward_lab.tutor.words import say

Stage = dict[str, Any]


class _Formed:
    """Look-ups among the values of one traced call."""

    def __init__(self, trace: Trace, network: Network) -> None:
        self._events = [event for event in trace.events if event.value is not None]
        self._network = network

    def in_rows(self, value: Any, like: Array) -> Array | None:
        if np.size(value) == like.size == max(like.shape):
            return np.reshape(value, like.shape)
        rows = self._network.orient(value) if np.size(value) == like.size else None
        return rows if rows is not None and rows.shape == like.shape else None

    def first(self, right: Array, fits: Callable[[Array], Any], scale: int = 1) -> Stage | None:
        """The first value that fits, as it is or divided by `scale`. It is kept undivided."""
        for event in self._events:
            if (rows := self.in_rows(event.value, right)) is not None:
                for times in (1, scale):
                    if fits(rows / times):
                        return _stage(rows, right * times, event.site.span) | {"scale": times}
        return None

    def behind(
        self, right: Array, before: Array, dW: Stage | None, db: Stage | None
    ) -> Stage | None:
        """The dZ that both a wrong dW and a wrong db come from.

        The right numbers may be there too, under another name: dA equals dZ while a ReLU is on.
        """
        if not dW or not db or any(s["right"].all() or not s["cells"].any() for s in (dW, db)):
            return None
        return self.first(
            right,
            lambda value: (
                close(before.T @ value, dW["cells"]).all()
                and close(value.sum(axis=0), db["cells"]).all()
            ),
        )

    def inner(
        self, right: Array, result: Stage | None, on: Callable[[Array], Array], scale: int
    ) -> Stage | None:
        """The right value, or else the one that leads `on` to their wrong `result`.

        `scale` is what the code may still divide it by.
        """
        found = self.first(right, lambda value: close(value, right).all(), scale)
        if found or not result or result["right"].all() or not result["cells"].any():
            return found
        return self.first(
            right, lambda value: close(on(value), result["cells"] / result["scale"]).all(), scale
        )


def _stage(value: Array, right: Array, span: Any = None) -> Stage:
    return {"cells": value, "right": close(value, right), "span": span, "scale": 1}


def _forwards(trace: Trace, network: Network) -> list[dict[str, Stage | None]]:
    """Their own sums and values, layer by layer."""
    places = places_in(trace, network, {})

    def stage(symbol: str) -> Stage | None:
        index = network.index_of(symbol)
        right, place = network.stages[index].value, places.get(index)
        value = trace.value_at(place, right.shape) if place else None
        return _stage(value, right, place.site.span) if place and value is not None else None

    numbers = range(1, len(network.layers) + 1)
    return [{"sums": stage(f"Z{n}"), "values": stage(f"A{n}")} for n in numbers]


def _returned(task: Task, case: Case, result: Any) -> tuple[dict[str, Array], str | None]:
    """The parts that have the right shape, by name, and what is amiss with the others."""
    names, expected = task.hooks.DIAGRAM["returns"], task.expected(case)
    if not isinstance(result, tuple | list) or len(result) != len(names):
        why = "Your code returns {value}, not {wanted}."
        return {}, say(why, value=describe(result), wanted=describe(expected))
    parts, problem = {}, None
    for place, (name, part, right) in enumerate(zip(names, result, expected, strict=True), start=1):
        if (array := numeric(part)) is not None and array.shape == np.shape(right):
            parts[name] = array
        else:
            why = "Item {place} of your result is {value}, not {wanted}."
            problem = problem or say(why, place=place, value=describe(part), wanted=describe(right))
    return parts, problem


def their_side(
    task: Task, source: str, case: Case, network: Network, reference: dict[str, Any]
) -> dict[str, Any]:
    grids = [grid for layer in reference["layers"] for grid in (layer["dZ"], layer["dW"])]
    if max(side for grid in grids for side in grid["shape"]) > MAX_SIDE:
        return {"problem": say("This case is too large to draw your gradients on.")}
    trace = Trace(task, source, case)
    formed = _Formed(trace, network)
    error = trace.attempt.error
    parts, problem = ({}, why_it_stopped(error)) if error else _returned(task, case, trace.result)

    def returned(name: str, right: Array) -> Stage | None:
        value = formed.in_rows(parts[name], right) if name in parts else None
        if value is None:
            return None
        return formed.first(right, lambda each: close(each, value).all()) or _stage(value, right)

    def layer(number: int, before: Array, right: dict[str, Any]) -> dict[str, Stage | None]:
        dW = returned(f"dW{number}", right["dW"]["cells"])
        db = returned(f"db{number}", right["db"]["cells"])
        dZ = formed.behind(right["dZ"]["cells"], before, dW, db)
        scale = 1 if dZ else len(before)  # the division by n may come last
        dZ = dZ or formed.inner(right["dZ"]["cells"], dW, lambda value: before.T @ value, scale)
        dA = right["slopes"] and formed.inner(
            right["dA"]["cells"], dZ, lambda value: value * right["slopes"]["cells"], scale
        )
        return {"dA": dA, "dZ": dZ, "dW": dW, "db": db}

    forwards = _forwards(trace, network)
    inputs = [network.X] + [
        own["values"]["cells"] if own["values"] else step.A
        for own, step in zip(forwards, reference_steps(network), strict=True)
    ]
    yours = [layer(i + 1, inputs[i], right) for i, right in enumerate(reference["layers"])]
    yours[0]["dX"] = reference["dX"] and returned("dX", reference["dX"]["cells"])
    return {
        "yours": [back | forth for back, forth in zip(yours, forwards, strict=True)],
        "lines": annotate(trace),
        "problem": problem and problem.replace("`", ""),
    }
