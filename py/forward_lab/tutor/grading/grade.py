"""Calls the learner's code on every case, then judges what came back."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from forward_lab.tutor.grading.calls import Call, make_calls
from forward_lab.tutor.grading.case import Case, Mistake, Remark, sentence_around
from forward_lab.tutor.grading.compare import mismatch, same_again, unchanged
from forward_lab.tutor.grading.showing import call_text, result_text
from forward_lab.tutor.grading.task import NotRecordedError, Task
from forward_lab.tutor.running.learner import Learner, Outcome, error_message
from forward_lab.tutor.running.limits import RunEnded, TimeLimit
from forward_lab.tutor.values import copy_of
from forward_lab.tutor.words import clause, listed, say, translated

UNCHANGED_TEST = "Arguments left unchanged"
REPEAT_TEST = "Same answer on a second call"


@dataclass
class Attempt:
    """One case, called once."""

    case: Case
    value: Any = None
    error: BaseException | None = None
    problem: str | None = None  # a Mismatch, "error" or "check"
    mistake: Mistake | None = None
    changed: list[str] = field(default_factory=list)
    printed: str = ""
    remark: Remark | None = None


def changed_arguments(case: Case, args: dict[str, Any]) -> list[str]:
    def allowed(name: str) -> bool:
        return name in (case.in_place or ()) or (
            name in (case.restored or ()) and not mismatch(args[name], case.args[name])
        )

    return [name for name in args if not (unchanged(args[name], case.args[name]) or allowed(name))]


def judge(task: Task, case: Case, outcome: Outcome, args: dict[str, Any]) -> Attempt:
    """`args` are the objects that the learner's code was given."""
    result = Attempt(case, outcome.value, outcome.error, changed=changed_arguments(case, args))
    try:
        if outcome.error:
            raise outcome.error
        result.value = copy_of(outcome.value)  # the next call may write into it
        if case.check:
            said = case.check(outcome.value, **copy_of(case.args))
            result.remark = said if isinstance(said, Remark) else None
        else:
            result.problem = mismatch(outcome.value, task.expected(case), case.rules)
    except Mistake as mistake:  # from a check, or from a driver
        result.problem, result.mistake, result.error = "check", mistake, None
    except NotRecordedError:  # a figure's own input, where the solution is withheld
        pass
    except RunEnded:
        raise
    except BaseException as error:
        result.problem, result.error = "error", error
    return result


def judge_call(task: Task, call: Call) -> Attempt:
    result = judge(task, call.case, call.outcome, call.args)
    result.printed = call.printed
    return result


def attempt(task: Task, learner: Learner, case: Case) -> Attempt:
    calls: list[Call] = []
    make_calls(task, learner, [case], calls)
    return judge_call(task, calls[0])


@dataclass
class Grade:
    """Filled in as grading goes, so that a run that is cut short keeps what it found."""

    task: Task
    attempts: list[Attempt] = field(default_factory=list)
    unrepeatable: Attempt | None = None  # the first of the `unsteady` cases
    unsteady: list[Case] = field(default_factory=list)
    right_twins: list[Case] = field(default_factory=list)
    finished: bool = False
    _first_value: Any = None  # what the unrepeatable case gave the first time

    def run(self, learner: Learner) -> None:
        first: list[Call] = []
        second: list[Call] = []
        twins: list[Call] = []
        try:
            make_calls(self.task, learner, self.task.cases, first, heard=self.task.examples)
            if len(first) == len(self.task.cases):
                again = [call.case for call in first if not (call.outcome.error or call.case.check)]
                make_calls(self.task, learner, again, second)
                self.finished = True
            if self.finished and self.task.twins:
                with suppress(TimeLimit):  # the tests themselves were done in time
                    make_calls(self.task, learner, list(self.task.twins.values()), twins)
        finally:
            self.judge(first, second, twins)

    def judge(self, first: list[Call], second: list[Call], twins: list[Call]) -> None:
        """Needs none of the learner's code: only what the rounds of calls gave."""
        self.right_twins = [call.case for call in twins if not judge_call(self.task, call).problem]
        self.attempts = [judge_call(self.task, call) for call in first]
        earlier = {each.case: each for each in self.attempts}
        for call in second:
            before, (value, error) = earlier[call.case], call.outcome
            if not error and unchanged(value, before.value) and not before.problem:
                continue
            after = judge_call(self.task, call)
            same = not error and same_again(value, before.value, call.case.rules)
            if (after.problem and not before.problem) or (before.problem and not same):
                self.unsteady.append(call.case)
                if not self.unrepeatable:
                    self.unrepeatable, self._first_value = after, before.value

    @property
    def failures(self) -> list[Attempt]:
        return [each for each in self.attempts if each.problem]

    @property
    def mutation(self) -> Attempt | None:
        return next((each for each in self.attempts if each.changed), None)

    @property
    def passed(self) -> bool:
        return self.finished and not (self.failures or self.mutation or self.unrepeatable)

    def tests(self) -> list[dict[str, Any]]:
        tests = [
            self._test(each.case.name, each if each.problem else None) for each in self.attempts
        ]
        tests += [{"name": c.name, "passed": False} for c in self.task.cases[len(self.attempts) :]]
        checks = {UNCHANGED_TEST: self.mutation}
        if any(not case.check for case in self.task.cases):
            checks[REPEAT_TEST] = self.unrepeatable
        # Code that does nothing would pass these, so a pass counts only once every case is right.
        solved = self.finished and not self.failures
        return tests + [
            self._check(name, fault) for name, fault in checks.items() if fault or solved
        ]

    def _test(self, name: str, failed: Attempt | None) -> dict[str, Any]:
        details = comparison(self.task, failed) if failed else {}
        return {"name": name, "passed": not failed, **details}

    def _check(self, name: str, failed: Attempt | None) -> dict[str, Any]:
        test = self._test(say(name), failed)
        if failed and name == UNCHANGED_TEST:
            changed = say("changed {names}", names=listed(failed.changed, "{}"))
            test |= {"expected": say("no change"), "got": changed}
        if failed and name == REPEAT_TEST:
            first = result_text(failed.case, self._first_value)
            test["expected"] = say("{result} again", result=first)
        return test


def _as_a_sentence(mistake: Mistake) -> str:
    what = clause(mistake.what)
    return say(sentence_around(what), what=what) + "."


def comparison(task: Task, failed: Attempt) -> dict[str, Any]:
    """The call, the expected value and theirs, with enough digits to tell them apart."""
    expected = None if failed.case.check else task.expected(failed.case)
    for digits in (6, 12):
        wanted, got = (result_text(failed.case, v, digits) for v in (expected, failed.value))
        if wanted != got:
            break
    if failed.error:
        got = f"{type(failed.error).__name__}: {error_message(failed.error)}"
    elif failed.mistake:
        got = _as_a_sentence(failed.mistake).replace("`", "")
    elif failed.problem == "dtype":
        got = say("{result} (not floats)", result=got)
    elif failed.problem == "value" and wanted == got:
        got = say("{result} with different numbers", result=got)
    if failed.case.check:
        mistake = failed.mistake
        wanted = translated(mistake.why).replace("`", "") if mistake else say("no error")
    return {
        "call": call_text(task, failed.case),
        "expected": wanted,
        "got": got,
        "case": task.cases.index(failed.case),
    }
