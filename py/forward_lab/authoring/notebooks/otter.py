"""The tasks of an Otter source notebook, whose cells are marked out by comments."""

import ast
import re
from typing import Any

import yaml

from forward_lab.authoring.notebooks import regions
from forward_lab.authoring.notebooks.magics import parsed, plain_python
from forward_lab.authoring.notebooks.notebook import Answer, Block, Code, Raw, Task, Test, Text

BOUNDARY = re.compile(
    r"(?is)\s*(?:```otter\s+)?#\s*(begin|end)\s+(question|solution|tests|prompt)\b(.*)"
)
SETTINGS = re.compile(r"(?i)\s*(```\w*\s+)?(#\s*assignment\s+config|begin assignment)")
IGNORED = re.compile(r"(?i)\s*##\s*ignore\s*##")
TEST_CONFIG = re.compile(
    r"(?is)\A\W*#\s*BEGIN TEST CONFIG[^\n]*\n(.*?)\n?[^\n]*#\s*END TEST CONFIG[^\n]*"
)
# Before version 4, a question's settings were in its text, and each test said that it was one.
OLD_QUESTION = re.compile(r"(?ms)^```[^\n]*\n\s*BEGIN QUESTION\s*\n(.*?)^```")
OLD_TEST = re.compile(r"(?i)\s*#+\s*(hidden\s*)?test\b[ #]*(\n|$)")
OLD_MODEL = re.compile(r"(?i)(<strong>|\*\*)solution:?(</strong>|\*\*):?")


def is_otter(cells: list[Raw]) -> bool:
    return any(_is_boundary(cell) or OLD_QUESTION.search(cell.source) for cell in cells)


def _is_boundary(cell: Raw) -> re.Match[str] | None:
    is_raw = cell.kind == "raw" or cell.source.lstrip().startswith("```otter")
    return BOUNDARY.match(cell.source) if is_raw else None


def _settings(text: str, cell: Raw) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(text.strip().removesuffix("```")) or {})
    except (yaml.YAMLError, ValueError, TypeError) as error:
        raise ValueError(f"the settings in cell {cell.number} cannot be read") from error


def _without_ignored(source: str) -> str:
    lines = regions.kept(source, "ignore", "outside").split("\n")
    return "\n".join(line for line in lines if not line.rstrip().endswith("# IGNORE"))


def _doctest(source: str, tree: ast.Module, shown: str) -> str:
    lines = []
    for statement in tree.body:
        text = ast.get_source_segment(source, statement) or ""
        first, *rest = (ast.unparse(statement) if hasattr(statement, "body") else text).split("\n")
        lines += [f">>> {first}", *(f"... {line}" for line in rest)]
    lines += [line if line.strip() else "<BLANKLINE>" for line in shown.splitlines()]
    text = "\n" + "\n".join(lines) + "\n"
    quotes = next((each for each in ('"""', "'''") if each not in text), None)
    return f"r{quotes}{text}{quotes}" if quotes else repr(text)


def _as_test(source: str, shown: str | None) -> str:
    """A lone function is given the names that its parameters have. Any other cell is a doctest."""
    tree = parsed(source)
    match tree and tree.body:
        case [ast.FunctionDef(name) as function, *rest] if len(rest) < 2 and not shown:
            names = (each.arg for each in function.args.args)
            given = ("globals()" if each == "env" else f"globals().get({each!r})" for each in names)
            is_called = rest and ast.unparse(rest[0]).startswith(f"{name}(")
            if is_called or not rest:
                return source if is_called else f"{source}\n\n\n{name}({', '.join(given)})"
        case [*_, ast.Expr(ast.Compare() | ast.BoolOp())] if shown is None:
            shown = "True"  # the notebook was saved without its outputs
    return _doctest(source, tree, shown or "") if tree else source


def _test(cell: Raw, source: str) -> tuple[Test, float | None]:
    """With the points that it states."""
    config = TEST_CONFIG.match(source)
    first, _, rest = source.partition("\n")
    is_hidden = first.lstrip().startswith("#") and bool(re.search(r"(?i)\bhidden\b", first))
    settings = _settings(config[1], cell) if config else {"hidden": is_hidden}
    code = (
        source[config.end() :]
        if config
        else rest
        if is_hidden or OLD_TEST.match(source)
        else source
    )
    code = _as_test(code.strip("\n"), cell.shown)
    public, private = ("", code) if settings.get("hidden") else (code, "")
    feedback = str(settings.get("failure_message") or "")
    return Test("", 0, public, private, feedback), settings.get("points")


def _points(total: Any, stated: list[float | None]) -> list[float]:
    """Tests that state none share what is left, or one point if nothing says otherwise."""
    if isinstance(total, list):
        total, stated = None, total
    elif isinstance(total, dict):
        total = total.get("each", 1) * len(stated)
    given = sum(filter(None, stated))
    left = (0 if given else 1) if total is None else total - given
    return [left / stated.count(None) if each is None else each for each in stated]


class _Question:
    def __init__(self, settings: dict[str, Any], blocks: list[Block], number: int) -> None:
        self.settings, self.task = (
            settings,
            Task(str(settings.get("name", f"cell-{number}")), blocks),
        )
        self.stated: list[float | None] = []

    def add(self, cell: Raw, source: str, within: str) -> None:
        task = self.task
        if within == "tests" and cell.kind == "code":
            if source.strip():
                test, points = _test(cell, source)
                task.blocks.append(test)
                self.stated.append(points)
        elif cell.kind == "code" and (within == "solution" or regions.has_solution(source)):
            task.blocks.append(regions.answer_in(source, ["..."]))
        elif within == "solution":
            before = task.model or Text("")
            task.model = Text(
                f"{before.source}\n\n{source}".strip(), before.attachments | cell.attachments
            )
        else:
            task.blocks.append(
                Code(source) if cell.kind == "code" else Text(source, cell.attachments)
            )

    def finished(self) -> list[Task]:
        task, total = self.task, self.settings.get("points")
        is_manual = self.settings.get("manual")
        if not task.answers and task.model is None and is_manual:
            task.model = Text("")
        if not task.tests:
            task.by_hand = (
                float(total if isinstance(total, int | float) else 1) if is_manual else None
            )
            return [task]
        points = _points(total, self.stated)
        for number, (test, each) in enumerate(zip(task.tests, points, strict=True), start=1):
            is_one = self.settings.get("all_or_nothing")
            test.name = task.name if is_one else f"{task.name} - {number}"
            test.points = each
        task.model = None
        return [task]


def tasks_in(cells: list[Raw]) -> tuple[list[Task], list[Block]]:
    """With what follows the last."""
    tasks: list[Task] = []
    pending: list[Block] = []
    question: _Question | None = None
    within, is_old = "", not any(map(_is_boundary, cells))
    for cell in cells:
        if IGNORED.match(cell.source) or SETTINGS.match(cell.source):
            continue
        source = _without_ignored(cell.source)
        source = plain_python(source) if cell.kind == "code" else source
        boundary, old = _is_boundary(cell), OLD_QUESTION.search(source) if is_old else None
        edge, kind = (boundary[1].lower(), boundary[2].lower()) if boundary else ("", "")
        if is_old and question:
            is_answered = question.task.answers or question.task.model
            within = "tests" if OLD_TEST.match(source) else "" if is_answered else "solution"
            source = OLD_MODEL.sub("", source) if within == "solution" else source
        if question and (kind == "question" or old or (is_old and not within)):
            tasks += question.finished()
            question = None
        if old or (edge, kind) == ("begin", "question"):
            pending += [Text(OLD_QUESTION.sub("", source), cell.attachments)] if old else []
            settings = _settings(old[1] if old else boundary[3] if boundary else "", cell)
            question, pending = _Question(settings, pending, cell.number), []
        if boundary or old:
            within = kind if edge == "begin" else ""
        elif question:
            question.add(cell, source, within)
        elif cell.kind == "code" and regions.has_solution(source):
            answer: Answer = regions.answer_in(source, ["..."])
            tasks, pending = [*tasks, Task(f"cell-{cell.number}", [*pending, answer])], []
        elif cell.kind != "raw" or source.strip():
            pending.append(Code(source) if cell.kind == "code" else Text(source, cell.attachments))
    return tasks + (question.finished() if question else []), pending
