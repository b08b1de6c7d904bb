"""Tries the proposed changes, the commonest first, and chooses among those that are proved."""

import ast
import math
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import TypeVar

from forward_lab.tutor.diagnosis.changes import edits_of
from forward_lab.tutor.diagnosis.changes.borrowed import BORROWED, borrowed_edits
from forward_lab.tutor.diagnosis.changes.code import Code, Edit
from forward_lab.tutor.diagnosis.changes.steps import LACKING, lacking_steps
from forward_lab.tutor.diagnosis.changes.trials import Budget
from forward_lab.tutor.diagnosis.commonness import COUNTS
from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.proof import Proof, Prover
from forward_lab.tutor.running.chance import chance
from forward_lab.tutor.running.learner import error_line

T = TypeVar("T")
WORK = 1500  # units, each about one call of a short function
FOR_A_WHOLE_MEND, FOR_A_SMALLER_CHANGE, FOR_RIVALS = 350, 300, 60  # more, after the first proof
RARE = 5  # one in ten of the rarer changes that pass is not the mend that was meant
COMMON, DOUBTFUL = 4, 4.5
PARTICULAR = 3.5  # the rarity of a slip that is seldom proposed, as it then tends to fit
MAX_UPSTREAM = 20
# These also mend what a plainer change would.
LAST_RESORTS = (*BORROWED, *LACKING, "missing-size", "unshifted")
# A step that is left out has no one line.
ABSENT = ("missing-", "no-slope", "not-cumulative", "not-sorted", "not-shares", "not-converted")
# These can undo a slip on any line that the value passes through.
CANCELLING = (
    *("missing-factor", "missing-division", "missing-minus", "missing-transpose", "missing-line"),
    *(*LACKING, "missing-term", "extra-term", "constant", "off-by-one", "operator"),
    *("arguments", "sides", "order", "target", "stale"),
)
PER_WORD = 0.8  # what each word of a change adds to its rarity
CLEARLY = math.log(8)  # how much commoner a slip must be than one on another line


@cache
def _rarity(feature: str, prior: float) -> float:
    """Minus the logarithm of its share of hits. A feature with few counts stays near `prior`."""
    hits, proposed = COUNTS.get(feature, (0, 0))
    return -math.log((hits + 1) / (proposed + math.exp(prior)))


def slip_rarity(edit: Edit) -> float:
    return _rarity(f"{edit.slip}: {edit.sign}", _rarity(edit.slip, PARTICULAR))


class Search:
    def __init__(self, evidence: Evidence, work: float = WORK) -> None:
        self.evidence, trace = evidence, evidence.suspect
        self.code = Code(trace, evidence.task.solution_source)
        self.budget = Budget(work)
        self.prover = Prover(evidence, self.code, self.budget)
        self.proofs: list[Proof] = []
        # Each has a common mend, and only the learner knows which is meant.
        self.rival_lines: list[int] = []
        self._tried: set[object] = set()
        self._lines: dict[object, int] = {}
        self._rarities: dict[Edit, float] = {}
        aligned = evidence.alignment(trace)
        self.places = dict(aligned.theirs.suspicion) if aligned else {}
        self._elsewhere = "sound" if aligned else "unknown"
        if line := trace.attempt.error and error_line(trace.attempt.error):
            later = set(range(line + 1, evidence.source.count("\n") + 2)) - self.code.reached
            self.places |= dict.fromkeys(later, "unreached")
            self.places[line] = "raises"
        self.edits = [edit for edit in edits_of(self.code) if edit.mends]
        if solution := evidence.solution(trace.case):
            model = Code(solution)
            self.edits += borrowed_edits(self.code, model, self.places if aligned else None)
            self.edits += lacking_steps(self.code, model) if self.edits else ()

    def line(self, edit: Edit) -> int:
        if edit.node not in self._lines:  # a formula may take several lines
            node = self.code.around(edit.node, self.code.PLACED)
            self._lines[edit.node] = self.code.line(getattr(node, "right", node))
        return self._lines[edit.node]

    @cached_property
    def suspects(self) -> set[int]:
        """The lines that the failing call runs, and no test that passes on a path beside it."""
        passing = [each.case for each in self.evidence.searched if not each.problem]
        is_straight = len(self.code.scopes) < 2 and b"if " not in self.code.layout.bytes
        if is_straight or not passing or not self.code.trace.attempt.problem:
            return set()
        suspects = own = self.prover.trials.lines_run(self.code.trace.case)
        for case in passing:
            suspects = suspects and suspects - self.prover.trials.lines_run(case)
        return suspects if suspects != own else set()

    def features(self, edit: Edit) -> list[str]:
        """All that bears on how likely it is: its slip, in what circumstance, and on what line."""
        line, statement = self.line(edit), self.code.line(self.code.around(edit.node))
        place = self.places.get(line, self._elsewhere) + " copied" * (line in self.code.copied)
        tests = "failing" if statement in self.suspects else "any"
        return [
            edit.slip,
            f"{edit.slip}: {edit.sign}",
            f"at {place}",
            *["again"] * bool(edit.others),
            *[f"in {tests} tests"] * bool(self.suspects),
        ]

    def rarity(self, edit: Edit) -> float:
        if edit not in self._rarities:
            usual = _rarity("all", 6)
            besides = sum(_rarity(each, usual) - usual for each in self.features(edit)[2:])
            self._rarities[edit] = slip_rarity(edit) + besides
        return self._rarities[edit]

    def size(self, edit: Edit) -> int:
        """The words that it adds. Taking any number away counts as one."""
        gone, added = self.code.difference(edit)
        return max(bool(gone) + len(added), 1)

    def _awkwardness(self, proof: Proof) -> tuple[float, ...]:
        """Of the changes that mend one line, a small and common one is the likeliest meant."""
        reach = 0 if proof.whole else len(proof.gained)
        only_takes_away = not self.code.difference(proof.edit)[1]
        cost = slip_rarity(proof.edit) + PER_WORD * (self.size(proof.edit) - only_takes_away)
        return not proof.whole, proof.edit.slip in LAST_RESORTS, proof.foreign, -reach, cost

    def _prove(self, edit: Edit) -> None:
        if (key := (edit.splices, edit.slip in BORROWED)) not in self._tried:
            self._tried.add(key)
            proof = self.prover.prove(edit)
            if proof and (proof.suffices or self._is_likely(proof)):
                self.proofs.append(proof)

    def _is_likely(self, partial: Proof) -> bool:
        """A rarer change will do if it settles a result, or if the proofs so far bear it out."""
        edit, line = partial.edit, self.line(partial.edit)
        is_swap = edit.slip == "other-call" and self.code.rank(edit.node) > 0
        if edit.slip in LACKING and not (is_swap and self.places.get(line) == "first"):
            return False  # a step of the solution's makes values of the solution's anywhere
        later = (e for e in self.proofs if e.edit.slip == edit.slip and self.line(e.edit) > line)
        if any({*each.gained} < {*partial.gained} for each in later):
            return True
        beside = (each.gained for each in self.proofs if self.line(each.edit) == line)
        is_backed = partial.settles or bool(partial.gained and partial.gained in beside)
        return self.rarity(edit) < RARE + CLEARLY * is_backed

    def _upstream(self, edit: Edit) -> list[Edit]:
        """The same change on earlier lines, where the mistake may really be."""
        line, change = self.line(edit), self.code.difference(edit)
        earlier = (each for each in self.edits if each.slip == edit.slip and self.line(each) < line)
        alike = [each for each in earlier if self.code.difference(each) == change]
        return sorted(alike, key=self.line, reverse=True)[:MAX_UPSTREAM]

    @property
    def _standing(self) -> int:
        """0 with no proof, 1 with a partial one, and 2 with a whole one."""
        return max((1 + each.whole for each in self.proofs), default=0)

    def _try(self, edits: Iterable[Edit], work: float) -> None:
        """Until that much is done, or a proof is found that is better than any so far."""
        self.budget.left, before = work, self._standing
        for edit in edits:
            if not self.budget:
                return
            self._prove(edit)
            if edit in self.prover.helpful:
                for each in self._upstream(edit):
                    self._prove(each)
                if self._standing > before:
                    return

    def _gather(self) -> None:
        edits = sorted(self.edits, key=self.rarity)
        self._try(edits, self.budget.left)
        if not self.proofs:
            return
        if self._standing == 1:
            self._try(edits, min(self.budget.left, FOR_A_WHOLE_MEND))
        best = min(self.proofs, key=self._rank).edit
        others = (each for each in edits if self.line(each) != self.line(best))
        is_doubtful = self._patches(best) or self.rarity(best) > RARE
        self._try(others, FOR_A_SMALLER_CHANGE if is_doubtful else FOR_RIVALS)
        leader = min(self.proofs, key=self._rank)
        line, size = self.line(leader.edit), self.size(leader.edit)
        own = [each for each in edits if each.slip not in LAST_RESORTS and self.line(each) == line]
        if leader.whole and leader.edit.slip not in LAST_RESORTS:
            self._try((e for e in own if self.size(e) <= size), FOR_RIVALS)
        else:
            gone, added = map(set, self.code.difference(leader.edit))

            def strays(edit: Edit) -> tuple[bool, bool]:
                """From the words that the proved change takes away and adds."""
                own = self.code.difference(edit)
                return not (gone >= {*own[0]} and added >= {*own[1]}), not any(own)

            self._try(sorted(own, key=strays), FOR_A_SMALLER_CHANGE)

    def _patches(self, edit: Edit) -> bool:
        """Whether it puts a finished value right, and leaves the line that made it as it is."""
        node = edit.node
        is_result = isinstance(node, ast.Name) and self.code.is_handed_back(node)
        return is_result or (edit.slip == "missing-line" and isinstance(node, ast.Return))

    def _rank(self, proof: Proof) -> tuple[float, ...]:
        """A mend at the source makes earlier values of the solution's than one that cancels it."""
        first = min((each.index for each in proof.gained), default=math.inf)
        grows = len(proof.fix) > len(self.evidence.source)
        borrowed = proof.edit.slip in BORROWED
        rarity = self.rarity(proof.edit) + grows
        makeshift = self._patches(proof.edit), borrowed
        is_wide = bool(proof.edit.others) or proof.edit.sign == "several"
        scope = not proof.whole, proof.edit.slip in LACKING, is_wide
        return *scope, first, proof.foreign, *makeshift, rarity

    def _is_rival(self, best: Proof, other: Proof) -> bool:
        """A whole mend of another line, unless far rarer, or a makeshift beside a common one."""
        line = self.line(best.edit)
        goes_as_far = not best.whole and best.gained and best.gained[-1] in other.gained
        if not (other.whole or goes_as_far) or self.line(other.edit) == line:
            return False
        if best.edit.slip.startswith(ABSENT) and other.edit.slip.startswith(ABSENT):
            return False
        own, its = self.rarity(best.edit), self.rarity(other.edit)
        edit = other.edit
        is_makeshift = edit.slip in LAST_RESORTS or edit.others or self._patches(edit)
        if any(edit.slip in kind and best.edit.slip not in kind for kind in (BORROWED, LACKING)):
            return False  # the solution's own line mends wherever it is put
        slips = best.edit.slip, edit.slip
        if slips == ("overwritten", "stale") or {*slips} <= {"too-early", "too-late"}:
            return False  # one mistake, seen from either end
        if best.witnessed and not other.witnessed and its > own:
            return False
        is_likely = its - own < CLEARLY and (own > RARE or not is_makeshift)
        return is_likely and self.places.get(line) != "raises"

    def _choose(self) -> Proof | None:
        self._gather()
        while self.proofs:
            best = min(self.proofs, key=self._rank)
            equals = (e for e in self.proofs if self._rank(e)[:-1] == self._rank(best)[:-1])
            alike = (e.edit for e in equals if e.edit.slip == best.edit.slip)
            lines = [self.line(e) for e in alike if e is best.edit or e.sign != "several"]
            # A step that is left out is missed only where its result is needed.
            line = max(lines) if best.edit.slip.startswith(ABSENT) else min(lines)
            best = min((e for e in self.proofs if self.line(e.edit) == line), key=self._rank)
            on_its_line = [each for each in self.proofs if self.line(each.edit) == line]
            sure = [each for each in on_its_line if each.whole and self._is_sure(each)]
            plainest = min(sure or on_its_line, key=self._awkwardness)
            if proof := self.prover.confirmed(plainest):
                rivals = (self.prover.confirmed(e) for e in self.proofs if self._is_rival(best, e))
                claims = [proof, *(each for each in rivals if each and each.whole >= proof.whole)]
                if len(claims) == 1:
                    return proof if self._is_sure(proof) else None
                likely = (e.edit for e in claims if e.witnessed or self.rarity(e.edit) <= RARE + 1)
                self.rival_lines = [*dict.fromkeys(map(self.line, likely))] if proof.whole else []
                return None
            self.proofs.remove(plainest)
        return None

    def _is_sure(self, proof: Proof) -> bool:
        """Of many rare changes, one may help only by making up for a mistake elsewhere.

        So it needs a second witness, where the solution has values to give.
        """
        edit, rarity = proof.edit, self.rarity(proof.edit)
        if not self.prover.aligned:
            return True
        if proof.suffices:
            # A condition or an order of results only chooses among values, and bends none.
            is_listed = isinstance(getattr(edit.node, "ctx", None), ast.Store)
            is_choice = edit.slip == "order" and (is_listed or self.code.is_handed_back(edit.node))
            is_choice |= self.code.is_in_a_condition(edit.node)
            is_witnessed = proof.witnessed or is_choice or self.suspects == {self.line(edit)}
            return rarity < RARE or is_witnessed or not edit.slip.startswith(CANCELLING)
        if not (proof.settles or self.code.trace.attempt.error or "first" in self.places.values()):
            return False  # no value has strayed, so one that it gains is no sign of a mistake
        if edit.slip == "not-updated" and not proof.settles:
            return False  # a name that is given a right value has one, whatever it was for
        if edit.slip.startswith("extra") and not (proof.settles and proof.witnessed):
            return False  # without a later step, any code gives an earlier value of the solution's
        is_doubtful = not proof.settles and (rarity >= DOUBTFUL or edit.slip in BORROWED)
        if is_doubtful and not self._is_seconded(proof):
            return False  # one in seven of these only makes a value of the solution's by chance
        # Many a change gets past an exception, or makes a loop do less.
        is_easy = self.code.trace.attempt.error or isinstance(self.code.around(edit.node), ast.For)
        if is_easy and rarity >= COMMON:
            return proof.settles and proof.witnessed
        return proof.settles or proof.witnessed

    def _is_seconded(self, proof: Proof) -> bool:
        """Whether a small change and the solution's formula do the same on its line."""
        line = self.line(proof.edit)
        alike = (e for e in self.proofs if self.line(e.edit) == line and e.gained == proof.gained)
        return len({each.edit.slip in BORROWED for each in alike}) > 1

    def other_places(self, proof: Proof) -> list[int]:
        """Where a step that is left out could go as well."""
        alike = (e.edit for e in self.proofs if e.whole and e.edit.slip == proof.edit.slip)
        lines = {self.line(each) for each in alike if not each.others and each.sign != "several"}
        return sorted(lines - {self.line(proof.edit)})

    def isolated(self, trying: Callable[[], T]) -> T:
        # What earlier runs left in the caches must not change the numbers that trials draw.
        with chance(any(case.check for case in self.evidence.task.cases)):
            return self.prover.trials.isolated(trying)

    def run(self) -> Proof | None:
        """The one proved mend, if there is one and no other line has as good a claim."""
        return self.isolated(self._choose)
