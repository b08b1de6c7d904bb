"""The tasks of an nbgrader source notebook, whose cells' metadata says what each is."""

import re
from typing import Any

from forward_lab.authoring.notebooks import regions
from forward_lab.authoring.notebooks.magics import parsed, plain_python
from forward_lab.authoring.notebooks.notebook import (
    UNNAMED,
    Answer,
    Block,
    Code,
    Raw,
    Task,
    Test,
    Text,
)

STUB = ["# YOUR CODE HERE", "raise NotImplementedError()"]
HIDDEN, SCHEME = "hidden tests?", "mark scheme"
AUTOTEST = re.compile(r"(?m)^\s*#+\s*(HASHED\s+)?AUTOTEST\b")
NOT_GENERATED = (
    "its AUTOTEST lines are not tests yet. Import what `nbgrader generate_assignment "
    "--source_with_tests` makes of this notebook"
)


def _flags(cell: Raw) -> dict[str, Any]:
    return dict(cell.metadata.get("nbgrader") or {})


def is_nbgrader(cells: list[Raw]) -> bool:
    return any(_flags(cell).get(flag) for cell in cells for flag in ("grade", "solution", "task"))


def _answer(source: str) -> Answer:
    if regions.ANY_SOLUTION.search(source):
        return regions.answer_in(source, STUB)
    return Answer("\n".join(STUB), source)


def _test(name: str, points: float, source: str) -> Test:
    """A hidden part that cannot run after the public one takes the whole cell with it."""
    lines = regions.split(source, HIDDEN)
    public, hidden = (regions.kept(source, HIDDEN, side) for side in ("outside", "inside"))
    sides = [side for side, line in lines if line.strip() and not line.lstrip().startswith("#")]
    is_last = "inside" not in sides or "outside" not in sides[sides.index("inside") :]
    if not (is_last and parsed(hidden) and parsed(public)):
        hidden = regions.kept(source, HIDDEN, "outside", "inside")
    return Test(name, points, public if parsed(public) else "", hidden)


def _written(name: str, cell: Raw, points: float, is_task: bool) -> Task:
    rest, scheme = (regions.kept(cell.source, SCHEME, side) for side in ("outside", "inside"))
    asked, model = (regions.kept(rest, "solution", side) for side in ("outside", "inside"))
    if not (is_task or model):
        asked, model = "", asked
    model = f"{model}\n\n{scheme}".strip("\n")
    return Task(name, [Text(asked, cell.attachments)], points, Text(model, cell.attachments))


def tasks_in(cells: list[Raw]) -> tuple[list[Task], list[Block]]:
    """With what follows the last. A test belongs to the code answers since the test before it."""
    tasks: list[Task] = []
    pending: list[Block] = []
    tested: Task | None = None  # the one that a test would belong to

    def begin(task: Task) -> Task:
        task.blocks[:0] = pending
        pending.clear()
        tasks.append(task)
        return task

    for cell in cells:
        flags = _flags(cell)
        name = str(flags.get("grade_id") or f"cell-{cell.number}")
        points = float(flags.get("points") or 0)
        source = regions.kept(cell.source, SCHEME, "outside")
        source = plain_python(source) if cell.kind == "code" else source
        is_answer = flags.get("solution") or regions.ANY_SOLUTION.search(source)
        if flags.get("task") or (is_answer and cell.kind != "code"):
            begin(_written(name, cell, points, bool(flags.get("task"))))
        elif is_answer and flags.get("grade"):
            tested = begin(Task(name, [_answer(source)], points))
        elif is_answer:
            tested = begin(Task(name, [_answer(source)]))
        elif flags.get("grade") and cell.kind == "code":
            tested = tested or begin(Task(name, []))
            own_name = f"Test {len(tested.tests) + 1}" if UNNAMED.fullmatch(name) else name
            tested.blocks += [*pending, _test(own_name, points, source)]
            tested.remark = NOT_GENERATED if AUTOTEST.search(source) else tested.remark
            pending.clear()
        elif cell.kind == "code":
            pending.append(Code(regions.kept(source, HIDDEN, "outside")))
        else:
            pending.append(Text(source, cell.attachments))
    return _joined(tasks), pending


def _joined(tasks: list[Task]) -> list[Task]:
    """An answer with no marks of its own is the first part of the next that has tests."""
    joined: list[Task] = []
    for task in tasks:
        last = joined[-1] if joined else None
        is_open = last and last.answers and not last.tests and last.by_hand is None
        if last and is_open and task.answers and task.by_hand is None:
            task.blocks[:0] = joined.pop().blocks
        if task.tests and task.by_hand is not None:  # one mark for the tests, and one for the code
            joined.append(Task(task.name, task.blocks))
            task = Task(f"{task.name} (by hand)", [*task.answers], task.by_hand)
        joined.append(task)
    return joined
