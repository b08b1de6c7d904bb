"""The entries that differ, at the first wrong stage and in the result."""

from typing import Any

import numpy as np

from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.tracing.follow import stage_places, their_stages
from forward_lab.tutor.tracing.stages import Stage, parts_of, stages_of
from forward_lab.tutor.tracing.trace import Trace
from forward_lab.tutor.words import say

MAX_ENTRIES = 6
MAX_TOGETHER = 8


def _network_stages(task: Task, trace: Trace) -> list[Stage]:
    """A declared network has words for its stages, and they are what its diagram shows."""
    network = task.network(trace.case)
    if not network:
        return []
    theirs = their_stages(task, trace, network, stage_places(task, trace.source, trace.case))
    turn = np.transpose if network.convention == "columns" else np.asarray
    return [
        Stage(
            network.describe(stage),
            turn(stage.value),
            turn(theirs[index]),
            is_result=stage is network.stages[-1],
        )
        for index, stage in enumerate(network.stages)
        if index in theirs and stage.kind in ("sum", "activation")
    ]


def _own_stages(task: Task, trace: Trace, line: int | None) -> list[Stage]:
    """In the order of the work, under the lesson's names or the learner's, never the solution's."""
    parts = parts_of(task, trace.case, trace.result)
    items = trace.result if isinstance(trace.result, tuple) else [trace.result]
    keys = [str(key) for item in items if isinstance(item, dict) for key in item]
    keys += [name for name in parts if not name.isidentifier()]
    known = [*task.returned_names(trace.case), *keys]
    stages = []
    for stage in stages_of(task, trace.case, trace):
        target = stage.site.target if stage.site else ""
        if stage.is_result:
            name = stage.name if stage.name in known else target or say("the result")
            stages.append(stage._replace(name=name))
        elif stage.site and (stage.site.line, target) == (line, stage.name):
            stages.append(stage)
    return stages


def _label(place: list[int], shape: tuple[int, ...], convention: str | None) -> str:
    """With one example in a network, an entry is a unit of the diagram."""
    units = 0 if convention == "columns" else -1
    if convention and shape and shape[units] == np.prod(shape):
        return say("unit {number}", number=place[units] + 1)
    return str(place)


def _group(stage: Stage, right: Any, room: int, convention: str | None) -> dict[str, Any]:
    assert stage.yours is not None
    differing = np.flatnonzero(~right)
    chosen = np.arange(right.size) if right.size <= room else differing[:room]
    places = ([*map(int, np.unravel_index(entry, right.shape))] for entry in chosen)
    return {
        "title": stage.name,
        "places": [_label(place, right.shape, convention) for place in places],
        "expected": stage.expected.ravel()[chosen],
        "yours": stage.yours.ravel()[chosen],
        "right": right.ravel()[chosen],
        "differing": len(differing),
        "size": right.size,
    }


def differences(task: Task, trace: Trace, line: int | None) -> dict[str, Any] | None:
    """A stage that is only guessed at is shown if the `line` that is blamed has its name."""
    if trace.attempt.problem != "value" or trace.case.check:
        return None
    stages = _network_stages(task, trace) or _own_stages(task, trace, line)
    compared = [(stage, stage.right(trace.case)) for stage in stages]
    wrong = [
        (stage, right)
        for stage, right in compared
        if right is not None and np.shape(stage.yours) == stage.expected.shape and not right.all()  # type: ignore[arg-type]
    ]
    results = [each for each in wrong[1:] if each[0].is_result and not wrong[0][0].is_result]
    chosen = wrong[:1] + results[:1]
    room = MAX_ENTRIES if len(chosen) == 1 else MAX_TOGETHER // 2
    if not chosen:
        return None
    first = np.argwhere(~np.atleast_2d(chosen[0][1]))[0]
    in_network = bool(task.network(trace.case))
    return {
        "example": int(first[-1 if task.convention == "columns" else 0]) * in_network,
        "groups": [
            _group(stage, right, room, task.convention if in_network else None)
            for stage, right in chosen
        ],
    }
