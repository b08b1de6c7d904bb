"""The tests in `private.py`, which only the teacher's own computer has.

Beside them, each public case gets a twin with other numbers. Twins are no tests. They tell code
that works, and misses what a private test is about, from a table of the public results.
"""

import base64
import shutil
from contextlib import chdir, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.compare import mismatch
from forward_lab.tutor.grading.redrawing import redrawn
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.grading.withheld import digest
from forward_lab.tutor.running.imports import registered
from forward_lab.tutor.values import as_arrays, as_lists


def _loaded(task: Task, source: str, files: dict[str, str]) -> list[Case]:
    """The `private/` files are there while it loads, and gone before any answer runs."""
    with TemporaryDirectory() as folder:
        if Path("data").is_dir():
            shutil.copytree("data", Path(folder, "data"))
        with chdir(folder), registered(task.hooks):
            for name, content in files.items():
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(base64.b64decode(content))
            return task.cases_in(task.imports.authors_module("private", source), "TESTS")


def _twin(task: Task, case: Case, seed: int) -> Case | None:
    """None where the case has no numbers to disturb, or where its own result would do again."""
    with suppress(Exception):  # lists may be ragged, and the solution may refuse the new numbers
        twin = None if case.check else redrawn(task, replace(case, args=as_arrays(case.args)), seed)
        if twin and case.lists:
            twin = replace(twin, args=as_lists(twin.args), lists=True)
        if twin and mismatch(task.expected(case), task.solve(twin), case.rules):
            return twin
    return None


def add_private_cases(task: Task, source: str, files: dict[str, str]) -> None:
    private = _loaded(task, source, files)
    seen = {(case.function, digest(case.args)) for case in task.cases}
    task.unseen = [case for case in private if (case.function, digest(case.args)) not in seen]
    twins = {case: _twin(task, case, seed) for seed, case in enumerate(task.cases)}
    task.twins = {case: twin for case, twin in twins.items() if twin}
    task.cases += private
