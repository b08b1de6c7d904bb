"""What has to run before a task: the notebook's earlier statements, and the earlier answers."""

import ast
import re
import symtable
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from forward_lab.authoring.exercise import imported_names
from forward_lab.authoring.notebooks.magics import parsed

GRADERS = re.compile(r"\b(otter|grader)\b[.\s]|import otter")
SHOWING = re.compile(r"(print|display|help|imshow|plot|show)\(|(plt|pyplot|ax\w*|fig\w*)\b[.\[]")


@dataclass(eq=False)
class Step:
    text: str
    sets: set[str]  # and what it may change
    uses: set[str]
    is_optional: bool = False  # it is there only for a task that needs it
    lacks: str = ""  # why it cannot run
    exercise: str = ""  # the one whose answer it runs


def words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def names_set(source: str) -> set[str]:
    """Those that it binds at the top, and those whose items or attributes it may change there."""
    names = set()
    with suppress(SyntaxError):
        symbols = symtable.symtable(source, "cell", "exec").get_symbols()
        names = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    tree = parsed(source)
    for statement in tree.body if tree else ():
        nodes = () if isinstance(statement, ast.FunctionDef | ast.ClassDef) else ast.walk(statement)
        for node in nodes:
            is_written = isinstance(getattr(node, "ctx", None), ast.Store)
            is_method = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
            if (is_written or is_method) and (root := re.match(r"(\w+)[.\[]", ast.unparse(node))):
                names.add(root[1])
    return names


def _only_shows(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        return bool(SHOWING.match(ast.unparse(statement)))
    return isinstance(statement, ast.Expr | ast.Assert | ast.Pass)


def steps_in(source: str, is_optional: bool = False) -> Iterable[Step]:
    """Each module of an import is a step, so that one that is not there costs no other."""
    tree = parsed(source)
    for statement in (each for each in (tree.body if tree else ()) if not _only_shows(each)):
        decorators = "".join(
            f"@{ast.unparse(each)}\n" for each in getattr(statement, "decorator_list", ())
        )
        texts = [decorators + (ast.get_source_segment(source, statement) or "")]
        if isinstance(statement, ast.Import):
            texts = [f"import {ast.unparse(alias)}" for alias in statement.names]
        for text in (each for each in texts if not GRADERS.search(each)):
            is_import = isinstance(statement, ast.Import | ast.ImportFrom)
            yield Step(text, names_set(text), words_in(text), is_optional and not is_import)


def missing_modules(source: str, available: set[str]) -> list[str]:
    return sorted(set(imported_names(source)) - available)


def needed(steps: list[Step], wanted: set[str]) -> list[Step]:
    """Those that set a name which is wanted, or which such a step uses."""
    wanted, found = set(wanted), []
    for step in reversed(steps):
        if step.sets & wanted:
            found.append(step)
            wanted |= step.uses
    return found[::-1]


def before(steps: list[Step], wanted: set[str]) -> list[Step]:
    usual = [step for step in steps if not step.is_optional and not step.lacks]
    wanted = wanted.union(*(step.uses for step in usual))
    chosen = {*usual, *needed([step for step in steps if not step.lacks], wanted)}
    texts = set()
    kept = []
    for step in (step for step in steps if step in chosen):
        if not (step.text.startswith("import ") and step.text in texts):
            kept.append(step)
        texts.add(step.text)
    return kept
