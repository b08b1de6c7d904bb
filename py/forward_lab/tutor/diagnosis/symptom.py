"""What was seen of a wrong answer, which is true whatever its cause."""

import ast
import math
from collections import Counter

from forward_lab.tutor.diagnosis import errors
from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.diagnosis.result.parts import Outputs
from forward_lab.tutor.diagnosis.search import Search
from forward_lab.tutor.diagnosis.unfinished import (
    FIND_THE_STEP,
    idle_value,
    left_off,
    unused_arguments,
)
from forward_lab.tutor.grading.redrawing import arrays_in
from forward_lab.tutor.running.learner import error_message
from forward_lab.tutor.tracing.alignment import has_fractions, is_telling
from forward_lab.tutor.tracing.trace import same_values
from forward_lab.tutor.values import numeric
from forward_lab.tutor.words import listed, say, shorten

MAX_SUSPECTS = 4  # lines
COMPARE = "Hold your numbers beside the expected ones, and work that example through by hand."


def effect(outputs: Outputs, finding: Finding) -> str:
    """Which outputs are right, and how the first of the others is wrong."""
    right = say("Right in every test: {names}.", names=listed(outputs.right))
    sentences = [right] if outputs.right else []
    if finding.more:
        return "".join(sentences)  # that output may be wrong by the other mistake
    if how := outputs.relation:
        sentences.append(how.sentence)
    elif outputs.name and finding.proved:
        sentences.append(say("The mistake shows in `{name}`.", name=outputs.name))
    return " ".join(sentences)


def right_so_far(evidence: Evidence, before: int | None, outputs: Outputs) -> str:
    """The last line whose value is known to be right, ahead of the first that may not be."""
    aligned = evidence.alignment(evidence.suspect)
    if not aligned or outputs.right:
        return ""
    strays = aligned.theirs.stray_results
    end = strays[0].index if strays else len(evidence.suspect.events)
    names = Counter(site.target for site in aligned.solution.trace.sites if site.whole_line)
    twice = Counter(site.target for site in evidence.suspect.sites if site.whole_line)
    right = [  # under another name, the solution's value may not be what the line was meant for
        match.event
        for event, match in aligned.formed.items()
        if has_fractions(event) and event.site.target.lower() == match.event.site.target.lower()
        if names[event.site.target] == 1 == twice[match.event.site.target]
    ]
    earlier = (e for e in right if e.site.line < (before or math.inf))
    known = [e for e in earlier if e.site.target not in ("", *outputs.wrong) and e.index < end]
    if not known:
        return ""
    site = max(known, key=lambda event: event.index).site
    return say("`{name}` on line {line} is right.", name=shorten(site.target), line=site.line)


def _only_failing_tests_reach(search: Search) -> int | None:
    """One line of a short branch, which most of the failing tests take."""
    code, suspects = search.code, search.suspects
    steps = (n for n in code.parent if isinstance(n, ast.stmt) and not hasattr(n, "body"))
    lines = suspects.intersection(map(code.line, steps)) if len(suspects) <= MAX_SUSPECTS else set()
    lines_run, evidence = search.prover.trials.lines_run, search.evidence
    for each in (each for each in evidence.set_aside if not each.problem):
        lines = lines and lines - lines_run(each.case)
    failing = [lines_run(each.case) for each in evidence.searched if lines and each.problem]
    lines = {line for line in lines if 2 * sum(line in run for run in failing) > len(failing)}
    return max(lines, key=lambda line: (search.places.get(line) == "first", line), default=None)


def symptom(evidence: Evidence, outputs: Outputs, search: Search | None = None) -> Finding:
    """`search` is one that has proved nothing."""
    if search and len(rival_lines := search.rival_lines) > 1:
        first, second = sorted(rival_lines[:2])
        what = "A change of line {first} would mend your code, and so would one of line {second}"
        why = "Only you know what each was meant to do. Hold both beside the task's steps."
        return Finding("unknown", what, why, rival_lines[0], {"first": first, "second": second})
    shown = evidence.trace(evidence.shown.case)
    # The case that was looked into may give a result where this one does not.
    if error := shown.attempt.error:
        what = "The test “{case}” stops with `{kind}` when it uses your code"
        seen = {"case": shown.case.name, "kind": type(error).__name__, "said": error_message(error)}
        stops = Finding("exception", what, "Python says: {said}.", None, seen)
        return errors.explain(error, shown, evidence.task) or stops
    if evidence.shown.problem == "dtype":
        what = "In the test “{case}”, your code does not give floats where the task asks for them"
        why = "A plain `0` is an integer, and so is an array that is made from whole numbers."
        return Finding("unknown", what, why, None, {"case": evidence.shown.case.name})
    if search and (unfinished := left_off(evidence, evidence.suspect)):
        return unfinished
    if idle := idle_value(evidence.suspect):
        what = "Line {line} works out `{name}`, and nothing is ever made from it"
        why = "If the task needs that value, a step is missing, or takes another in its place."
        return Finding("unknown", what, why, idle, {"name": idle.target})
    if unused := unused_arguments(evidence, evidence.suspect):
        what = "`{function}` never uses {names}"
        names = {"function": evidence.function, "names": listed(unused)}
        return Finding("argument-unused", what, FIND_THE_STEP, None, names)
    if search and (line := search.isolated(lambda: _only_failing_tests_reach(search))):
        what = "Every test that reaches line {line} fails"
        why = "The tests that pass do not go that way. Work a failing one through by hand."
        return Finding("unknown", what, why, line)
    blanks = {"name": outputs.name, "case": evidence.shown.case.name}
    # A helper or a constructor serves many values, so its line says nothing about this one.
    maker = None if callable(evidence.shown.case.function) else outputs.maker
    is_final = maker and same_values(maker.value, numeric(maker.raw))
    is_final = is_final and maker and maker.value is not None and is_telling(maker.value)
    given = arrays_in(evidence.shown.case.args)
    is_copy = maker and any(same_values(maker.value, each) for each in given)
    is_work = maker and not (is_copy or maker.path or maker.site.is_read)
    if maker and is_final:
        later = shown.events[maker.index + 1 :]
        is_final = not any(each.site.is_statement and each.raw is maker.raw for each in later)
    is_named = outputs.name or outputs.first_wrong == "result"  # a part is not "the result"
    where = maker.site if maker and is_final and is_work and is_named else None
    what = "Your code gives a wrong result in the test “{case}”"
    if outputs.name:
        what = "Your code gives a wrong `{name}` in the test “{case}”"
    if where:
        what = "Your code returns a wrong result, which it last works on at line {line}"
    if where and outputs.name:
        what = "What you return as `{name}` is wrong, and is last worked on at line {line}"
    return Finding("unknown", what, COMPARE, where, blanks)
