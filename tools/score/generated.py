"""Right answers with a slip or two put in, which the tutor is then not allowed to know."""

import difflib
import random
from functools import lru_cache
from pathlib import Path
from unittest.mock import patch

import numpy as np

from forward_lab.authoring.survivors import variants_of
from forward_lab.tutor.diagnosis import search
from forward_lab.tutor.diagnosis.changes import edits_of
from forward_lab.tutor.diagnosis.changes.code import Code, Edit, layout_of
from forward_lab.tutor.diagnosis.changes.rewriting import rewritten
from forward_lab.tutor.running.limits import TimeLimit, time_limit
from tools.score.answers import Json, task_for, tried

TWO_SLIPS = 0.25
SECONDS = 3  # a slip can make a loop endless
# A slip is hidden along with those that undo it.
OPPOSITES = """
mean-for-sum sum-for-mean function; too-deep after-loop return-in-loop; not-reset reset-in-loop;
too-early too-late; elif new-chain; break continue; range one-short last-batch off-by-one;
not-summed not-averaged missing-activation missing-root missing-size missing-logarithm extra-call
"""


def _family(slip: str) -> set[str]:
    stem = slip.removeprefix("extra-").removeprefix("missing-")
    listed = (set(each.split()) for each in OPPOSITES.split(";") if slip in each.split())
    return {slip, f"extra-{stem}", f"missing-{stem}"}.union(*listed)


def _changed_lines(old: str, new: str) -> set[int]:
    """Of the new text. Where a line has gone, those on both sides of the gap."""
    matcher = difflib.SequenceMatcher(None, old.splitlines(), new.splitlines(), autojunk=False)
    changes = (each for each in matcher.get_opcodes() if each[0] != "equal")
    return {n for *_, a, b in changes for n in (range(a + 1, b + 1) if a < b else (a, a + 1))}


@lru_cache(maxsize=8)
def _slips(folder: Path, exercise: str, code: str) -> list[Edit]:
    task = task_for({"folder": folder, "exercise": exercise})
    with np.errstate(all="ignore"):
        return [edit for _, edit in variants_of(task, code) if edit.mends]


def _spoilt(answer: Json, chance: random.Random) -> tuple[str, set[str]]:
    """Each kind of slip that fits the code is as likely as any other."""
    code, hidden = answer["code"], set[str]()
    for _ in range(1 + (chance.random() < TWO_SLIPS)):
        if not (edits := _slips(answer["folder"], answer["exercise"], code)):
            break
        slip = chance.choice(sorted({edit.slip for edit in edits}))
        edit = chance.choice([each for each in edits if each.slip == slip])
        code, hidden = rewritten(code, layout_of(code), edit.splices), hidden | _family(slip)
    return code, hidden


def generated(answer: Json, seed: int) -> Json | None:
    """None if the slips happen to do no harm."""
    try:
        with time_limit(SECONDS):
            code, hidden = _spoilt(answer, random.Random(seed))
    except (SyntaxError, TimeLimit):
        return None

    def others(given: Code) -> list[Edit]:
        return [edit for edit in edits_of(given) if edit.slip not in hidden]

    lines = sorted(_changed_lines(answer["code"], code))
    made = {"set": "generated", "code": code, "correct": False, "lines": lines}
    made["time_limit"] = SECONDS
    with patch.object(search, "edits_of", others):
        result = tried(answer | made | {"cause": " ".join(sorted(hidden)), "right": answer["code"]})
    return None if result["passed"] else result
