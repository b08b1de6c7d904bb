"""Right operations on the wrong data: another array, a part of the batch, a part of a sum."""

from collections.abc import Iterator

import numpy as np

from forward_lab.tutor.diagnosis.layers.guess import Guess, Spot


def wrong_arrays(at: Spot) -> Iterator[Guess]:
    for index in reversed(range(max(at.index - 7, 0), at.index - 1)):
        yield Guess(
            "wrong-variable",
            "Line {line} passes on {earlier} instead of {before}",
            "Each step works on the result of the step just before it. With an earlier array, "
            "what you computed in between has no effect on the answer.",
            lambda s, index=index: s.network.advance(s.stage, s.network.stages[index].value),
            blanks={"earlier": at.network.describe(at.network.stages[index])},
        )


def loop_slips(at: Spot) -> Iterator[Guess]:
    for row in (0, -1):
        yield Guess(
            "one-example-only",
            "Line {line} keeps only one of the examples",
            "The batch can hold many examples, and each needs its own row in the result."
            if at.in_rows
            else "The batch can hold many examples, and each needs its own column in the result.",
            lambda s, row=row: s.right[row],
        )
    for axis in (0, 1, None) if at.stage.kind != "input" else ():
        yield Guess(
            "total-not-reset",
            "Line {line} carries a total over from one entry to the next",
            "A running total has to start again for each unit of each example.",
            lambda s, axis=axis: s.right.cumsum(axis).reshape(s.right.shape),
        )
    for part in (np.s_[-1:], np.s_[1:], np.s_[:-1]) if at.stage.kind == "product" else ():
        yield Guess(
            "incomplete-sum",
            "Line {line} adds up only some of the weighted inputs",
            "Every input, times its weight, goes into a unit's sum.",
            lambda s, part=part: s.before[:, part] @ s.W[part],
        )
