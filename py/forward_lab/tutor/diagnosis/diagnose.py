"""Asks each source of evidence what it finds, and ranks the findings: surest, then earliest."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from forward_lab.tutor.diagnosis import errors
from forward_lab.tutor.diagnosis.behaviour.circumstances import circumstances
from forward_lab.tutor.diagnosis.behaviour.extremes import breakdowns
from forward_lab.tutor.diagnosis.behaviour.objects import held_wrongly, never_used
from forward_lab.tutor.diagnosis.behaviour.patterns import only_some_calls
from forward_lab.tutor.diagnosis.errors.shapes import find_clash
from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.finding import Finding, Proof
from forward_lab.tutor.diagnosis.result.packaging import wrong_packaging
from forward_lab.tutor.diagnosis.result.parts import outputs_of, wrong_parts
from forward_lab.tutor.diagnosis.result.returns import last_site, nothing_returned
from forward_lab.tutor.diagnosis.searching import search, search_flow, search_place
from forward_lab.tutor.diagnosis.source.signature import wrong_definitions
from forward_lab.tutor.diagnosis.variants.authored import authors_mistakes, in_authors_words
from forward_lab.tutor.diagnosis.variants.known import praise, wrong_operations
from forward_lab.tutor.diagnosis.variants.substitution import first_wrong_value
from forward_lab.tutor.grading.case import Mistake
from forward_lab.tutor.running.learner import error_line, error_message
from forward_lab.tutor.tracing.alignment import ancestors
from forward_lab.tutor.tracing.probes import is_demanding
from forward_lab.tutor.tracing.stages import parts_of
from forward_lab.tutor.tracing.trace import Trace

Source = Callable[[Evidence, Trace], Iterable[Finding | None]]

# Each with the surest proof that it can give, so that it is not asked in vain.
SOURCES: list[tuple[Source, Proof]] = [
    (wrong_definitions, Proof.STATED),
    (authors_mistakes, Proof.STATED),
    (circumstances, Proof.EXPERIMENT),
    (wrong_packaging, Proof.EXPERIMENT),
    (held_wrongly, Proof.TRACED),
    (wrong_operations, Proof.TRACED),
    (breakdowns, Proof.EFFECT),
    (errors.exceptions, Proof.TRACED),
    (nothing_returned, Proof.TRACED),
    (never_used, Proof.EFFECT),
    (only_some_calls, Proof.EFFECT),
]


class Diagnosis:
    """`best` improves as the work goes on, so one that is cut short keeps what it has found."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        mistake = evidence.failures[0].mistake
        self.best = in_authors_words(mistake) if mistake else None

    def _ranked(self, findings: Iterable[Finding | None]) -> Finding | None:
        return min(filter(None, findings), key=lambda each: (each.proof, each.when), default=None)

    def _read(self, trace: Trace) -> Finding | None:
        best = None
        for source, surest in SOURCES:
            if not best or surest < best.proof or surest == best.proof >= Proof.TRACED:
                best = self._ranked([best, *source(self.evidence, trace)])
        return best

    def run(self) -> None:
        evidence, best = self.evidence, None
        for trace in evidence.suspects:
            if not best or best.proof > Proof.TRACED:
                found = self._read(trace)
                best = found if found and (not best or found.proof < best.proof) else best
        self.best, trace = best or self.best, evidence.suspects[0]
        if not trace.attempt.problem:
            return
        if best and any(mistake and mistake.id == best.id for mistake in self._authors(trace)):
            self.best = search_place(evidence, trace, best)
        elif best and best.proof <= Proof.TRACED:
            self.best = search_flow(evidence, trace, best)
        else:
            self._search(trace)
        self._finish()

    def _authors(self, trace: Trace) -> list[Mistake | None]:
        return [trace.attempt.mistake, *self.evidence.task.mistakes]

    def _search(self, trace: Trace) -> None:
        evidence = self.evidence
        outputs = outputs_of(evidence.task, evidence.shown, evidence.attempts)
        effect = self.best = self._ranked([self.best, outputs and outputs.finding()])
        self.best = effect or self._unknown(trace)
        negated = bool(outputs and outputs.how and outputs.how.id == "sign-flipped")
        found = search(evidence, trace, negated)
        self.best = found or effect
        if not found or not found.where:
            value = first_wrong_value(evidence, trace)
            self.best = self._ranked([found, effect, value]) or self._unknown(trace)
            placed = value.where if value and value.placed else None
            self.best.where = self.best.where or placed or self._stray(trace)
        assert self.best
        told = self.best.right or (outputs and self.best.id == (outputs.how and outputs.how.id))
        if not told:
            self.best.right = (outputs and outputs.summary) or praise(evidence, trace)

    def _stray(self, trace: Trace) -> int | None:
        """The first line whose value leads to none of the solution's, or else the `return`."""
        if is_demanding(trace.case):  # a trace keeps too little of it to tell
            return None
        task, aligned = self.evidence.task, self.evidence.alignment(trace)
        strays = aligned.theirs.stray_results if aligned and not trace.attempt.error else []
        parts = (
            {} if trace.attempt.error or not aligned else parts_of(task, trace.case, trace.result)
        )
        makers = (trace.maker_of(parts[n]) for n in wrong_parts(task, trace.attempt) if n in parts)
        behind = ancestors(filter(None, makers))
        strays = [event for event in strays if event in behind] or strays
        named = (trace.naming(parts[n]) for n in wrong_parts(task, trace.attempt) if n in parts)
        last = (
            next(filter(None, named), last_site(trace))
            if aligned and aligned.formed and not trace.attempt.error
            else None
        )
        return strays[0].site.line if strays else last.line if last else None

    def _unknown(self, trace: Trace) -> Finding:
        finding = Finding(
            "unknown", "gives a different result from the solution", "", proof=Proof.NONE
        )
        if clash := find_clash(trace):
            what = f"combines two shapes that do not fit with `{clash.picture['operator']}`"
            line = error_line(trace.attempt.error) if trace.attempt.error else None
            return Finding("shapes-clash", what, "", line, proof=Proof.EFFECT)
        if error := self.evidence.shown.error or trace.attempt.error:
            why = f"Python says: {error_message(error)[:200].rstrip('.')}."
            return replace(
                finding, what=f"raises {type(error).__name__}", why=why, where=error_line(error)
            )
        if self._stray(trace):
            why = (
                "The solution reaches none of your values from there on. Compare the numbers below."
            )
            return replace(finding, what="is where your values first differ", why=why)
        return replace(finding, why="Compare the two below, and try that call in the Console.")

    def _finish(self) -> None:
        shown = self.evidence.shown
        if self.best and shown.error and (clash := find_clash(self.evidence.trace(shown.case))):
            self.best.why = f"{self.best.why} {clash.sentence}".strip()
            self.best.shapes = clash.picture
