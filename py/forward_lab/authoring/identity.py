"""What stored work needs to know about the exercise that it was done for."""

import ast
import doctest
import json
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from forward_lab.authoring.addresses import short_hash
from forward_lab.authoring.exercise import Exercise
from forward_lab.authoring.wording import said
from forward_lab.tutor.grading.questions import choice_key, kind_of
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.running.asserts import doctest_in
from forward_lab.tutor.running.cells import cells_in
from forward_lab.tutor.values import leaves_of
from forward_lab.tutor.words import ENGLISH, speaking

# Any other field of exercise.toml may change a score.
PRESENTATION = {"id", "title", "order", "difficulty", "minutes", "figures", "start", "returns"}
PRESENTATION |= {"points", "solution", "show_fix"}
QUESTION_PROSE = {"text", "feedback", "model"}


def _digest(value: Any, length: int) -> str:
    return short_hash(json.dumps(value, sort_keys=True).encode())[:length]


class _WithoutProse(ast.NodeTransformer):
    """Drops docstrings and all that is said, and puts what `names` gives for each name."""

    def __init__(self, tree: ast.Module, names: Mapping[str, str]) -> None:
        self.said, self.names = set(said(tree)), names

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        is_prose = isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
        return None if is_prose else self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        return self.generic_visit(ast.Assert(node.test, None))

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        return None if ast.unparse(node.targets[0]) == "MISTAKES" else self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if ast.unparse(node.func) == "Case":
            node.args = node.args[1:]
        return self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if isinstance(node.value, str) and node.value in self.names:
            return ast.Constant(self.names[node.value])
        return ast.Constant("") if node in self.said else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        pieces = [each.value if isinstance(each, ast.Constant) else None for each in node.values]
        pattern = "".join(re.escape(each) if isinstance(each, str) else ".*" for each in pieces)
        is_name = " " in pattern and any(re.fullmatch(pattern, name) for name in self.names)
        return ast.Constant("") if is_name or node in self.said else node


def _graded(source: str, names: Mapping[str, str] | None = None) -> str:
    tree = ast.parse(source)
    return ast.unparse(_WithoutProse(tree, names or {}).visit(tree))


def _graded_cells(source: str, parts: list[str]) -> list[Any]:
    """Each with the place of its name, its code and its doctests."""
    cells = cells_in(source)
    names = [*dict.fromkeys(["", *parts, *(cell.name for cell in cells)])]
    graded = []
    for cell in cells:
        examples = doctest.DocTestParser().get_examples(doctest_in(cell.source) or "")
        tried = [(example.source, example.want) for example in examples]
        graded.append([names.index(cell.name), _graded(cell.source), tried])
    return graded


def _names(exercise: Exercise, parts: list[str]) -> dict[str, str]:
    """Nothing for a case's name and its place for a part's, unless one is an argument too."""
    if exercise.has_cells or exercise.is_quiz:
        return {}
    with exercise.as_shipped(), speaking(ENGLISH):
        cases = task_of(exercise.program()).cases
    given = leaves_of([[case.args, [*case.args], case.function] for case in cases])
    arguments = {each for each in given if isinstance(each, str)}
    names = {case.name: "" for case in cases} | {name: str(at) for at, name in enumerate(parts)}
    return {name: place for name, place in names.items() if name not in arguments}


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
    parts = [part["name"] for part in config.get("parts", ())]
    config["parts"] = [part | {"name": None, "feedback": None} for part in config.get("parts", ())]
    marked = () if exercise.is_withheld else config.get("questions", ())
    config["questions"] = sorted(map(_marking, marked))
    data = {name: short_hash(path.read_bytes()) for name, path in exercise.data_files.items()}
    cases = _graded(exercise.cases, _names(exercise, parts))
    sources: list[Any] = [] if exercise.is_quiz else [_graded(exercise.solution), cases]
    if exercise.has_cells:
        sources += [_graded(exercise.before), _graded_cells(exercise.tests, parts)]
    sources += [_graded(each.solution) for each in exercise.imports.values()]
    published: dict[str, Any] = {"version": _digest([config, data, sources], 8)}
    if exercise.is_quiz:
        published["questionKeys"] = [
            f"{_question_key(each)}-{_spelling(each)}{'' if exercise.is_withheld else _plan(each)}"
            for each in exercise.config["questions"]
        ]
    return published
