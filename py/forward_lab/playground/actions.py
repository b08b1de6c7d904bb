"""What the playground asks for: a change, some training, the network's outputs, or a file."""

import base64
from dataclasses import replace

import numpy as np

from forward_lab.figures.state import input_rows
from forward_lab.playground import export, slopes, training
from forward_lab.playground.changes import changed
from forward_lab.playground.descent import with_features
from forward_lab.playground.edited import (
    BrokenEditError,
    EditedCode,
    edited_code,
    located,
    raw_width,
)
from forward_lab.playground.examples import Problem, problem_of
from forward_lab.playground.questions import NeedsAnswerError
from forward_lab.playground.recipe import check_activations, network_of
from forward_lab.playground.script import as_script
from forward_lab.playground.slow_motion import next_step
from forward_lab.playground.state import STOCK, Json, State
from forward_lab.playground.view import point_of, view_of
from forward_lab.tutor.grading.network import Network
from forward_lab.tutor.running.limits import TimeLimit, time_limit
from forward_lab.tutor.running.output import Output
from forward_lab.tutor.words import say

NO_MEMORY = "There is not enough memory for that. Use a smaller network, batch or file."


def _trainable(
    request: Json, network: Network, problem: Problem | None, code: EditedCode
) -> Problem:
    if not problem:
        raise ValueError(say("Choose some data to train on first."))
    if not request.get("anyway") and (fault := slopes.hindrance(network, code)):
        raise NeedsAnswerError({"key": "gradient", "text": fault})
    return problem


def _perform(request: Json, state: State) -> object:
    code = edited_code(state.code)
    code.output = Output()
    if edit := request.get("edit"):
        state = changed(state, edit, code)
    network = network_of(state.network, code)
    check_activations(network, code)
    problem = problem_of(state, network)
    if problem and problem.scale:  # these are in the state, as a link leaves the table behind
        state = replace(
            state, inputs=state.inputs or [problem.typical_row], box=problem.typical_box
        )
    reply: Json = {}
    look = request.get("look") or {}
    match request["action"]:
        case "forward":
            rows = input_rows(request["rows"], raw_width(network, state.features))
            return code.outputs(network, with_features(rows, state.features))
        case "export":
            point, form = point_of(state, network, problem, look), request["format"]
            if form == "py":
                return base64.b64encode(as_script(state, network, problem, point)).decode()
            embedded = form == "embed"
            export.check_stands_alone(network, code, with_features(point, state.features), embedded)
            if embedded and problem and state.code.backward != STOCK.backward:
                raise ValueError(
                    say(
                        "An embed trains with the original backward.py, and you have edited "
                        "yours. Use Share, which carries your code, or reset backward.py and run "
                        "it."
                    )
                )
            write = {"json": export.as_json, "npz": export.as_npz}.get(form)
            return base64.b64encode(write(network, state.features)).decode() if write else ""
        case "next step":
            return next_step(state, network, _trainable(request, network, problem, code), code)
        case "train":
            problem = _trainable(request, network, problem, code)
            progress = training.train(state, network, problem, code, request)
            state, network = progress.state, progress.network
            reply = {"curve": progress.curve, "stopped": progress.stopped}
            reply["losses"] = progress.losses if state.data.source == "given" else []
    view = view_of(state, network, problem, code, look)
    return reply | {"state": state.written(), "view": view}


def perform(request: Json) -> object:
    state = State.read(request["state"])
    try:
        with time_limit(request["seconds"]), np.errstate(all="ignore"):
            return _perform(request, state)
    except NeedsAnswerError as question:
        return {"question": question.args[0]}
    except (BrokenEditError, SyntaxError, TimeLimit, MemoryError) as error:
        if isinstance(error.__cause__ or error, MemoryError):
            raise ValueError(say(NO_MEMORY)) from error
        return {"error": located(error.__cause__ or error, state.code)}
