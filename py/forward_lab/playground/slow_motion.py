"""The next step of training, laid open: its batch forwards and back, and where the weights go."""

from dataclasses import replace

import numpy as np

from forward_lab.figures.learning.backward_view import backward_view
from forward_lab.figures.pass_view import pass_view
from forward_lab.playground import training
from forward_lab.playground.descent import batches
from forward_lab.playground.edited import EditedCode
from forward_lab.playground.examples import Problem
from forward_lab.playground.state import Json, State
from forward_lab.playground.view import input_names
from forward_lab.tutor.grading.network import Network
from forward_lab.tutor.words import say

MAX_BATCH = 1024  # the diagram nudges each weight in turn, on the whole batch


def _largest_move(before: Network, after: Network) -> Json:
    pairs = [
        (np.asarray(a.W), np.asarray(b.W)) for a, b in zip(before.layers, after.layers, strict=True)
    ]
    layer = int(np.argmax([abs(new - old).max() for old, new in pairs]))
    old, new = pairs[layer]
    at = np.unravel_index(abs(new - old).argmax(), old.shape)
    return {"pick": {"layer": layer, "from": at[0], "unit": at[1]}, "old": old[at], "new": new[at]}


def next_step(state: State, network: Network, problem: Problem, code: EditedCode) -> Json:
    """It changes nothing. The page takes that same step once it has been shown."""
    if min(state.training.batch, len(problem.train.X)) > MAX_BATCH:
        raise ValueError(
            say("Slow motion shows a batch of at most {limit:,} rows.", limit=MAX_BATCH)
        )
    progress = training.train(state, network, problem, code, {"slice": 0})
    if progress.stopped:
        raise ValueError(progress.stopped)
    X, Y, _ = next(batches(*problem.train, training.leg_of(state), "rows"))
    before, after = (replace(problem.standardised(n), X=X) for n in (network, progress.network))
    view = code.call(lambda: backward_view(before, Y, maths=code.backward))
    steps = code.steps(after, X)
    moved = pass_view(after, steps)
    view["pass"]["inputNames"] = moved["inputNames"] = input_names(state, problem)
    return {
        "before": view,
        "after": {"pass": moved},
        "loss": code.call(lambda: code.backward.output_loss(steps[-1], problem.activation, Y)[0]),
        "move": _largest_move(before, after),
    }
