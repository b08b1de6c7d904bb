"""The `>>>` prompt: what was typed or pasted there, and what it shows."""

import ast
import codeop
import math
import re
import sys
import textwrap
import warnings
from types import CodeType
from typing import Any

from forward_lab.tutor.running.imports import Imports
from forward_lab.tutor.running.learner import frames_of, line_of, report_error, source_lines
from forward_lab.tutor.running.limits import PROMPT_FILENAME, time_limit
from forward_lab.tutor.running.namespaces import learner_of
from forward_lab.tutor.running.output import RollingOutput, live
from forward_lab.tutor.running.printed import VIEWS, entries
from forward_lab.tutor.words import say

FIRST_PROMPT = re.compile(r"\s*(>>>|In \[[\d ]*\]:)( |$)?")
NEXT_PROMPT = re.compile(r"\s*\.\.\.:?( |$)")
# Python would take `In [1]: a` for an annotation.
NOTEBOOK_PROMPT = re.compile(r"^In \[[\d ]*\]:", re.MULTILINE)
QUESTION = re.compile(r"\?+([\w.]+)|([\w.]+)\?+")
NOTEBOOK_COMMAND = re.compile(r"\s*(%%?|!)[a-z]+")


def _without_prompts(lines: list[str]) -> list[str]:
    """A copied session's statements, without their prompts or the answers between them."""
    kept, inside, in_cell = [], False, False
    for line in lines:
        prompt = FIRST_PROMPT.match(line) or (NEXT_PROMPT.match(line) if inside else None)
        inside = bool(prompt)
        if prompt:
            kept.append(line[prompt.end() :])
            in_cell = line.rstrip().endswith("]:") and not kept[-1].strip()  # its code is below
        elif in_cell := in_cell and not line.startswith("Out["):
            kept.append(line)
    return kept


def _parses(code: str) -> bool:
    try:
        ast.parse(code)
    except SyntaxError:
        return False
    return True


def _as_meant(typed: str) -> str:
    """What was pasted, without what came along from a page or from another console.

    A selection often starts after the first line's prompt or indentation.
    """
    lines = source_lines(typed.removeprefix("\ufeff").replace("\u00a0", " "))
    lines = [line for line in lines if not line.lstrip().startswith("```")]
    code = textwrap.dedent("\n".join(lines))
    if _parses(code) and not NOTEBOOK_PROMPT.search(code):  # any others are inside a docstring
        return code
    if question := QUESTION.fullmatch(code.strip()):
        return f"help({question[1] or question[2]})"
    if any(map(FIRST_PROMPT.match, lines)):
        if not FIRST_PROMPT.match(code.lstrip()):
            lines[0] = f">>> {lines[0]}"
        return textwrap.dedent("\n".join(_without_prompts(lines)))
    first, _, rest = code.partition("\n")
    aligned = f"{first}\n{textwrap.dedent(rest)}"
    return aligned if _parses(aligned) else code


def _statements(code: str, ended: bool) -> list[CodeType] | None:
    """None while there is more to come. Only an expression outside any block shows its value."""
    if not ended and codeop.compile_command(code, PROMPT_FILENAME, "exec") is None:
        return None
    return [
        compile(ast.Interactive([each]), PROMPT_FILENAME, "single", dont_inherit=True)
        if isinstance(each, ast.Expr)
        else compile(ast.Module([each], []), PROMPT_FILENAME, "exec", dont_inherit=True)
        for each in ast.parse(code, PROMPT_FILENAME).body
    ]


def _failed_line(error: BaseException, code: str) -> str:
    """Which of several lines it was. The first frame is the statement that was running."""
    running = (line_of(entry) for file, entry in frames_of(error) if file == PROMPT_FILENAME)
    number = (error.lineno if isinstance(error, SyntaxError) else None) or next(running, None)
    lines = code.rstrip().split("\n")
    if not number or len(lines) == 1:
        return ""
    number = min(number, len(lines))
    line = lines[number - 1].strip()[:200]
    return say("Line {number} of what you entered: {code}", number=number, code=line) + "\n"


def _about_commands(error: BaseException) -> str:
    command = isinstance(error, SyntaxError) and NOTEBOOK_COMMAND.match(error.text or "")
    if not command:
        return ""
    why = "{command} is a notebook command. This console takes plain Python."
    return "\n" + say(why, command=command[0].strip())


def _display(value: Any) -> None:
    """What a call of matplotlib's gives back is not worth a line."""
    if not type(value).__module__.startswith(VIEWS):
        sys.__displayhook__(value)


def evaluate(session: str, source: str, typed: str, imports: Imports | None) -> dict[str, Any]:
    """It has no time limit but Stop."""
    output, code = RollingOutput(), typed

    def run_all(statements: list[CodeType], names: dict[str, Any]) -> None:
        sys.displayhook = _display
        try:
            for statement in statements:
                exec(statement, names)
        finally:
            sys.displayhook = sys.__displayhook__

    try:
        with warnings.catch_warnings(action="ignore"):
            code = _as_meant(typed)
            statements = _statements(code, ended=not source_lines(typed)[-1].strip())
        if statements is None:
            return {"incomplete": True, "transcript": []}
        with time_limit(math.inf), live():
            learner = learner_of(session, source, imports)
            error = learner.attempt(lambda: run_all(statements, vars(learner.module)), output).error
    except (SyntaxError, ValueError, RecursionError, MemoryError) as raised:
        error = raised
    transcript = entries(output.text())
    if error:
        text = _failed_line(error, code) + report_error(error, source)["traceback"]
        transcript.append({"kind": "error", "text": text + _about_commands(error)})
    return {"incomplete": False, "code": code.strip(), "transcript": transcript}
