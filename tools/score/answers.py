"""The labelled answers, and what the tutor says of each."""

import json
import time
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from forward_lab.authoring.exercise import Exercise, load_course, load_exercise
from forward_lab.tutor.grading.task import Task, task_of
from forward_lab.tutor.run import Run
from tools.downloads import ROOT

Json = dict[str, Any]

LABELLED = ROOT / "tests" / "core"
SNAPSHOTS = LABELLED / "snapshots.json"


@cache
def _exercises(folder: Path) -> dict[str, Exercise]:
    fields = (load_exercise(path.parent) for path in folder.glob("fields/*/answers.json"))
    return {each.id: each for each in (*load_course(), *fields)}


def task_for(answer: Json) -> Task:
    exercises = _exercises(answer["folder"])
    solutions = {id: each.solution for id, each in exercises.items() if not each.is_quiz}
    program = exercises[answer["exercise"]].program()
    program["config"]["time_limit"] = answer.get("time_limit", 30)
    return task_of(program, {}, {id: solutions[id] for id in program["course"] if id in solutions})


def labelled(folder: Path = LABELLED) -> list[Json]:
    """Each has its `set`: the course's exercises, or those from other fields."""
    sets = {"course": "submissions/*.json", "other fields": "fields/*/answers.json"}
    return [
        answer | {"set": name, "folder": folder}
        for name, pattern in sets.items()
        for path in sorted(folder.glob(pattern))
        for answer in json.loads(path.read_bytes())
    ]


def listed_mistakes() -> list[Json]:
    """A sample of each mistake that a lesson calls common."""
    return [
        sample | {"exercise": path.stem, "lines": [sample.get("line")], "folder": LABELLED}
        for path in sorted(LABELLED.glob("mistakes/*.toml"))
        for sample in tomllib.loads(path.read_text("utf-8"))["mistake"]
    ]


def tried(answer: Json) -> Json:
    """The answer, with the verdict as `passed`, and the diagnosis as `said`."""
    task, start = task_for(answer), time.process_time()
    result = Run(task, answer["code"]).result()
    seconds = time.process_time() - start
    return answer | {"passed": result["passed"], "said": result["diagnosis"], "seconds": seconds}
