"""Counts how often each kind of change mends a labelled answer, which sets the order of trial."""

from collections import Counter
from pathlib import Path
from unittest.mock import patch

from forward_lab.tutor.diagnosis import commonness, diagnose
from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.proof import Proof
from forward_lab.tutor.diagnosis.search import Search
from tools.score.answers import Json, tried

PATIENT_WORK = 3000
MIN_PROPOSED = 40  # fewer, with no hit, tell nothing

Counts = tuple[Counter[str], Counter[str]]  # hits, and proposals


def counted(answer: Json) -> Counts:
    hits, proposed = Counter[str](), Counter[str]()

    class Counting(Search):
        def __init__(self, evidence: Evidence, work: float = 0) -> None:
            super().__init__(evidence, PATIENT_WORK)

        def run(self) -> Proof | None:
            proof = super().run()
            if proof and self.line(proof.edit) in answer["lines"]:
                hits.update(["all", *self.features(proof.edit)])
                proposed.update(f for edit in self.edits for f in ("all", *self.features(edit)))
            return proof

    with patch.object(diagnose, "Search", Counting):
        tried(answer)
    return hits, proposed


def write(counts: list[Counts]) -> None:
    hits, proposed = (sum(side, Counter[str]()) for side in zip(*counts, strict=True))
    rows = (
        f'    "{name}": ({hits[name]}, {times}),\n'
        for name, times in sorted(proposed.items())
        if hits[name] or times >= MIN_PROPOSED
    )
    head = f'"""{commonness.__doc__}"""\n\nCOUNTS: dict[str, tuple[int, int]] = {{\n'
    Path(commonness.__file__).write_text(head + "".join(rows) + "}\n", "utf-8")
