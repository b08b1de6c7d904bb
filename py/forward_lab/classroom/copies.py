"""Pairs of students whose work has more in common than chance gives. It is evidence, no verdict."""

import builtins
import html
import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, pairwise
from typing import Any

Json = dict[str, Any]
Pair = tuple[int, int]

RUN = 6  # tokens, or words
MAX_RING = 4  # a run that more students have is usual, in a class of up to 100
ALIKE = 0.75  # of two answers' runs
BY_CHANCE = 20  # unusual runs that two honest answers may share
TELLING, FOR_A_SMALL_CLASS = 40, 600  # beyond those. The second is divided by the class's size
MAX_PAIRS, MAX_TEXT = 200, 20_000
COARSE = 100  # milliseconds. A browser that guards privacy rounds its clock to these
TOKEN = re.compile(
    r"""(?s)(#[^\n]*|\"\"\".*?(?:\"\"\"|$)|'''.*?(?:'''|$))|("[^"\n]*"|'[^'\n]*')|([^\W\d]\w*)|([\d.]*\d|\S)"""
)
KEPT = {*keyword.kwlist, *dir(builtins), "np"}


def _tokens(code: str) -> Iterator[str]:
    """Without comments, layout, or the names that a student chooses."""
    found = [each for each in TOKEN.findall(code) if not each[0]]
    for before, (_, text, name, sign) in pairwise([("",) * 4, *found]):
        yield "'" if text else sign or (name if name in KEPT or before[3] == "." else "_")


@lru_cache(maxsize=1024)
def _runs(text: str, is_prose: bool) -> frozenset[int]:
    tokens = re.findall(r"\w+", text.casefold()) if is_prose else list(_tokens(text))
    return frozenset(map(hash, zip(*(tokens[n:] for n in range(RUN)), strict=False)))


def _unusually_alike(exercise: Json) -> Iterator[tuple[Pair, int]]:
    """With the number of runs that they share with each other, and with next to nobody else."""
    is_prose = exercise["isProse"]
    shown = (html.unescape(re.sub(r"</?\w[^<>]*>", "", each)) for each in exercise["pages"])
    given = frozenset().union(*(_runs(each, is_prose) for each in (*exercise["given"], *shown)))
    answers = [_runs(text[:MAX_TEXT], is_prose) for text in exercise["answers"]]
    holders: defaultdict[int, list[int]] = defaultdict(list)
    for student, runs in enumerate(answers):
        for run in runs - given:
            holders[run].append(student)
    most = MAX_RING + min(len(answers) // 100, MAX_RING)
    rings = Counter(tuple(each) for each in holders.values() if 1 < len(each) <= most)
    shared = Counter[Pair]()
    for ring, count in rings.items():
        shared.update(dict.fromkeys(combinations(ring, 2), count))
    for (one, other), count in shared.items():
        if len(answers[one] & answers[other]) >= ALIKE * len(answers[one] | answers[other]):
            yield (one, other), count


def _same_moments(exercise: Json) -> Iterator[tuple[Pair, int]]:
    """The times at which both saved the same text, or met the same mistake."""
    holders: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
    for student, moments in enumerate(exercise["moments"]):
        for moment in {(time, what) for time, what in moments if time}:
            holders[moment].append(student)
    for (time, _), ring in holders.items():
        pairs = combinations(ring, 2) if len(ring) <= MAX_RING else ((ring[0], n) for n in ring[1:])
        yield from ((pair, time) for pair in pairs)


def copies(request: Json) -> Json:
    """Each exercise has what every student was `given`, and their `answers` and `moments`."""
    times: defaultdict[Pair, dict[int, str]] = defaultdict(dict)
    runs: defaultdict[Pair, dict[str, int]] = defaultdict(dict)
    for exercise in request["exercises"]:
        for pair, time in _same_moments(exercise):
            times[pair][time] = exercise["id"]
        for pair, count in _unusually_alike(exercise):
            if count > BY_CHANCE:
                runs[pair][exercise["id"]] = count - BY_CHANCE
    least = TELLING + FOR_A_SMALL_CLASS / max(request["students"], 1)
    by_history = {p for p, own in times.items() if len(own) > 2 or any(t % COARSE for t in own)}
    by_code = {pair for pair, counts in runs.items() if sum(counts.values()) >= least}
    pairs = sorted(by_history | by_code, key=lambda p: (-len(times[p]), -sum(runs[p].values()), p))
    listed = [
        {
            "students": pair,
            "times": sorted(times[pair]) if pair in by_history else [],
            "history": [*dict.fromkeys(times[pair].values())] if pair in by_history else [],
            "alike": sorted(runs[pair], key=lambda id: -runs[pair][id]) if pair in by_code else [],
        }
        for pair in pairs[:MAX_PAIRS]
    ]
    return {"pairs": listed, "count": len(pairs)}
