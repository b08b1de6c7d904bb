"""One network applied to each word of a sentence. `cases.py` supplies VOCABULARY and SENTENCE."""

from typing import Any

import numpy as np

from forward_lab.figures import theirs
from forward_lab.figures.network import shown_case
from forward_lab.figures.pass_view import reference_steps
from forward_lab.figures.state import one_of
from forward_lab.tutor.grading.compare import close
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.values import NoPictureError, shaped


def draw(task: Task, source: str | None, state: dict[str, Any]) -> dict[str, Any]:
    vocabulary = task.hooks.VOCABULARY
    words = [
        one_of(state, str(i), [word, *vocabulary]) for i, word in enumerate(task.hooks.SENTENCE)
    ]
    base, network = shown_case(task, {})
    network.X = np.array([vocabulary[word] for word in words], dtype=float)
    steps = reference_steps(network)
    view = {
        "vocabulary": list(vocabulary),
        "words": words,
        "inputs": network.X,
        "hidden": steps[0].A,
        "outputs": steps[-1].A,
    }
    if source:
        case = task.with_values(base, network.X)
        try:
            result = shaped(theirs.call(task, source, case), task.solve(case).shape)
            result = result.reshape(steps[-1].A.shape)
            view |= {"yours": result, "right": close(result, steps[-1].A)}
        except NoPictureError as problem:
            view["problem"] = str(problem)
    return view
