"""Which expression of a learner's code makes each stage, right or wrong, and what it holds."""

from functools import lru_cache
from typing import Any

import numpy as np

from forward_lab.tutor.grading.case import Array, Case, Numbers
from forward_lab.tutor.grading.compare import close
from forward_lab.tutor.grading.network import Network, as_grid
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.tracing.recorder import Event
from forward_lab.tutor.tracing.trace import Place, Trace, arranged, same_values
from forward_lab.tutor.values import numeric

MAX_DRAWS = 60


def _is_mixed(network: Network) -> bool:
    """Whether ReLU changes the first sum and leaves a unit on for every example."""
    sums = [stage.value for stage in network.stages if stage.kind in ("product", "sum")]
    negative = all(Z[0, 0] < -0.1 for Z in sums)
    return negative and (sums[0].shape[1] == 1 or all((Z.max(axis=1) > 0.1).all() for Z in sums))


def _probe(task: Task, case: Case) -> Case:
    """Each layer is drawn again until its signs are mixed, so depth costs no more than width."""
    network = task.network(case)
    assert network
    numbers = Numbers(0)
    before = X = numbers.floats(*network.X.shape)
    layers = []
    for layer in network.layers:
        for _ in range(0 if layer.W is None else MAX_DRAWS):
            inputs, units = np.shape(layer.W)  # type: ignore[arg-type]
            b = None if layer.b is None else numbers.floats(units, scale=1)
            layer = layer._replace(W=numbers.floats(inputs, units, scale=2 / inputs**0.5), b=b)
            if _is_mixed(Network(before, [layer])):
                break
        before = Network(before, [layer]).stages[-1].value
        layers.append(layer)
    return task.with_values(case, X, layers)


@lru_cache(maxsize=16)
def stage_places(task: Task, source: str, case: Case) -> dict[int, Place]:
    """Worked out once on numbers without coincidences, so it holds wherever the sliders go."""
    probe = _probe(task, case)
    network = task.network(probe)
    assert network
    trace = Trace(task, source, probe)
    returned = _returned(task, trace, network).items()
    return places_in(trace, network, {index: trace.maker_of(part) for index, part in returned})


def _returned(task: Task, trace: Trace, network: Network) -> dict[int, Any]:
    """The parts of the code's result, by the stage that each should be."""
    stages = task.returned_stages(network)
    parts = trace.result if len(stages) > 1 else [trace.result]
    fits = isinstance(parts, tuple | list) and len(parts) == len(stages)
    return dict(zip(stages, parts, strict=True)) if fits else {}


def _handed_to(trace: Trace, network: Network, number: int) -> Event | None:
    """What the code multiplies by the weights of layer `number`, or tries to."""
    W = network.layers[number - 1].W
    uses = [event.operands for event in trace.events if not event.site.printed]
    if error := trace.attempt.error:
        uses.append(tuple(trace.operands_of(trace.failing_site(error))))
    parameters = [each for layer in network.layers for each in layer[:2]]
    for operands in uses:
        arrays = [event for event in operands if event.value is not None and event.value.ndim]
        if len(arrays) == 2 and any(same_values(event.value, W) for event in arrays):
            for event in arrays:
                if not any(same_values(event.value, each) for each in parameters):
                    return event
    return None


def _laid_out(
    trace: Trace, network: Network, event: Event | None, index: int
) -> tuple[Place, Array] | None:
    """`event` as that stage, in the exercise's convention unless only the other one fits."""
    if event and event.value is not None and not event.site.printed:
        shape = network.stages[index].value.shape
        for transposed in (network.convention == "columns", network.convention == "rows"):
            if (value := arranged(event.value, shape, transposed, stacked=False)) is not None:
                made = next(
                    e for e in trace.events if e.value is event.value and not e.site.printed
                )
                return trace.place_of(made, transposed), value
    return None


def _sum_behind(trace: Trace, network: Network, index: int, value: Array) -> Place | None:
    """The sum that the activation at `index` turns into `value`."""
    for event in trace.events:
        found = _laid_out(trace, network, event, index - 1)
        differs = found and not close(found[1], value).all()  # ReLU leaves its own result as it is
        if (
            found
            and differs
            and close(network.advance(network.stages[index], found[1]), value).all()
        ):
            return found[0]
    return None


def places_in(trace: Trace, network: Network, results: dict[int, Event | None]) -> dict[int, Place]:
    """A stage is what the code passes on as it, or else what follows from the stage before."""
    passed_on = {
        index - 1: _handed_to(trace, network, stage.number)
        for index, stage in enumerate(network.stages)
        if stage.kind == "product" and index > 1
    } | results
    places: dict[int, Place] = {}
    value = network.X
    for index, stage in enumerate(network.stages[1:], start=1):
        value = network.advance(stage, value)
        match = trace.find(value)
        own = _laid_out(trace, network, passed_on.get(index), index)
        if own and not (match and same_values(own[1], value)):
            places[index], value = own
            activated = stage.kind == "activation" and index - 1 not in places
            if activated and (behind := _sum_behind(trace, network, index, value)):
                places[index - 1] = behind
        elif match:
            places[index] = match.place
    return places


def their_stages(
    task: Task, trace: Trace, network: Network, places: dict[int, Place]
) -> dict[int, Array]:
    """The code's own value for each stage it forms, in rows. Its result has the last word."""
    values = {
        index: value
        for index, place in places.items()
        if (value := trace.value_at(place, network.stages[index].value.shape)) is not None
    }
    for index, returned in _returned(task, trace, network).items():
        part = numeric(returned)
        shape = network.stages[index].value.shape
        if part is None:
            values.pop(index, None)
        elif network.orient(part).shape == shape:
            values[index] = network.orient(part)
        elif index not in values and part.size == max(shape) == np.prod(shape):
            values[index] = as_grid(part).reshape(shape)
    return values
