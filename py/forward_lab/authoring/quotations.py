"""Looks through all that a site will ship for a copy of any withheld solution."""

import ast
import base64
import html
import io
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import pypdf

from forward_lab.authoring.exercise import Exercise, load_entry
from forward_lab.authoring.files import ExerciseError
from forward_lab.authoring.outline import is_built_in
from forward_lab.tutor.grading.task import task_of

STEPS = ast.Return | ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Expr
OPERATIONS = ast.BinOp | ast.Call | ast.Subscript | ast.Compare | ast.BoolOp | ast.AugAssign
TELLING = 3  # operations
GAP = r"[\s#>,]*"  # code may be laid out anew, commented out or quoted
NOT_LONGER = r"(?![\w(\[]|\.\w|[ \t]*[-+*/@]+[ \t]*[\w(])"  # `x * x + 1` is another formula
COMMENT = re.compile(r"#.*")
SVG = re.compile(r"data:image/svg\+xml;base64,([A-Za-z\d+/=]+)")
# What Markdown makes of code that is not marked as code, and what colours the rest.
TAGS = {r"</?em>": "*", r"</?strong>": "**", r"</?span\b[^<>]*>": "", r"</?\w[^<>]*>": "\n"}
TYPESET = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "−": "-", "∗": "*", "ﬁ": "fi", "ﬂ": "fl"}
)


class Secret(NamedTuple):
    """A function or a class that learners are to write."""

    exercise: str
    name: str
    steps: list[re.Pattern[str]]  # a text that has them all gives it away


def _levelled(text: str) -> str:
    return text.replace("__", "**").replace("'", '"')


def _pattern(source: str, node: ast.AST, variables: set[str]) -> re.Pattern[str]:
    """Each of the variables may go by any other name."""
    code = _levelled(COMMENT.sub("", ast.get_source_segment(source, node) or ""))
    tokens, met, parts = re.findall(r"\w+|[^\s,]", code), list[str](), []
    for before, token in pairwise(["", *tokens]):
        if token not in variables or before == ".":
            parts.append(re.escape(token))
        elif token in met:
            parts.append(rf"(?P=v{met.index(token)})\b")
        else:
            parts.append(rf"(?P<v{len(met)}>\b[^\W\d]\w*+)")
            met.append(token)
    return re.compile(GAP.join(parts) + NOT_LONGER)


def _variables(function: ast.AST, steps: list[ast.AST]) -> set[str]:
    """None, if its steps are so few that other code has them by chance, as it has `a @ b + c`."""
    if sum(isinstance(n, OPERATIONS) for step in steps for n in ast.walk(step)) < TELLING:
        return set()
    nodes = list(ast.walk(function))
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return stored | {n.arg for n in nodes if isinstance(n, ast.arg)}


def _is_step(node: ast.AST) -> bool:
    return isinstance(node, STEPS) and any(isinstance(each, OPERATIONS) for each in ast.walk(node))


def _nodes_of(starter: str) -> set[str]:
    with suppress(SyntaxError):  # a notebook's may have a gap in the middle of a line
        return {ast.dump(node) for node in ast.walk(ast.parse(starter))}
    return set()


def whole_answer(id: str, starter: str, solution: str) -> Iterator[Secret]:
    """An answer to test cells need not be a function, so all that it adds is one secret."""
    tree, given = ast.parse(solution), _nodes_of(starter)
    steps = (n for n in ast.walk(tree) if _is_step(n) or isinstance(n, ast.Assign | ast.Return))
    new = [each for each in steps if ast.dump(each) not in given]
    if sum(isinstance(node, OPERATIONS) for step in new for node in ast.walk(step)) >= TELLING:
        yield Secret(id, "solution.py", [_pattern(solution, each, set()) for each in new])


def _secrets(exercise: Exercise) -> Iterator[Secret]:
    if exercise.has_cells:
        yield from whole_answer(exercise.id, exercise.starter, exercise.solution)
        return
    with exercise.as_shipped():
        asked = {exercise.config["function"], *task_of(exercise.program()).required_names()}
    body, given = ast.parse(exercise.solution).body, _nodes_of(exercise.starter)
    for node in (each for each in body if isinstance(each, ast.FunctionDef | ast.ClassDef)):
        if node.name in asked and ast.dump(node) not in given:
            new = [
                each for each in ast.walk(node) if _is_step(each) and ast.dump(each) not in given
            ]
            # The mend of a bug may only move a line, and then it takes the whole to show it.
            variables = _variables(node, new)
            steps = [_pattern(exercise.solution, each, variables) for each in new or [node]]
            yield Secret(exercise.id, node.name, steps)


def secrets_around(exercises: list[Exercise]) -> list[Secret]:
    """Those of the whole course, even when a part of it is built."""
    known = {each.id: each for one in exercises for each in (*one.imports.values(), one)}
    outline = exercises[0].outline
    secrets: list[Secret] = []
    for entry in (entry for entry in outline.entries if entry.id not in known):
        with suppress(ExerciseError):  # its own check names the fault
            known[entry.id] = load_entry(entry, outline)
    for each in known.values():
        if each.is_withheld and not (each.is_quiz or is_built_in(each.folder)):
            secrets += _secrets(each)
    return secrets


def _texts(value: Any) -> Iterator[str]:
    """From data or a file. A notebook is JSON, and a wheel or a Word document is a zip."""
    if isinstance(value, str):
        yield value
        for picture in SVG.findall(value):
            with suppress(ValueError):
                yield from _texts(base64.b64decode(picture))
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif isinstance(value, bytes):
        yield value.replace(b"\0", b"").decode(errors="replace")  # code in UTF-16 reads too
        with suppress(ValueError):
            yield from _texts(json.loads(value))
        if value.startswith(b"%PDF"):
            with suppress(Exception):  # a damaged or locked one fails in many ways
                pages = pypdf.PdfReader(io.BytesIO(value)).pages
                yield from (page.extract_text().translate(TYPESET) for page in pages)
        with (
            suppress(zipfile.BadZipFile, RuntimeError),  # no zip, or a locked one
            zipfile.ZipFile(io.BytesIO(value)) as archive,
        ):
            for name in archive.namelist():
                yield from _texts(archive.read(name))


def is_quoted(secrets: list[Secret], shipped: Any) -> list[Secret]:
    """Those that some data or a file gives away."""
    shown = text = "\n".join(_texts(shipped)) if secrets else ""
    for tag, typed in TAGS.items():
        shown = re.sub(tag, typed, shown)
    readings = {_levelled(each) for each in (text, html.unescape(shown))}
    readings |= {COMMENT.sub("", each) for each in readings}
    return [each for each in secrets if all(any(map(step.search, readings)) for step in each.steps)]


def refuse_quotations(secrets: list[Secret], source: Path, shipped: Any) -> None:
    """`shipped` is what the site holds of the file `source`."""
    if is_built_in(source):  # those are public, and a teacher cannot edit them
        return
    for exercise, name, _ in is_quoted(secrets, shipped):
        raise ExerciseError(
            f"{source}: it quotes or links to the withheld solution of {exercise}, and would "
            f"publish `{name}`. Only that exercise's solution.py and `## Worked solution` are "
            "kept out of the site."
        )
