"""What the editor shows beside each line: the shape of its value, and small values too."""

from typing import Any

import numpy as np

from forward_lab.tutor.tracing.recorder import Event
from forward_lab.tutor.tracing.trace import Trace
from forward_lab.tutor.words import say

MAX_SHOWN = 6


def _numbers(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(_numbers, value)) + "]"
    return f"{value + 0.0:.4g}"


def _label(event: Event) -> str | None:
    raw, value = event.raw, event.value
    if isinstance(raw, tuple) and raw and all(isinstance(item, np.ndarray) for item in raw):
        return ", ".join(str(item.shape) for item in raw[:MAX_SHOWN])
    if value is None:
        return str(raw.shape) if isinstance(raw, np.ndarray) else None
    if value.ndim == 0:
        return _numbers(float(value))
    if isinstance(raw, tuple):
        return f"({_numbers(value.tolist())[1:-1]})" if value.size <= MAX_SHOWN else None
    shape = f"list {value.shape}" if isinstance(raw, list) else str(value.shape)
    if value.size > MAX_SHOWN:
        return shape
    return f"{shape} = {_numbers(np.atleast_1d(value.squeeze()).tolist())}"


def annotate(trace: Trace) -> list[dict[str, Any]]:
    """A line that ran twice (a helper, for two layers) shows both; a loop shows its last turn."""
    by_line: dict[int, list[Event]] = {}
    for event in trace.events:
        if event.site.whole_line:
            by_line.setdefault(event.site.span[2], []).append(event)
    annotations = []
    for line, events in sorted(by_line.items()):
        labels = [
            label for e in (events if len(events) == 2 else events[-1:]) if (label := _label(e))
        ]
        if labels:
            text = labels[0]
            if len(labels) == 2:
                text = say("{first}, then {second}", first=text, second=labels[1])
            suffix = "  " + say("(last of several)") if len(events) > 2 else ""
            annotations.append({"line": line, "text": text + suffix})
    return annotations
