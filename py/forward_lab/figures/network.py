"""The network diagram: the reference's pass on one case, and the learner's beside it."""

from typing import Any

import numpy as np

from forward_lab.figures.pass_view import MAX_SIDE, pass_view, reference_steps
from forward_lab.figures.state import input_rows, number
from forward_lab.figures.theirs import why_it_stopped
from forward_lab.tutor.grading.case import Array, Case
from forward_lab.tutor.grading.compare import close
from forward_lab.tutor.grading.network import Network
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.tracing.annotations import annotate
from forward_lab.tutor.tracing.follow import stage_places, their_stages
from forward_lab.tutor.tracing.trace import Trace
from forward_lab.tutor.values import describe
from forward_lab.tutor.words import say


def shown_case(task: Task, state: dict[str, Any]) -> tuple[Case, Network]:
    chosen = task.cases[int(number(state, "case", 0, 0, len(task.cases) - 1))]
    for case in (chosen, *task.cases):
        network = task.network(case)
        if network and all(layer.W is not None for layer in network.layers):
            return case, network
    raise ValueError(say("This exercise has no network."))


def outputs(task: Task, state: dict[str, Any], rows: Any) -> Array:
    _, network = shown_case(task, state)
    network.X = input_rows(rows, network.X.shape[1])
    return reference_steps(network)[-1].A


def draw(task: Task, source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    base, network = shown_case(task, state)
    case = base
    inputs = state.get("inputs")
    if isinstance(inputs, list) and len(inputs) == len(network.X):
        network.X = input_rows(inputs, network.X.shape[1])
        case = task.with_values(base, network.X)
    with np.errstate(all="ignore"):
        view = {
            "case": task.cases.index(base),
            "cases": [
                {"index": index, "name": each.name}
                for index, each in enumerate(task.cases)
                if each is base or (each in task.examples and task.network(each))
            ],
            "pass": pass_view(network, reference_steps(network)) | _own_shapes(task, case),
        }
        return view | _their_side(task, source, base, case, network) if source else view


def _own_shapes(task: Task, case: Case) -> dict[str, Any]:
    """The shapes of the arguments as they are passed, which a matrix in rows does not tell."""
    X, layers = task.parts(case) or ([], [])
    return {
        "inputShape": np.shape(X),
        "argumentShapes": [[np.shape(W), np.shape(b)] for W, b, _ in layers],
    }


def _their_side(
    task: Task, source: str, base: Case, case: Case, network: Network
) -> dict[str, Any]:
    places = stage_places(task, source, base)
    trace = Trace(task, source, case)
    values = their_stages(task, trace, network, places)

    def stage(symbol: str) -> dict[str, Any] | None:
        index = network.index_of(symbol)
        if index not in values:
            return None
        place = places.get(index)
        return {
            "cells": values[index][:MAX_SIDE],
            "right": close(values[index], network.stages[index].value)[:MAX_SIDE],
            "span": place.site.span if place else None,
        }

    problem = None
    if trace.attempt.error:
        problem = why_it_stopped(trace.attempt.error)
    elif trace.attempt.problem in ("type", "length", "shape"):
        got, wanted = describe(trace.result), describe(task.expected(base))
        why = "Your code returns {value}, not {wanted}."
        why = "Your code returns {value} with a wrong part." if got == wanted else why
        problem = say(why, value=got, wanted=wanted)
    numbers = range(1, len(network.layers) + 1)
    return {
        "yours": [{"sums": stage(f"Z{n}"), "values": stage(f"A{n}")} for n in numbers],
        "lines": annotate(trace),
        "problem": problem and problem.replace("`", ""),
    }
