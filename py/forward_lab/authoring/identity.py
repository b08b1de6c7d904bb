"""What stored work needs to know about the exercise that it was done for."""

import ast
import json
import re
from collections import Counter
from collections.abc import Collection
from typing import Any

from forward_lab.authoring.addresses import short_hash
from forward_lab.authoring.exercise import Exercise
from forward_lab.authoring.wording import said
from forward_lab.tutor.grading.questions import choice_key, kind_of
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.values import leaves_of
from forward_lab.tutor.words import ENGLISH, speaking

# Any other field of exercise.toml may change a score.
PRESENTATION = {"id", "title", "order", "difficulty", "minutes", "figures", "start", "returns"}
PRESENTATION |= {"points", "solution", "show_fix"}
QUESTION_PROSE = {"text", "feedback", "model"}


def _digest(value: Any, length: int) -> str:
    return short_hash(json.dumps(value, sort_keys=True).encode())[:length]


class _WithoutProse(ast.NodeTransformer):
    """Drops docstrings, the names of cases and all that is said, none of which is graded."""

    def __init__(self, tree: ast.Module, names: Collection[str]) -> None:
        self.said, self.names = set(said(tree)), names

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        return None if ast.unparse(node.targets[0]) == "MISTAKES" else self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if ast.unparse(node.func) == "Case":
            node.args = node.args[1:]
        return self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        is_name = isinstance(node.value, str) and node.value in self.names
        return ast.Constant("") if is_name or node in self.said else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        pieces = [each.value if isinstance(each, ast.Constant) else None for each in node.values]
        pattern = "".join(re.escape(each) if isinstance(each, str) else ".*" for each in pieces)
        is_name = " " in pattern and any(re.fullmatch(pattern, name) for name in self.names)
        return ast.Constant("") if is_name or node in self.said else node


def _graded(source: str, names: Collection[str] = ()) -> str:
    tree = ast.parse(source)
    return ast.unparse(_WithoutProse(tree, names).visit(tree))


def _names(exercise: Exercise) -> set[str]:
    """Those of its cases, which a helper may be given, unless one is an argument too."""
    if exercise.has_cells or exercise.is_quiz:
        return set()
    with exercise.as_shipped(), speaking(ENGLISH):
        cases = task_of(exercise.program()).cases
    given = leaves_of([[case.args, [*case.args], case.function, case.part] for case in cases])
    return {case.name for case in cases} - {each for each in given if isinstance(each, str)}


def _question_key(question: dict[str, Any]) -> str:
    """The subject, then the fields, so that answers outlast a change to the fields alone.

    Neither depends on what is right, which could be worked out from the key.
    """
    about = ("sizes", "examples", "convention") if "ask" in question else ("text", "code")
    subject = question.get("id") or {name: question[name] for name in about if name in question}
    fields = question.get("ask") or sorted(map(choice_key, question.get("choices", ())))
    return f"{_digest(subject, 6)}-{_digest(fields, 3)}"


def _spelling(question: dict[str, Any]) -> str:
    """What mending a typo leaves as it is, then a count of the letters, which it hardly changes."""
    text = question.get("text", "")
    maths = re.findall(r"\$[^$]*\$|`[^`]*`|-?\d+|[+/<>=^]|\b[^\Wa]\b", text)
    given = [question.get(name) for name in ("code", "sizes", "examples", "convention")]
    counts = Counter(ord(letter) % 26 for letter in text.casefold() if letter.isalpha())
    letters = "".join(f"{counts[letter] % 16:x}" for letter in range(26))
    return f"{_digest([kind_of(question), maths, given], 4)}-{letters}"


def _marking(question: dict[str, Any]) -> str:
    graded = {name: value for name, value in question.items() if name not in QUESTION_PROSE}
    graded["choices"] = [n for n, each in enumerate(graded.get("choices", ())) if each.get("right")]
    return _digest([_question_key(question) if "ask" in question else None, graded], 8)


def _plan(question: dict[str, Any]) -> str:
    """What lets an answer follow any rewording. It would give a withheld quiz's answers away."""
    return "".join([" ", _marking(question)[:4], *map(choice_key, question.get("choices", ()))])


def identity(exercise: Exercise) -> dict[str, Any]:
    """`version` changes with what grades the exercise on the page, and not with its prose."""
    config = {name: value for name, value in exercise.config.items() if name not in PRESENTATION}
    config["parts"] = [part | {"feedback": None} for part in config.get("parts", ())]
    marked = () if exercise.is_withheld else config.get("questions", ())
    config["questions"] = sorted(map(_marking, marked))
    data = {name: short_hash(path.read_bytes()) for name, path in exercise.data_files.items()}
    cases = _graded(exercise.cases, _names(exercise))
    sources = [] if exercise.is_quiz else [_graded(exercise.solution), cases]
    if exercise.has_cells:  # a doctest is a docstring, and a cell's name is a comment
        sources += [_graded(exercise.before), exercise.tests]
    sources += [_graded(each.solution) for each in exercise.imports.values()]
    published: dict[str, Any] = {"version": _digest([config, data, sources], 8)}
    if exercise.is_quiz:
        published["questionKeys"] = [
            f"{_question_key(each)}-{_spelling(each)}{'' if exercise.is_withheld else _plan(each)}"
            for each in exercise.config["questions"]
        ]
    return published
