"""What a graded answer earns.

The build lists as `idle` the cases that the starter passes, or code that does nothing. They can
cost marks, and never earn any alone. With private tests, marks also need right answers for inputs
that no learner has seen.
"""

from typing import Any

from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.grade import Grade
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.words import say, translated

OTHER_NUMBERS_TEST = "The public tests, with other numbers"


def part_of(config: dict[str, Any], case: Case) -> str | None:
    """The part that the case names, or else the one whose function it calls."""
    calling = (p["name"] for p in config.get("parts", ()) if p.get("function") == case.function)
    return case.part or next(calling, None)


def groups_of(task: Task) -> dict[str | None, list[Case]]:
    """What is marked apart: each part, or else each function, with the drivers as one."""
    groups: dict[str | None, list[Case]] = {p["name"]: [] for p in task.config.get("parts", ())}
    for case in task.cases:
        function = case.function if isinstance(case.function, str) else None
        groups.setdefault(part_of(task.config, case) or function, []).append(case)
    return groups


def _unseen_share(grade: Grade, cases: list[Case]) -> float:
    """Of their private tests or of their twins, whichever is more. 1 when they have neither."""
    task = grade.task
    right = {each.case for each in grade.attempts if not each.problem}.union(grade.right_twins)
    telling = [case for case in cases if case not in task.idle]
    private = [case in right for case in telling if case in task.unseen]
    twins = [task.twins[case] in right for case in telling if case in task.twins]
    return max((sum(each) / len(each) for each in (private, twins) if each), default=1)


def _share(grade: Grade, cases: list[Case]) -> float | None:
    """Of these cases, from 0 to 1. None when they are all right, but all idle too."""
    attempts = [each for each in grade.attempts if each.case in cases]
    right = [each.case for each in attempts if not each.problem]
    earned = sum(case not in grade.task.idle for case in right)
    lost = len(cases) - len(right) + any(each.changed for each in attempts)
    lost += any(case in grade.unsteady for case in cases)
    return earned / (earned + lost) if earned + lost else None


def _awarded(grade: Grade, cases: list[Case]) -> float:
    """The lowest share that a check of these has given."""
    remarks = (each.remark for each in grade.attempts if each.case in cases)
    return min((float(each.share) for each in remarks if each), default=1)


def part_texts(part: dict[str, Any], is_right: bool) -> dict[str, Any]:
    """`name` is the same in every language, and `label` is for showing."""
    feedback = None if is_right or "feedback" not in part else translated(part["feedback"])
    return {"name": part["name"], "label": translated(part["name"]), "feedback": feedback}


def _parts(grade: Grade, passed: bool) -> list[dict[str, Any]]:
    """Each is all or nothing, unless a check awards a share of it."""
    config, groups = grade.task.config, groups_of(grade.task)
    parts = config.get("parts", ())
    listed = (groups[part["name"]] for part in parts)
    shares = [_share(grade, cases) if _unseen_share(grade, cases) else 0 for cases in listed]
    earning = (1, None) if passed or 1 in shares else ()
    scale = config.get("points", 1) / (sum(part["points"] for part in parts) or 1)
    return [
        {
            **part_texts(part, share in (1, None)),
            "points": round(part["points"] * scale, 4),
            "passed": share in earning,
            "share": _awarded(grade, groups[part["name"]]) if share in earning else 0,
        }
        for part, share in zip(parts, shares, strict=True)
    ]


def _score(grade: Grade, parts: list[dict[str, Any]], passed: bool) -> float:
    if parts:
        weights = [part["points"] for part in grade.task.config["parts"]]
        return sum(w * p["share"] for w, p in zip(weights, parts, strict=True)) / sum(weights)
    shares = [
        min(share, _unseen_share(grade, cases)) * _awarded(grade, cases)
        for cases in groups_of(grade.task).values()
        if (share := 1 if passed else _share(grade, cases)) is not None
    ]
    return sum(shares) / (len(shares) or 1)


def marks(grade: Grade, error: BaseException | None) -> dict[str, Any]:
    """`error` is what stopped the file from loading, or ended the run."""
    groups = groups_of(grade.task).values()
    only_public = any(_share(grade, cases) and not _unseen_share(grade, cases) for cases in groups)
    solved = grade.passed and not only_public
    passed, tests, parts = solved and not error, grade.tests(), _parts(grade, solved)
    if only_public and grade.task.twins:
        tests.append({"name": say(OTHER_NUMBERS_TEST), "passed": False})
    if grade.passed and error:
        tests.append({"name": say("The whole file runs without an error"), "passed": False})
    is_full = passed and _awarded(grade, grade.task.cases) == 1
    score = 1 if is_full else round(_score(grade, parts, passed), 4)
    if score == 1 and not passed:  # full marks mean a pass
        score = round(1 - 1 / max(len(tests), 2), 4)
    remarks = (each.remark.text for each in grade.attempts if each.remark and each.remark.text)
    notes = [*map(translated, dict.fromkeys(remarks))]
    return {"passed": passed, "score": score, "tests": tests, "parts": parts, "notes": notes}
