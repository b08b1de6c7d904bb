"""What is going wrong inside a network as it trains: dead units, and gradients out of scale."""

import numpy as np

from forward_lab.playground.descent import turner
from forward_lab.playground.edited import EditedCode, laid_out
from forward_lab.playground.examples import Problem
from forward_lab.playground.fitting import oversized
from forward_lab.playground.scores import sample_size
from forward_lab.playground.state import Json, Run
from forward_lab.training.advice import Signs, advice
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import Network

ENOUGH_ROWS = 150  # in fewer, a unit may be off by chance


def _size(gradient: Array) -> float:
    return float(np.sqrt(np.mean(np.square(gradient))))


def health(network: Network, problem: Problem, code: EditedCode, run: Run) -> Json:
    """`network` is standardised. A unit is dead if it gives 0 and passes nothing back, always."""
    rows, turn = problem.train.sample(sample_size(network)), turner(network.convention)
    X, Y, layers = turn(rows.X), turn(rows.Y), laid_out(network)

    def backwards() -> tuple[float, list[float], list[Array]]:
        steps = code.forward.forward_pass(X.copy(), layers, network.convention)
        loss, dZ = code.backward.output_loss(steps[-1], layers[-1][2], Y, network.convention)
        found = code.backward.backward_pass(dZ, X, layers, steps, network.convention)
        alive = [
            turn(step.A).any(axis=0) | turn(each.dZ).any(axis=0)
            for step, each in zip(steps[:-1], found, strict=False)
        ]
        # Row by row, since a sum over the rows also shrinks when the network has simply learnt.
        return (
            loss,
            [_size(each.dZ) * len(rows.X) for each in found],
            [np.flatnonzero(~each) for each in alive],
        )

    loss, sizes, dead = code.call(backwards)
    whole = len(rows.X) == len(problem.train.X)
    dead = dead if whole or len(rows.X) >= ENOUGH_ROWS else []
    signs = Signs(
        [run.first_loss, loss],
        run.record["legs"][-1]["rate"] if run.record else 0,
        gradients=sizes,
        dead=sum(map(len, dead)),
        sampled=None if whole else len(rows.X),
        fault=lambda: oversized(run.record, network, problem),
    )
    return {"notes": advice(signs), "dead": [each[:100] for each in dead]}
