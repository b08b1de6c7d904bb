"""The pipeline: gather the facts, propose and prove changes, choose one, and word it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from forward_lab.tutor.diagnosis import errors
from forward_lab.tutor.diagnosis.authored import authors_mistake, authors_place, in_authors_words
from forward_lab.tutor.diagnosis.behaviour.breakdowns import breakdown
from forward_lab.tutor.diagnosis.behaviour.circumstances import circumstances
from forward_lab.tutor.diagnosis.changes.borrowed import BORROWED
from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.diagnosis.naming import known_step
from forward_lab.tutor.diagnosis.pairs import first_of_two
from forward_lab.tutor.diagnosis.proof import Proof
from forward_lab.tutor.diagnosis.result.packaging import wrong_packaging
from forward_lab.tutor.diagnosis.result.parts import Outputs
from forward_lab.tutor.diagnosis.result.returns import nothing_returned
from forward_lab.tutor.diagnosis.search import Search
from forward_lab.tutor.diagnosis.slips import ON_EITHER_LINE, SLIPS
from forward_lab.tutor.diagnosis.source.signature import wrong_definitions
from forward_lab.tutor.diagnosis.symptom import effect, right_so_far, symptom
from forward_lab.tutor.diagnosis.unfinished import empty_block, unfinished
from forward_lab.tutor.grading.case import Mistake
from forward_lab.tutor.grading.grade import Attempt
from forward_lab.tutor.tracing.probes import is_about_types, is_ordinary
from forward_lab.tutor.tracing.trace import Trace
from forward_lab.tutor.values import leaves_of, numeric
from forward_lab.tutor.words import listed, say, shorten

BRIEF_WORK = 400  # for a search that can only add a fix to what Python has said
# Facts that say less than a small change which mends everything.
VAGUE = ("stops-early", "not-implemented", "exception", "wrong-shape")
PLAIN_ERRORS = NameError | AttributeError | KeyError | ImportError


def _facts(evidence: Evidence, trace: Trace) -> Iterator[Finding | None]:
    """What holds without any change of the code, the most pressing first."""
    yield from circumstances(evidence, trace)
    yield unfinished(evidence, trace) if trace.attempt.problem else None
    yield nothing_returned(trace)
    yield from errors.exceptions(evidence, trace)
    yield from wrong_packaging(evidence, trace)
    yield breakdown(trace)


def _breaks_down(evidence: Evidence, failed: Attempt) -> bool:
    """Whether it has odd numbers, and fails as those do: by their type, an error or infinity."""
    task, numbers = evidence.task, map(numeric, leaves_of(failed.value))
    is_finite = all(each is None or np.isfinite(each).all() for each in numbers)
    is_sign = is_about_types(task, failed.case) or bool(failed.error) or not is_finite
    return is_sign and not is_ordinary(task, failed.case)


def _worded(evidence: Evidence, search: Search, proof: Proof) -> Finding:
    edit, line = proof.edit, search.line(proof.edit)
    known = known_step(evidence, line) if proof.suffices else None
    part = edit.part.replace("__np__", "np")
    breaks = (_breaks_down(evidence, each) for each in evidence.failures)
    is_extreme = edit.slip == "formula" and all(breaks)
    is_name = edit.slip == "formula" and part.isidentifier()
    slip = "condition" if edit.sign == "condition" else "name" if is_name else edit.slip
    words = SLIPS["fragile" if is_extreme else slip]
    finding = known or Finding(*words, line, {"part": shorten(part)})
    if others := sorted({search.code.line(node) for node in edit.others} - {line}):
        finding.seen = say("The same goes for these lines: {lines}.", lines=listed(others, "{}"))
    elif places := search.other_places(proof):
        if known or edit.slip not in ON_EITHER_LINE:
            finding.seen = say("A change of line {other} would mend it too.", other=places[0])
        else:  # neither line is wrong as it stands
            what = ON_EITHER_LINE[edit.slip]
            first, second = sorted([line, places[0]])
            finding = Finding(words[0], what, words[2], line, {"first": first, "second": second})
    site = search.code.site(edit.node)
    return replace(finding, where=site if site and site.line == line else line)


def _with_proof(finding: Finding, proof: Proof) -> Finding:
    return replace(finding, proved=True, fix=proof.fix, more=not proof.whole)


def _chosen(evidence: Evidence, fact: Finding | None, search: Search, proof: Proof) -> Finding:
    """Whether a fact or the proved change is said.

    Unfinished work stays that, unless a small change mends it. Else a fact about the proved line
    has the better words, unless it is only an effect, such as shapes that clash.
    """
    error, slip = evidence.suspect.attempt.error, proof.edit.slip
    is_vague = fact and proof.whole and (fact.id in VAGUE or slip == "unshifted")
    is_telling = slip not in (*BORROWED, "text")  # these say less than the error does
    is_effect = is_telling and (is_vague or isinstance(error, ValueError | LookupError))
    if fact and slip == "lists":
        return _with_proof(fact, proof)
    is_unfinished = fact and fact.id == "not-implemented" and (slip in BORROWED or not proof.whole)
    hides = fact and fact.id == "mutates-input" and slip == "not-converted"
    if fact and not error and (is_unfinished or hides):
        is_there = fact.line == search.line(proof.edit) or slip in ("missing-line", "not-converted")
        return replace(fact, fix=proof.fix if proof.whole and is_there else None)
    # With two mistakes on one line, a fact about the result may be about the other.
    if fact and fact.line == search.line(proof.edit) and (error or proof.whole) and not is_effect:
        return _with_proof(fact, proof)
    finding = _with_proof(_worded(evidence, search, proof), proof)
    if fact and error:
        finding.seen = f"{finding.seen} {fact.title}.".strip()
    return finding


def _concluded(
    outputs: Outputs,
    mistake: Mistake | None,
    fact: Finding | None,
    search: Search,
    proof: Proof | None,
) -> Finding:
    evidence, error = search.evidence, search.evidence.suspect.attempt.error
    if proof and mistake and proof.whole:
        is_there = proof.fix.count("\n") <= evidence.source.count("\n")  # and no line is missing
        finding = _with_proof(in_authors_words(mistake, search.line(proof.edit), is_there), proof)
    elif proof and not mistake:
        finding = _chosen(evidence, fact, search, proof)
    else:
        finding = fact or symptom(evidence, outputs, search)
    if finding.id == "unknown" or (finding.proved and not error and not mistake):
        # One example can hide a second mistake, so only a whole mend vouches for earlier lines.
        is_only = finding.proved and not finding.more
        right = right_so_far(evidence, finding.line, outputs) if is_only else ""
        finding.seen = " ".join(filter(None, [finding.seen, right, effect(outputs, finding)]))
    if fact and fact.shapes:
        finding.shapes = fact.shapes
    return finding


def diagnose(evidence: Evidence) -> Iterator[Finding]:
    """Each finding is better than the last, so a diagnosis that is cut short keeps what it has."""
    trace, error = evidence.suspect, evidence.suspect.attempt.error
    if stated := next(filter(None, wrong_definitions(evidence, trace)), None):
        yield stated
        return
    mistake = None if empty_block(evidence, trace) else authors_mistake(evidence, trace)
    fact = mistake and in_authors_words(mistake, authors_place(mistake, trace))
    fact = fact or next(filter(None, _facts(evidence, trace)), None)
    outputs = Outputs(evidence)
    yield fact or symptom(evidence, outputs)
    is_begun = trace.events and not isinstance(error, NotImplementedError)
    is_sound = not evidence.patches_a_module  # a proof would have to run on their NumPy
    if not (trace.attempt.problem or trace.attempt.changed) or not (is_begun and is_sound):
        return
    is_plain = isinstance(error, PLAIN_ERRORS) and fact and fact.line
    search = Search(evidence, BRIEF_WORK) if is_plain else Search(evidence)
    proof = search.run()
    yield _concluded(outputs, mistake, fact, search, proof)
    is_settled = proof or mistake or is_plain or (fact and fact.id == "not-implemented")
    if not is_settled and (proof := first_of_two(search)):
        yield _concluded(outputs, mistake, fact, search, proof)
