"""How well the network does on the data: loss, accuracy, and what it takes for what."""

from typing import Any

import numpy as np

from forward_lab.playground import export
from forward_lab.playground.edited import EditedCode, sizes_of
from forward_lab.playground.examples import Problem, Rows, sampled
from forward_lab.playground.state import Json
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import Network

QUICK, THOROUGH = 1e7, 2e9  # multiplications
MAX_SAMPLE, MAX_PAIRS = 1000, 300


def sample_size(network: Network) -> int:
    """As many rows as can be measured for every picture."""
    by_weights = QUICK / export.parameter_count(network)
    return int(max(min(by_weights, QUICK / 20 / sum(sizes_of(network)), MAX_SAMPLE), 10))


def _classes(values: Array, problem: Problem) -> Any:
    return values.argmax(axis=1) if problem.outputs > 1 else 1 * (values[:, 0] > problem.threshold)


def _scored(network: Network, problem: Problem, code: EditedCode, rows: Rows) -> Json:
    last = code.first_units(network, rows.X, 0)[-1]
    loss = code.call(lambda: float(code.backward.output_loss(last, problem.activation, rows.Y)[0]))
    if classes := problem.examples.classes:
        pairs = _classes(rows.Y, problem) * len(classes) + _classes(last.A, problem)
        confusion = np.bincount(pairs, minlength=len(classes) ** 2).reshape(len(classes), -1)
        return {"loss": loss, "accuracy": confusion.trace() / len(pairs), "confusion": confusion}
    times, plus = problem.scale[2:] if problem.scale else (1, 0)
    actual, predicted = (values[:, 0] * times + plus for values in (rows.Y, last.A))
    return {
        "loss": loss,
        "error": np.sqrt(np.mean(((last.A - rows.Y) * times) ** 2)),
        "pairs": np.column_stack([actual, predicted])[sampled(len(actual), MAX_PAIRS)],
    }


def scores(network: Network, problem: Problem, code: EditedCode, thorough: bool) -> Json:
    """`network` is standardised. Large data is sampled, unless there is time to be thorough."""
    most = sample_size(network)
    if thorough:
        most = max(int(THOROUGH / export.parameter_count(network)), most)
    found = {}
    for name, rows in {"train": problem.train, "test": problem.test}.items():
        if len(rows.X):
            sample = rows.sample(most)
            counts = {"rows": len(sample.X), "of": len(rows.X)}
            found[name] = _scored(network, problem, code, sample) | counts
    if sizes_of(network)[0] <= 2 or problem.features:  # the picture shows the points themselves
        for each in found.values():
            each.pop("pairs", None)
    return found
