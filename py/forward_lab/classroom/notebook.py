"""A student's work as a Jupyter notebook that runs from top to bottom, with nothing beside it."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from forward_lab.tutor.grading.showing import call_text
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.running.imports import module_name
from forward_lab.tutor.running.printed import DRAWING_FUNCTIONS
from forward_lab.tutor.words import ENGLISH, say, speaking, spoken

Json = dict[str, Any]

SET_UP = """\
import base64, os, pathlib, sys, tempfile

import numpy as np

os.chdir(tempfile.mkdtemp())  {why_here}
sys.path.insert(0, os.getcwd())


def provide(path, content):
    {purpose}
    file = pathlib.Path(path)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    sys.modules.pop(file.stem if file.suffix == ".py" else "", None)
    sys.path_importer_cache.clear()"""
DRAWING = re.compile(rf"(?<![\w.])({'|'.join(DRAWING_FUNCTIONS)})\(")


def _comment(text: str) -> str:
    return " ".join(["#", *text.split()])


def _text(source: str, code: str | None = None) -> Json:
    """Quoted code stays outside the text's direction."""
    if (language := spoken()).tag != ENGLISH.tag:
        source = f'<div lang="{language.tag}" dir="{language.direction}">\n\n{source}\n\n</div>'
    if code is not None:
        source += f"\n\n{_quoted(code)}"
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _code(source: str, may_fail: bool = False, folded: bool = False) -> Json:
    metadata: Json = {"tags": ["raises-exception"]} if may_fail else {}
    metadata |= {"jupyter": {"source_hidden": True}} if folded else {}
    empty: Json = {"execution_count": None, "outputs": []}
    return {"cell_type": "code", "metadata": metadata, "source": source.rstrip(), **empty}


def _quoted(source: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", source)))
    return f"{fence}python\n{source.rstrip()}\n{fence}"


def _literal(source: str) -> str:
    return "'''" + source.replace("\\", "\\\\").replace("'", "\\'") + "'''"


def _imports(source: str, course: list[str]) -> Iterator[str]:
    """The text is searched, not parsed, since an unfinished answer may not parse."""
    lines = re.findall(r"(?:^|[;:])\s*(?:from\s+(\w+)|import\s+([\w ,.]+))", source, re.M)
    names = set(re.findall(r"\w+", " ".join(map("".join, lines))))
    return (id for id in course if module_name(id) in names)


def _importable(exercise: Json) -> str:
    """As on the page: the student's own passing answer, or else the solution."""
    own = exercise["passed"] or "recorded" in exercise["program"]  # the solution is withheld
    return str((exercise["code"] or "") if own else exercise["program"]["solution"])


def _needs(source: str, exercise: Json, earlier: list[Json], seen: set[str]) -> Iterator[str]:
    """The lines that provide what `source` imports and reads."""
    listed, brought = {each["id"]: each for each in earlier}, exercise["program"]["imports"]
    for id in _imports(source, exercise["program"]["course"]):
        if id not in seen and (id in listed or id in brought):  # a built-in one need not be listed
            seen.add(id)
            code = _importable(listed[id]) if id in listed else brought[id]
            yield from _needs(code, listed.get(id, exercise), earlier, seen)
            yield f'provide("{module_name(id)}.py", {_literal(code)})'
    reads = re.search(r"""["'/]data["'/]""", source + exercise["program"]["cases"])
    for path, content in exercise["files"].items():
        if reads or path.endswith(".whl"):
            yield f'provide({path!r}, base64.b64decode("{content}"))'
        if path.endswith(".whl"):
            yield f"sys.path.append(os.path.abspath({path!r}))"


def _answers(answers: list[Json], questions: list[Json]) -> Iterator[str]:
    """A choice is saved as its key."""
    for number, (question, given) in enumerate(zip(questions, answers, strict=False), 1):
        choices = {
            each["key"]: re.sub(r"</?p>|\n", "", each["html"])
            for each in question.get("choices") or ()
        }
        for field, text in given.items():
            chosen = "; ".join(choices[key] for key in str(text).split() if key in choices)
            line = (
                "Question {number}: {text}"
                if field == "answer"
                else "Question {number}, {field}: {text}"
            )
            yield "- " + say(
                line, number=number, field=field, text=chosen or html.escape(str(text))
            )


def _cells(exercise: Json, earlier: list[Json]) -> Iterator[Json]:
    code, passed = exercise["code"], exercise["passed"]
    yield _text(f"## {exercise['title']}" + f"\n\n{say('Passed.')}" * passed)
    if exercise["questions"]:
        yield _text("\n".join(_answers(exercise["answers"], exercise["questions"])))
        return
    if needs := list(_needs(code, exercise, earlier, set())):
        about = _comment(say("What this exercise imports and reads."))
        yield _code("\n".join([about, *needs]), folded=True)
    if exercise["endless"]:
        yield _text(say("This code did not end when it was last run:"), code)
        return
    if drawn := sorted(set(DRAWING.findall(code))):
        yield _code(f"from matplotlib.pyplot import {', '.join(drawn)}", may_fail=True)
    yield _code(code, may_fail=not passed)
    task = task_of(exercise["program"]) if passed else None
    if task and task.examples and not callable((case := task.examples[0]).function):
        call = call_text(task, case)  # a driver's would be its docstring, which need not run
        if "<" not in call and "…" not in call:  # it is whole
            yield _code(f"{_comment(case.name)}\n{call}", may_fail=True)
    if exercise["latest"] != code:
        yield _text(say("Your latest draft differs:"), exercise["latest"])


def notebook(request: Json) -> str:
    """`exercises` is the whole course, in order. One that was not started has no `code`."""
    exercises = request["exercises"]
    about = say(
        "Run the cells in order. They need NumPy. Code that has not passed may raise an error."
    )
    set_up = SET_UP.format(
        why_here=_comment(say("so that no file of yours is overwritten")),
        purpose=_comment(
            say("Writes a data file, or an earlier exercise for a later one to import.")
        ),
    )
    cells = [_text(f"# {request['title']}\n\n{request['name']}\n\n{about}"), _code(set_up)]
    for number, exercise in enumerate(exercises):
        if exercise["code"] is not None:
            with speaking(words=exercise["program"].get("words")):
                cells += _cells(exercise, exercises[:number])
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    document = {
        "cells": [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells)],
        "metadata": {"kernelspec": kernel, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, indent=1)
