"""Names the mistake on a line that is already proved, if it is a known wrong step of a layer."""

from collections.abc import Iterator

import numpy as np

from forward_lab.tutor.diagnosis import layers
from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.diagnosis.layers.guess import Guess, Spot
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import Network, as_grid
from forward_lab.tutor.tracing.alignment import is_telling
from forward_lab.tutor.tracing.chains import chains_in
from forward_lab.tutor.tracing.trace import Trace, same_values
from forward_lab.tutor.values import numeric

LOOK_AHEAD = 3  # stages that a right answer may leave unformed


def _predicted(guess: Guess, spot: Spot) -> Iterator[Array]:
    """The stage's value under this mistake, and the later stages', while the shapes fit."""
    try:
        value = as_grid(np.asarray(guess.make(spot), dtype=float))
        yield value
        for stage in spot.network.stages[spot.index + guess.skips + 1 :]:
            value = spot.network.advance(stage, value)
            yield value
    except (ValueError, IndexError, AssertionError):
        return


def _accounts_for(guess: Guess, spot: Spot, trace: Trace, line: int) -> bool:
    """Whether the code makes on that line what the guess predicts, and ends as it predicts."""
    stages = spot.network.stages[spot.index + guess.skips :]
    values = list(_predicted(guess, spot))
    result = trace.result[-1] if isinstance(trace.result, tuple) and trace.result else trace.result
    if len(values) != len(stages) or not same_values(numeric(result), values[-1]):
        return False
    if same_values(values[0], stages[0].value) or not np.isfinite(values[0]).all():
        return False
    for later, value in enumerate(values):
        if not is_telling(value):
            return False  # too many things give that
        if any(same_values(value, stage.value) for stage in spot.network.stages):
            continue  # a step that is left out shows only in what follows
        events = [match.event for match in trace.matches(value)]
        lines = {n for e in events for n in (e.site.line, *(called for called, _ in e.path))}
        return line in lines or bool(later and events)
    return True


def _in_network(evidence: Evidence, network: Network, line: int) -> Finding | None:
    trace, stages = evidence.suspect, network.stages
    reached = max((i for i, stage in enumerate(stages) if trace.find(stage.value)), default=0)
    ahead = range(reached + 1, min(reached + 1 + LOOK_AHEAD, len(stages)))
    trials = [(index, False) for index in ahead[:1]] + [(reached, True)]
    trials += [(index, extra) for index in ahead for extra in (False, True)][1:]
    # A wrong result that is one number would pass for a cap or a slope of just that size.
    parts = trace.result if isinstance(trace.result, tuple) else (trace.result,)
    results = {each.item() for each in map(numeric, parts) if each is not None and each.size == 1}
    constants = [number for number in trace.constants if number not in results]
    for index, extra in trials:
        spot = Spot(network, index, constants)
        for guess in layers.guesses(spot, extra, lambda value: bool(trace.find(value))):
            if _accounts_for(guess, spot, trace, line):
                return Finding(guess.id, guess.what, guess.why, line, spot.blanks | guess.blanks)
    return None


def known_step(evidence: Evidence, line: int) -> Finding | None:
    trace = evidence.suspect
    solution = None if trace.case.check else evidence.solution(trace.case)
    chains = [c for c in chains_in(solution) if trace.find(c.X)] if solution else []
    return next(filter(None, (_in_network(evidence, each, line) for each in chains)), None)
