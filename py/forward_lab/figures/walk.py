"""The network diagram, which the page opens step by step."""

from typing import Any

from forward_lab.figures import network
from forward_lab.tutor.grading.task import Task


def draw(task: Task, source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    return network.draw(task, source, state)
