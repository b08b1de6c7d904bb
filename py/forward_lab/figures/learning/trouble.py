"""Why a run diverges or stalls, from its own losses and from the steps that its code takes."""

from itertools import pairwise

import numpy as np

import forward
from forward_lab.figures.learning.training import Parameters, Run, Training, flattened
from forward_lab.figures.pass_view import significant
from forward_lab.tutor.grading.case import Array

DIVERGED = 20  # times the first loss
PATIENCE = 0.3  # of a run passes before it is called slow
GOAL = 0.25  # of the loss of pure guessing, by the end of a run
RECENT = 12  # measurements
SAME = 1e-4  # two moves differ by less than this share of their size


def _about(number: float) -> str:
    return f"{significant(number, 3):,g}".replace("nan", "NaN")


def _size(array: Array) -> float:
    return float(np.sqrt((array * array).sum()))


def _move(training: Training, source: str | None, steps: int) -> Parameters:
    start = training.start()
    moved, _ = training.call(training.first_steps(start, steps), source)
    return {name: moved[name] - start[name] for name in start}


def _alike(theirs: Array, right: Array) -> bool:
    return _size(theirs - right) <= SAME * _size(right)


def _wrong_step(training: Training) -> str | None:
    """How the code's first steps differ from gradient descent's."""
    theirs, right = (_move(training, source, 1) for source in (training.source, None))
    wrong = [name for name in right if not _alike(theirs[name], right[name])]
    if not wrong:
        later = (flattened(_move(training, source, 3)) for source in (training.source, None))
        if _alike(*later):
            return None
        return (
            "Your first step is right, but the next ones are not. Each must be taken, "
            "with new gradients, from the weights that the one before left."
        )
    listed = " and ".join(filter(None, [", ".join(wrong[:-1]), wrong[-1]]))
    names = "the weights" if len(wrong) == len(right) else listed
    moved, wanted = (flattened({name: move[name] for name in wrong}) for move in (theirs, right))
    if not np.isfinite(moved).all():
        return f"Your first step already puts NaN or infinity into {names}."
    if not moved.any():
        return f"Your code returns {names} unchanged: the update never reaches what is returned."
    times = float(np.divide(moved @ wanted, wanted @ wanted))
    if not _alike(moved, times * wanted):
        return (
            f"Your first step does not move {names} against the gradient. Check what "
            "goes into that gradient, and that each input still has its own label."
        )
    if times < 0:
        return f"Your code moves {names} with the gradient, which is uphill. Descent subtracts it."
    ratio = max(times, 1 / times)
    hint = f", and a step has {training.batch} examples" * (abs(ratio - training.batch) < 0.01)
    how = "too far" if times > 1 else "too little"
    return f"Your first step moves {names} {ratio:.4g} times {how} for this learning rate{hint}."


def _wrong_rate(training: Training, run: Run, overshoots: bool) -> str:
    W1, b1 = run.parameters["W1"], run.parameters["b1"]
    off = int((forward.dense(training.X, (W1, b1, "relu")).A == 0).all(axis=0).sum())
    share = _size(flattened(_move(training, None, 1))) / _size(flattened(training.start()))
    step = (
        f"At a learning rate of {training.rate:.3g}, the first step moves the weights by "
        f"{_about(100 * share)}% of their size"
    )
    if 2 * off >= len(b1):
        return (
            f"{off} of the {len(b1)} hidden units are now off for every example, so no gradient "
            f"reaches them. {step}. Lower the rate and start again."
        )
    if overshoots:
        return f"{step}. Steps that long jump over the valley: lower the rate."
    return f"{step}. The direction is right, but the steps are too short: raise the rate."


def trouble(training: Training, run: Run) -> tuple[bool, str | None]:
    """Whether the run has diverged, and what to tell the learner if it is going badly."""
    losses = run.curves["loss"]
    first, now, recent = losses[0], losses[-1], losses[-RECENT:]
    diverged = not now < DIVERGED * first
    # A batch's noise makes a healthy loss rise a little too.
    jumps = sum(after > before + 0.05 * first for before, after in pairwise(recent))
    if diverged:
        symptom = f"Training diverged: the loss went from {_about(first)} to {_about(now)}."
    elif (done := run.position / training.length) < PATIENCE:
        return False, None
    elif now > GOAL * np.log(training.sizes[-1]) / done:
        verb = "has risen" if now > first else "has only gone"
        change = (
            f"{verb} from {_about(first)} to {_about(now)}" if now != first else "has not moved"
        )
        symptom = f"The loss {change}."
    elif jumps >= RECENT / 4:
        symptom = f"The loss bounces between {_about(min(recent))} and {_about(max(recent))}."
    else:
        return False, None
    overshoots = diverged or any(after > before * 1.02 for before, after in pairwise(losses))
    cause = training.source and _wrong_step(training)
    return diverged, f"{symptom} {cause or _wrong_rate(training, run, overshoots)}"
