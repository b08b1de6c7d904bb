"""A signature and one line of help, for a real object or for a learner's own definition."""

import ast
import inspect
import re
from contextlib import suppress
from typing import Any

import numpy as np

from forward_lab.tutor.running.printed import DRAWING_FUNCTIONS, HELP
from forward_lab.tutor.words import say

MAX_HELP = 160
# Options that nearly every NumPy function has, and that no learner needs.
CLUTTER = {"self", "out", "where", "casting", "order", "subok", "like", "device", "signature"}


def _docstring(thing: Any) -> str:
    if isinstance(thing, ast.FunctionDef | ast.ClassDef):
        return ast.get_docstring(thing) or ""
    described = callable(thing) or inspect.ismodule(thing) or inspect.isdatadescriptor(thing)
    return inspect.cleandoc(thing.__doc__ or "") if described else ""


def _written(call: str) -> list[str]:
    """The parameters in the text of a signature."""
    inside = re.sub(r"=\([^()]*\)", "=…", call[call.index("(") + 1 :]).partition(")")[0]
    return [each.strip(" []") for each in inside.split(",")]


def _declared(node: ast.FunctionDef | ast.ClassDef) -> list[str]:
    if isinstance(node, ast.ClassDef):
        made = [n for n in node.body if isinstance(n, ast.FunctionDef) and n.name == "__init__"]
        return _declared(made[0]) if made else []
    for each in ast.walk(node.args):
        if isinstance(each, ast.arg):
            each.annotation = None
    return _written(f"({ast.unparse(node.args)})")


def _reported(thing: Any) -> list[str] | None:
    """What is written in C may give its signature only at the head of its docstring."""
    if isinstance(thing, np.ufunc):
        return ["x"] if thing.nin == 1 else [f"x{n + 1}" for n in range(thing.nin)]
    if head := re.match(r"[\w.]+\([^\n]*(\n[^\n]+)*", _docstring(thing)):
        return _written(head[0])
    with suppress(ValueError, TypeError):
        return [
            re.sub("=<no value>|=<class .*", "=…", str(each.replace(annotation=each.empty)))
            for each in inspect.signature(thing).parameters.values()
        ]
    return None


def parameters(thing: Any) -> list[str] | None:
    """Each as it is written, with its default. None for what cannot be called."""
    if isinstance(thing, ast.FunctionDef | ast.ClassDef):
        return [each for each in _declared(thing) if each not in ("", "self")]
    found = _reported(thing) if callable(thing) else None
    hidden = CLUTTER | {"", "/", "*", "**kwargs"}
    return found and [each for each in found if each.partition("=")[0] not in hidden]


def summary(thing: Any) -> str:
    """The first sentence that is neither a signature nor a heading."""
    if any(thing is each for each in DRAWING_FUNCTIONS.values()):
        return say(HELP[thing.__name__][1])
    for paragraph in re.split(r"\n\s*\n", _docstring(thing)):
        prose = re.sub(r"^([\w.]+\([^)]*\)+.*\n?)+", "", paragraph.strip())
        if prose.strip() and not re.search(r"^(===|---|--$)", prose, re.M):
            sentence = re.split(r"(?<=[a-z`)]{2}\.)\s", " ".join(prose.split()))[0]
            sentence = re.sub(r":\w+:|`", "", sentence)
            return sentence if len(sentence) <= MAX_HELP else f"{sentence[:MAX_HELP]}…"
    return ""
