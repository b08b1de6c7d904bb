"""What is going wrong inside a network as it trains: dead units, and gradients out of scale."""

import numpy as np

from forward_lab.figures.pass_view import significant
from forward_lab.playground.descent import turner
from forward_lab.playground.edited import EditedCode, laid_out
from forward_lab.playground.examples import Problem
from forward_lab.playground.fitting import oversized
from forward_lab.playground.scores import sample_size
from forward_lab.playground.state import Json, Run
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import Network

VANISHING, EXPLODING = 300, 300  # times smaller or larger in the first layer than in the last
ENOUGH_ROWS = 150  # in fewer, a unit may be off by chance
WORSE = 3  # times the first loss
MAX_SIZE = 300  # of any layer's gradient, for one row


def rounded(value: float) -> str:
    """A large number to two digits, written out where that is short."""
    return f"{significant(value, 2):,.9g}"


def _size(gradient: Array) -> float:
    return float(np.sqrt(np.mean(np.square(gradient))))


def _gradient_note(sizes: list[float], worse: bool) -> str | None:
    first, last = sizes[0], sizes[-1]
    if not max(sizes) < MAX_SIZE or first > max(EXPLODING * last, 1):
        layer = int(np.argmax(sizes))
        return (
            f"Exploding gradients: layer {layer + 1}'s have reached {rounded(sizes[layer])}, so "
            "each step throws its weights far. Lower the rate, or start from smaller weights."
        )
    if worse:
        return "The loss is far above where it began. The learning rate may be too high."
    if first == 0 and len(sizes) > 1:
        return "No gradient reaches layer 1, so its weights cannot change."
    if first * VANISHING < last:
        return (
            f"Vanishing gradients: layer 1's are {rounded(last / first)} times smaller "
            "than the output's, so it hardly learns. Try fewer layers, or ReLU."
        )
    return None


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
    worse = loss > WORSE * max(run.first_loss, 0.3)
    note = sizes[-1] != 0 and _gradient_note(sizes, worse)
    notes = [oversized(run.record, network, problem) or note] if note else []
    whole = len(rows.X) == len(problem.train.X)
    if not whole and len(rows.X) < ENOUGH_ROWS:
        return {"notes": notes, "dead": []}
    if count := sum(map(len, dead)):
        points = "every training point" if whole else f"all {len(rows.X):,} points sampled"
        units = f"{count:,} dead units: they give" if count > 1 else "1 dead unit: it gives"
        notes.append(f"{units} 0 for {points}, so nothing flows back to train from.")
    return {"notes": notes, "dead": [each[:100] for each in dead]}
