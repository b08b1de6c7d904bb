"""The editor's notes alone, for an exercise with no diagram: one call of each function."""

from typing import Any

from forward_lab.figures.stages import failing_case
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.tracing.annotations import annotate
from forward_lab.tutor.tracing.trace import Trace


def draw(task: Task, source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    firsts = list({case.function: case for case in reversed(task.cases)}.values())
    failing = failing_case(task, source, task.cases, state) if source else None
    firsts += [failing] if failing else []  # its notes replace the others
    notes = {n["line"]: n for case in firsts if source for n in annotate(Trace(task, source, case))}
    return {"lines": list(notes.values())}
