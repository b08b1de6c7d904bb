"""The diagram that runs backwards. `cases.py` supplies DIAGRAM, which names the arguments."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

import backward
from forward_lab.figures import theirs
from forward_lab.figures.learning.backward_view import backward_view
from forward_lab.figures.learning.their_gradients import their_side
from forward_lab.figures.pass_view import reference_steps
from forward_lab.figures.state import input_rows, number
from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.compare import mismatch
from forward_lab.tutor.grading.network import Layer, Network
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.values import NoPictureError


def _network(task: Task, case: Case) -> Network:
    diagram, args = task.hooks.DIAGRAM, case.args
    network = Network(np.empty(0), [], task.convention, diagram["input"])
    network.X = network.orient(args[diagram["input"]])
    for layer in diagram["layers"]:
        given = args[layer["weights"]]
        W = np.array(given, dtype=float)[:, None] if np.ndim(given) == 1 else network.orient(given)
        if "bias" in layer:
            b = np.array(args[layer["bias"]], dtype=float).ravel()
        else:  # the call is given the sums, and the bias is what the product leaves of them
            before = reference_steps(network)[-1].A if network.layers else network.X
            b = (network.orient(args[layer["sums"]]) - before @ W)[0]
        network.layers.append(
            Layer(W, b, layer["activation"], layer["weights"], layer.get("bias", "b"))
        )
    return network


def _call_on(task: Task, case: Case, network: Network) -> Case:
    """The same call with the network's inputs, and the sums that follow from them."""
    diagram = task.hooks.DIAGRAM
    steps = zip(diagram["layers"], reference_steps(network), strict=True)
    changed = {diagram["input"]: network.X} | {
        layer["sums"]: step.Z for layer, step in steps if "sums" in layer
    }
    args = {
        name: (rows.T if task.convention == "columns" else rows).reshape(np.shape(case.args[name]))
        for name, rows in changed.items()
    }
    return replace(case, args=case.args | args)


def _telling_example(task: Task, source: str | None) -> int:
    """The first example that the code gets wrong: a batch of one hides every slip with n."""
    for case in task.examples if source else []:
        with suppress(NoPictureError):
            if not mismatch(theirs.call(task, source or "", case), task.expected(case)):
                continue
        return task.cases.index(case)
    return 0


def draw(task: Task, source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    diagram = task.hooks.DIAGRAM
    opening = 0 if state.keys() & {"case", "inputs"} else _telling_example(task, source)
    base = case = task.cases[int(number(state, "case", opening, 0, len(task.cases) - 1))]
    if not isinstance(base.function, str):  # a driver has arguments of its own
        base = case = task.cases[0]
    network = _network(task, base)
    inputs = state.get("inputs")
    if isinstance(inputs, list) and len(inputs) == len(network.X):
        network.X = input_rows(inputs, network.X.shape[1])
        case = _call_on(task, base, network)
    steps = reference_steps(network)
    if "labels" in diagram:
        classes = steps[-1].A.shape[1]
        view = backward_view(network, backward.one_hot(case.args[diagram["labels"]], classes))
    elif "targets" in diagram:
        view = backward_view(network, network.orient(case.args[diagram["targets"]]))
    else:
        view = backward_view(network, None, network.orient(case.args[diagram["gradient"]]))
    view["pass"]["inputShape"] = np.shape(case.args[diagram["input"]])
    view["pass"]["argumentShapes"] = [
        [
            np.shape(case.args[layer["weights"]]),
            np.shape(case.args.get(layer.get("bias"), step.Z[0])),
        ]
        for layer, step in zip(diagram["layers"], steps, strict=True)
    ]
    view["case"] = task.cases.index(base)
    view["cases"] = [
        {"index": index, "name": each.name}
        for index, each in enumerate(task.cases)
        if each is base or each in task.examples
    ]
    return view | their_side(task, source, case, network, view["backward"]) if source else view
