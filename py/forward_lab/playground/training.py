"""A moment of the playground's training, and the record that lets a script repeat it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from forward_lab.playground import export, slopes
from forward_lab.playground.descent import Layers, batches, flattened, steering, turner, unflattened
from forward_lab.playground.edited import EditedCode, laid_out
from forward_lab.playground.examples import Problem, Rows
from forward_lab.playground.fitting import oversized
from forward_lab.playground.recipe import recipe_of
from forward_lab.playground.scores import sample_size
from forward_lab.playground.state import STOCK, Json, Run, State, held, taken_up
from forward_lab.training.advice import Signs, advice
from forward_lab.training.loop import Loop, stretched
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import Network
from forward_lab.tutor.words import say

MAX_TRAINED = 2_000_000  # parameters
MAX_BATCH_VALUES = 20_000_000  # the rows of a batch, times the units
BLOWN_UP = 1e6  # times the first loss
MAX_STRIDE = 100
SETTINGS = ("rate", "batch", "optimiser", "l1", "l2", "seed")
WRONG_GRADIENT = (
    "The gradient is wrong, so the steps need not lead downhill. Correct the code first."
)


@dataclass
class Progress:
    state: State
    network: Network
    curve: list[list[float | None]] = field(default_factory=list)  # epoch, training and test loss
    losses: list[float] = field(default_factory=list)  # each epoch's mean over its batches
    stopped: str = ""  # why it cannot go on


def _check(state: State, network: Network, problem: Problem, code: EditedCode) -> None:
    Y, batch = problem.train.Y, min(state.training.batch, len(problem.train.Y))
    if not len(Y):
        raise ValueError(say("There is nothing to train on yet. Paint some points on the map."))
    if export.parameter_count(network) > MAX_TRAINED:
        raise ValueError(say("Training is limited to {limit:,} parameters.", limit=MAX_TRAINED))
    if batch * sum(b.size for _, b, _ in laid_out(network)) > MAX_BATCH_VALUES:
        raise ValueError(say("A batch of this size does not fit in memory. Choose a smaller one."))
    if state.training.optimiser not in code.optimisers:
        raise ValueError(
            say("Choose one of the optimisers {names}.", names=", ".join(code.optimisers))
        )
    begun = state.run and state.run.record
    if not begun and problem.activation in ("sigmoid", "softmax") and (abs(Y - 0.5) > 0.5).any():
        raise ValueError(
            say(
                "A {activation} output is between 0 and 1, but some targets are not. Use a linear "
                "output, or targets from 0 to 1.",
                activation=problem.activation,
            )
        )


def leg_of(state: State) -> Json:
    """A stretch of a run with the same settings, starting where the run is now."""
    leg = {name: getattr(state.training, name) for name in SETTINGS}
    order = {"seed": None} if state.data.source == "given" else {}
    epoch, row = (state.run.epoch, state.run.row) if state.run else (0, 0)
    return leg | order | {"epoch": epoch, "row": row, "steps": 0}


def _resumed(state: State, network: Network, problem: Problem) -> tuple[Run, Json, Layers]:
    run = state.run or Run(origin=state.network)
    layers, leg = laid_out(problem.standardised(network)), leg_of(state)
    start = None if run.record else held(flattened(layers))
    record = run.record or {"start": start, "weights": start, "legs": [leg], "memory": {}}
    *earlier, last = record["legs"]
    if any(last[name] != leg[name] for name in SETTINGS):
        memory = record["memory"] if last["optimiser"] == leg["optimiser"] else {}
        record = record | {"legs": [*earlier, last, leg], "memory": memory}
    return run, record, unflattened(taken_up(record["weights"]), layers)


def train(
    state: State, network: Network, problem: Problem, code: EditedCode, ask: Json
) -> Progress:
    """For `ask["slice"]` seconds, or up to the epoch `ask["until"]`. It takes a step at least."""
    _check(state, network, problem, code)
    seconds = stretched(ask["slice"], export.parameter_count(network))
    until = ask.get("until") or math.inf
    run, record, layers = _resumed(state, network, problem)
    leg, convention, turn = leg_of(state), network.convention, turner(network.convention)
    memory = {name: taken_up(kept) for name, kept in record["memory"].items()}
    samples = [rows.sample(sample_size(network)) for rows in (problem.train, problem.test)]
    total, progress = len(problem.train.X), Progress(state, network)
    epoch, row, loss_sum = run.epoch, run.row, run.loss_sum
    loop = Loop(run.steps, stride=min(-(-total // leg["batch"]), MAX_STRIDE))

    def fault() -> str | None:
        is_wrong = slopes.hindrance(network, code)
        return say(WRONG_GRADIENT) if is_wrong else oversized(record, network, problem)

    def why(loss: float) -> str:
        signs = Signs([run.first_loss, loss], leg["rate"], True, epoch + 1, fault=fault)
        return " ".join(advice(signs))

    def loss_on(rows: Rows) -> float:
        last = code.forward.forward_pass(turn(rows.X.copy()), layers, convention)[-1]
        return float(code.backward.output_loss(last, layers[-1][2], turn(rows.Y), convention)[0])

    def measure() -> None:
        losses = [loss_on(rows) if len(rows.X) else None for rows in samples]
        progress.curve.append([epoch + row / total, *losses])

    def steps() -> Iterator[None]:
        nonlocal layers, epoch, row, loss_sum
        bare = code.text == STOCK and leg["optimiser"] == "plain" and not leg["l1"] + leg["l2"]
        optimiser = code.optimisers[leg["optimiser"]]
        steer = None if bare else steering(optimiser, memory, leg["l1"], leg["l2"])
        step, rate = code.backward.train_step, leg["rate"]
        for x, y, following in batches(*problem.train, leg, convention):
            loss, moved = step(x, y, layers, rate, convention, steer)
            loop.check(loss)
            loss_sum += loss * ((following[1] or total) - row)
            layers, (epoch, row) = moved, following
            if not row:
                progress.losses.append(loss_sum / total)
                loss_sum = 0.0
            yield
            if epoch >= until:
                return

    def gathered() -> tuple[Array, Json]:
        nonlocal run
        if not run.steps:
            measure()
        if not run.record:
            run = replace(run, first_loss=loss_on(samples[0]))
        loop.limit = math.inf if leg["seed"] is None else BLOWN_UP * max(run.first_loss, 1)
        loop.run(steps(), measure, seconds)
        if loop.last_loss is not None:
            progress.stopped = why(loop.last_loss)
            measure()
        leg["steps"] = loop.steps - run.steps
        run = replace(run, epoch=epoch, row=row, steps=loop.steps, loss_sum=float(loss_sum))
        weights = flattened([(np.asarray(W), np.asarray(b)) for W, b, _ in layers])
        return weights.astype(float), {str(name): held(value) for name, value in memory.items()}

    weights, remembered = code.call(gathered)
    if not (np.isfinite(weights).all() and math.isfinite(run.first_loss + run.loss_sum)):
        return Progress(state, network, stopped=why(math.inf))
    *earlier, last = record["legs"]
    legs = [*earlier, last | {"steps": last["steps"] + leg["steps"]}]
    record = record | {"legs": legs, "weights": held(weights), "memory": remembered}
    progress.network = problem.raw(unflattened(weights, laid_out(network)), convention)
    progress.state = replace(
        state, network=recipe_of(progress.network), run=replace(run, record=record)
    )
    return progress
