"""Two mistakes. A change that only helps is borne out by whole tests, or by one more change."""

from itertools import islice

from forward_lab.tutor.diagnosis.changes.borrowed import BORROWED
from forward_lab.tutor.diagnosis.changes.code import Edit
from forward_lab.tutor.diagnosis.changes.rewriting import rewritten
from forward_lab.tutor.diagnosis.changes.steps import LACKING
from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.proof import Proof
from forward_lab.tutor.diagnosis.search import CANCELLING, CLEARLY, LAST_RESORTS, Search
from forward_lab.tutor.grading.grade import Grade
from forward_lab.tutor.running.chance import chance
from forward_lab.tutor.running.learner import source_lines

FIRST_CHANGES = 3
SECOND_WORK = 300
MAX_WORDS = 6  # that a first change adds
ON_SIGHT = 2  # the rarity of a change that is worth trying though it seems not to help
TESTS_WON, PLAUSIBLE = 3, 5.5  # by a change of at most this rarity
UNLIKELY = 12.5  # the rarity of both together


def _first_changes(search: Search) -> list[Edit]:
    """The likeliest that help. Of those with one outcome, the plainest, on the earliest line."""
    alike: dict[object, list[Edit]] = {}
    for edit in sorted(search.prover.leads, key=search.rarity):
        if search.size(edit) <= MAX_WORDS and edit.slip not in ("missing-line", *LACKING):
            alike.setdefault(search.prover.leads[edit], []).append(edit)

    def plainest(edits: list[Edit]) -> Edit:
        likely = (e for e in edits if search.rarity(e) < search.rarity(edits[0]) + CLEARLY)
        line = min(map(search.line, likely))
        own = (each for each in edits if search.line(each) == line)
        return min(own, key=lambda edit: edit.slip in LAST_RESORTS)

    unseen = [] if search.code.trace.attempt.error else search.edits
    common = (e for e in unseen if search.rarity(e) < ON_SIGHT and e.slip not in LAST_RESORTS)
    firsts = dict.fromkeys([*map(plainest, alike.values()), *common])
    return list(islice(filter(search.prover.is_harmless, firsts), FIRST_CHANGES))


def _wins_tests(search: Search, edit: Edit) -> bool:
    is_plain = edit.slip not in (*LAST_RESORTS, "size") and not edit.others
    is_common = is_plain and search.rarity(edit) < PLAUSIBLE
    return is_common and search.isolated(lambda: search.prover.tests_won(edit)) >= TESTS_WON


def _are_two_mistakes(search: Search, first: Edit, after: Search, second: Edit) -> bool:
    """Else the two changes only move a step, or do the work in the solution's way."""
    gone, added = map(set, search.code.difference(first))
    goes, adds = map(set, after.code.difference(second))
    borrowed = [each for each in (first, second) if each.slip in BORROWED]
    if borrowed[1:] or (borrowed and (gone & adds or added & goes)):
        return False
    if (gone and gone <= adds) or (added and added <= goes):
        return False
    if first.slip == second.slip and first.slip.startswith(CANCELLING):
        return False  # both may make up for one line that feeds them
    line = source_lines(after.evidence.source)[after.line(second) - 1]
    is_likely = search.rarity(first) + after.rarity(second) < UNLIKELY
    return is_likely and line in source_lines(search.evidence.source)


def first_of_two(search: Search) -> Proof | None:
    """After a search that has proved nothing."""
    evidence, task = search.evidence, search.evidence.task
    if search.prover.one_change_passes:
        return None  # one change would do, so it cannot be said that there are two mistakes
    for first in search.isolated(lambda: _first_changes(search)):
        try:
            fix = rewritten(evidence.source, search.code.layout, first.splices)
        except SyntaxError:  # a change is only a proposal
            continue
        grade = Grade(task)
        with chance(any(case.check for case in task.cases)):
            grade.run(task.loaded(fix))
        if grade.passed or not grade.finished:
            continue
        proof = Proof(first, fix, whole=False, settles=False, suffices=False)
        if _wins_tests(search, first):
            return proof
        after = Search(Evidence(grade, fix), SECOND_WORK)
        second = after.run()
        if second and second.whole and _are_two_mistakes(search, first, after, second.edit):
            return proof
    return None
