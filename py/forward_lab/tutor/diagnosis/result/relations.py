"""How a wrong value stands to the right one: a factor, a sign, an offset, another layout."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from forward_lab.tutor.grading.case import Array, Case
from forward_lab.tutor.grading.redrawing import arrays_in
from forward_lab.tutor.values import numeric
from forward_lab.tutor.words import say, say_count

ROUND = (0, 1, -1, math.inf, -math.inf)
Sample = tuple[Case, Array, Array]  # the call, their value and the right one


class Relation(NamedTuple):
    id: str
    sentence: str


Found = tuple[str, str, dict[str, object]] | None  # the id, a sentence about `{it}`, its blanks

# The id, the sentence, and what it makes of the right value.
FORMS: list[tuple[str, str, Callable[[Array], Array]]] = [
    ("sign-flipped", "{it} is the negative of what it should be.", np.negative),
    ("result-transposed", "{it} is transposed.", np.transpose),
    ("order-reversed", "{it} has the right numbers in the reverse order.", np.flip),
    ("missing-root", "{it} is the square of what it should be.", np.square),
    ("extra-root", "{it} is the square root of what it should be.", np.sqrt),
    ("fraction-inverted", "{it} is one over what it should be.", lambda v: 1 / v),
    ("complement", "{it} is one minus what it should be.", lambda v: 1 - v),
    ("sign-lost", "{it} is right apart from its signs.", np.abs),
]


def _same(a: Array, b: Array) -> bool:
    return a.shape == b.shape and bool(
        (abs(a - b) - 1e-5 * abs(b) <= 1e-9).all() and np.isfinite(b).all()
    )


def _quantities(case: Case, n: float) -> dict[tuple[str, str], float]:
    """The sizes and numbers in a call that equal `n` or one over it, by argument and kind."""
    found: dict[tuple[str, str], float] = {}
    for name, given in case.args.items():
        if (array := numeric(given)) is not None:
            sizes = {"entries": array.size} if array.ndim else {"number": float(array)}
            if array.ndim == 2:
                sizes = {"rows": len(array), "columns": array.shape[1]} | sizes
            found |= {(name, kind): size for kind, size in sizes.items()}
    return {k: v for k, v in found.items() if np.isclose([n, 1 / n], v, 1e-5, 0).any()}


def _size(name: str, kind: str, size: float) -> str:
    """What else in the call equals a factor. It ends a sentence."""
    if kind == "rows":
        return say_count(size, "`{name}` has {count} row", "`{name}` has {count} rows", name=name)
    if kind == "columns":
        return say_count(
            size, "`{name}` has {count} column", "`{name}` has {count} columns", name=name
        )
    if kind == "entries":
        return say_count(
            size, "`{name}` has {count} entry", "`{name}` has {count} entries", name=name
        )
    return say("`{name}` is {number:g}", name=name, number=size)


def _factor(samples: Sequence[Sample]) -> Found:
    factors = []
    for _, theirs, right in samples:
        at = abs(right).argmax()
        factor = float(theirs.flat[at] / right.flat[at])
        if not math.isfinite(factor) or factor <= 0 or not _same(theirs, right * factor):
            return None
        factors.append(factor)
    equal = [_quantities(case, f) for (case, _, _), f in zip(samples, factors, strict=True)]
    key = next((key for key in equal[0] if all(key in each for each in equal)), None)
    # Any two single numbers have a ratio.
    alike = len(factors) > 1 and math.isclose(min(factors), max(factors), rel_tol=1e-5)
    telling = key or alike or (len(samples) == 1 and np.ptp(samples[0][2]))
    wanted = np.concatenate([right.ravel() for _, _, right in samples])
    is_chance = {*wanted.tolist()} <= {0, 1, 2}  # such as positions in short lists
    if math.isclose(factors[0], 1, rel_tol=1e-3) or is_chance or not telling:
        return None
    blanks: dict[str, object] = {"n": max(factors[0], 1 / factors[0])}
    small, large = "{it} is {n:.4g} times too small.", "{it} is {n:.4g} times too large."
    if key:
        blanks["fact"] = _size(*key, equal[0][key])
        small = "{it} is {n:.4g} times too small, and {fact}."
        large = "{it} is {n:.4g} times too large, and {fact}."
    return "wrong-factor", large if factors[0] > 1 else small, blanks


def _offset(samples: Sequence[Sample]) -> Found:
    gaps = np.concatenate([np.ravel(theirs - right) for _, theirs, right in samples])
    if gaps.size < 2 or abs(gaps[0]) < 1e-7 or not _same(gaps, gaps * 0 + gaps[0]):
        return None
    if gaps[0] > 0:
        return "offset", "{it} is too large by {n:.4g} throughout.", {"n": gaps[0]}
    return "offset", "{it} is too small by {n:.4g} throughout.", {"n": -gaps[0]}


def _in_part(samples: Sequence[Sample]) -> Found:
    """Some entries are right, and the others have one thing in common."""
    wrong = [~np.isclose(theirs, right, 1e-6, 1e-9) for _, theirs, right in samples]
    if any(each.size < 3 or each.all() or not each.any() for each in wrong):
        return None
    pairs = [(a[at], b[at]) for (_, a, b), at in zip(samples, wrong, strict=True)]
    own, wanted = (np.concatenate(side) + 0.0 for side in zip(*pairs, strict=True))
    for values, sentence in (
        (wanted, "{it} is wrong only in entries that should be {n:g}."),
        (own, "{it} is wrong only in entries where it has {n:g}."),
    ):
        if len(values) > 1 and (values == values[0]).all() and values[0] in ROUND:
            return "wrong-fill", sentence, {"n": values[0]}
    for end, sentence in (
        (0, "{it} is wrong only at its start."),
        (-1, "{it} is wrong only at its end."),
    ):
        if all(len(each) > 2 and not np.delete(each, end, axis=0).any() for each in wrong):
            return "wrong-end", sentence, {}
    return None


def _course(theirs: Array, right: Array) -> Found:
    """A series that should fall, such as the losses of a training run."""
    if right.ndim != 1 or len(right) < 3 or (np.diff(right) >= 0).any():
        return None
    blanks: dict[str, object] = {"n": theirs[-1], "start": right[0], "end": right[-1]}
    if not np.ptp(theirs):
        sentence = "{it} stays at {n:.4g}, and it should fall from {start:.4g} to {end:.4g}."
        return "stalled", sentence, blanks
    if theirs[0] == right[0] and (np.diff(theirs) > 0).all():
        sentence = "{it} rises to {n:.4g}, and it should fall from {start:.4g} to {end:.4g}."
        return "diverging", sentence, blanks
    return None


def _found(samples: Sequence[Sample]) -> Found:
    if _same(*samples[0][1:]):  # so nearly right that any form which changes nothing would fit
        return None
    if all(any(_same(own, given) for given in arrays_in(case.args)) for case, own, _ in samples):
        return "unchanged", "{it} is the same as a value that was passed in.", {}
    own = np.concatenate([each[1].ravel() for each in samples])
    if len(samples) > 2 and not np.ptp(own) and (samples[0][2] != own[0]).any():
        return "constant-result", "{it} is {n:g} for several different inputs.", {"n": own[0] + 0.0}
    varied = len({float(n) for _, _, each in samples for n in each.flat[:8]}) > 2
    for id, sentence, form in FORMS if varied else FORMS[:1]:
        if all(_same(theirs, form(right)) for _, theirs, right in samples):
            return id, sentence, {}
    if any(theirs.shape != right.shape for _, theirs, right in samples):
        return None
    return _factor(samples) or _offset(samples) or _in_part(samples) or _course(*samples[0][1:])


def relation(samples: Sequence[Sample], name: str | None) -> Relation | None:
    """One that holds in every sample, with the first one's numbers. No `name` means the result."""
    if not (found := _found(samples)):
        return None
    id, sentence, blanks = found
    return Relation(id, say(sentence, it=f"`{name}`" if name else say("The result"), **blanks))
