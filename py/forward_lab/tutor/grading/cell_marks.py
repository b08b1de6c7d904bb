"""An exercise that its author's test cells judge, and what an answer to it earns."""

import ast
import re
from collections.abc import Sequence
from typing import Any

from forward_lab.tutor.grading.marks import part_texts
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.running.cells import Cell, Sitting, Tried, cells_in
from forward_lab.tutor.running.imports import Imports
from forward_lab.tutor.words import say, translated

PLACEHOLDER = re.compile(
    r"(?m)^[ \t]*(raise NotImplementedError|(.*=\s*|return\s+)?\.\.\.\s*(#|$))"
)
PROSE = re.compile(r"""#.*|("{3}|'{3})(?s:\\.|[^\\])*?\1|(["'])(?:\\.|[^\\\n])*?\2""")


def does_something(cell: Cell) -> bool:
    """A cell may only hold the place of a private one, with a comment or a docstring."""
    body = ast.parse(cell.source).body
    is_prose = all(isinstance(getattr(each, "value", None), ast.Constant) for each in body)
    return (
        not (is_prose and all(isinstance(each, ast.Expr) for each in body)) or ">>>" in cell.source
    )


def _in_order(public: list[Cell], private: list[Cell]) -> list[Cell]:
    """A private cell follows the public one of its name, or else all of them."""
    cells = list(public)
    for cell in private:
        alike = (at for at, each in enumerate(cells) if cell.name and each.name == cell.name)
        cells.insert(max(alike, default=len(cells)) + 1, cell)
    return list(filter(does_something, cells))


class CellTask(Task):
    """It has no cases, and its solution is only run as an answer would be."""

    def __init__(self, program: dict[str, Any], imports: Imports) -> None:
        super().__init__(program["config"], "", "", imports)
        private = program.get("private", {})
        self.before: str = program["before"]
        self.reference: str = "" if program.get("withheld") else program["solution"]
        self.cells = _in_order(
            cells_in(program["tests"]), cells_in(private.get("source", ""), True)
        )
        self.private_files = {
            name.removeprefix("private/"): content
            for name, content in private.get("files", {}).items()
        }

    def sit(self, source: str, imports: Imports | None = None) -> Sitting:
        sitting = Sitting(imports or self.imports, self.before, self.cells, source)
        return sitting.run(self.time_limit, self.private_files)


def _test(name: str, points: float, tried: list[tuple[Cell, Tried | None]]) -> dict[str, Any]:
    """As in nbgrader, a cell that ends in a number earns that many of its points."""
    for cell, each in tried:
        if not each or each.error:
            rows = each.rows if each else ()
            return {
                "name": translated(name),
                "passed": False,
                "private": cell.is_private,
                "rows": rows,
                "share": 0,
            }
    given = [each.points for _, each in tried if each and each.points is not None]
    share = given[-1] / points if given and 0 <= given[-1] < points else 1
    return {"name": translated(name), "passed": True, "share": share}


def marks(task: CellTask, tried: Sequence[Tried], finished: bool) -> dict[str, Any]:
    """`finished` is whether the code ran with no error, and has no placeholder left.

    That is all that can be said where every test is private, or the teacher marks it.
    """
    parts = {part["name"]: part for part in task.config.get("parts", ())}
    by_name: dict[str, list[tuple[Cell, Tried | None]]] = {}
    for at, cell in enumerate(task.cells):
        if cell.name:
            by_name.setdefault(cell.name, []).append((cell, tried[at] if at < len(tried) else None))
    points = {name: parts[name]["points"] if parts else 1 for name in by_name}
    tests = [_test(name, points[name], each) for name, each in by_name.items()]
    shares = {name: test.pop("share") for name, test in zip(by_name, tests, strict=True)}
    if not tests:
        tests = [{"name": say("The code is filled in, and runs"), "passed": finished}]
    passed, total = all(test["passed"] for test in tests), sum(points.values())
    score = sum(points[name] * shares[name] for name in points) / total if total else int(passed)
    scale = task.config.get("points", 1) / (sum(part["points"] for part in parts.values()) or 1)
    return {
        "passed": passed,
        "score": round(score, 6) if passed or score < 1 else 0.999999,  # full marks mean a pass
        "tests": tests,
        "parts": [
            {
                **part_texts(parts[name], bool(share)),
                "points": round(points[name] * scale, 4),
                "passed": bool(share),
                "share": share,
            }
            for name, share in shares.items()
            if parts and (points[name] or "feedback" in parts[name])
        ],
    }


def placeholder_in(source: str) -> tuple[int, str] | None:
    """Its line and its text. One in a comment or a string is none."""

    def blank(prose: re.Match[str]) -> str:
        return "#" if prose[0][0] == "#" else '""' + "\n" * prose[0].count("\n")

    code = PROSE.sub(blank, source)
    found = PLACEHOLDER.search(code)
    return (code.count("\n", 0, found.start()) + 1, found[1]) if found else None


def is_finished(source: str, error: object) -> bool:
    return not error and not placeholder_in(source)
