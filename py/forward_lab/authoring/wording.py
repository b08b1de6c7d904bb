"""Finds the text for users in Python and JavaScript source."""

import ast
import re
import unicodedata
from collections.abc import Iterator, Mapping

Source = str | tuple[str, str]  # a text, or its singular and its plural
Places = tuple[int | str, ...]  # the arguments that hold text, by position and by name

SPEAKERS: dict[str, Places] = {
    "say_count": (1, 2),
    **dict.fromkeys(("say", "wording", "translated"), (0,)),
    "Mistake": (1, 2, "what", "why"),
    "Remark": (0, "text"),
}
VIEWS: dict[str, Places] = {
    **dict.fromkeys(("Slider", "Number", "Button", "Choice", "Text", "File"), (0, "label")),
    **dict.fromkeys(("heat_map", "bars", "table", "tokens", "graph"), ("title", "note")),
    "lines": ("title", "note", "x", "y"),
    **dict.fromkeys(("passage", "progress"), ("title", "note")),
    "Axis": (0, "label"),
    "Line": (2, "name"),
}
QUOTED = r"""\s*("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
SAID_IN_JAVASCRIPT = re.compile(
    rf"\b(?:say|sayRich|wording)\({QUOTED}|\bsayCount\([^\"'`;]+?,{QUOTED},{QUOTED}"
)


def singular(source: Source) -> str:
    return source if isinstance(source, str) else source[0]


def is_caseless(text: str) -> bool:
    """Whether it has a script such as Japanese or Arabic, which code has not: it marks prose."""
    return not text.isascii() and any(unicodedata.category(each) == "Lo" for each in text)


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _called(node: ast.AST) -> str:
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""


def _choices(node: ast.expr) -> Iterator[ast.expr]:
    """What an expression is made of, such as both sides of `a if … else b`."""
    if isinstance(node, ast.IfExp):
        yield from (*_choices(node.body), *_choices(node.orelse))
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mult):
        yield from (*_choices(node.left), *_choices(node.right))
    else:
        yield node


def _assigned(scope: ast.AST, name: str) -> Iterator[ast.expr]:
    for node in ast.walk(scope):
        if isinstance(node, ast.Assign | ast.AugAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            if name in map(ast.unparse, targets):
                yield from _choices(node.value)


def said(tree: ast.Module, speakers: Mapping[str, Places] = SPEAKERS) -> list[ast.expr]:
    """The strings that are given to `say` and its like, directly or through a name."""
    found: list[ast.expr] = []
    constants = ast.Module([each for each in tree.body if isinstance(each, ast.Assign)], [])
    for scope in tree.body:
        for call in (node for node in ast.walk(scope) if isinstance(node, ast.Call)):
            places = speakers.get(_called(call), ())
            given = [*enumerate(call.args), *((each.arg, each.value) for each in call.keywords)]
            for each in (c for place, value in given if place in places for c in _choices(value)):
                found.append(each)
                if isinstance(each, ast.Name):
                    found += [*_assigned(scope, each.id), *_assigned(constants, each.id)]
    return [each for each in found if _is_text(each) or isinstance(each, ast.JoinedStr)]


def begins_a_sentence(text: str) -> bool:
    """With a capital, code or a blank, and has more words to come."""
    prose = re.sub(r"`[^`]*`|\{[^}]*\}", "X", text).lstrip("¿¡")
    goes_on = bool(re.search(r" [^\W\dA-Z_]{2}|\w{4} X", prose))
    return "\n" not in text and ((prose[:1].isupper() and goes_on) or is_caseless(prose))


def in_python(source: str, only_said: bool = False) -> list[Source]:
    """All that is said, and any other string that begins as a sentence does."""
    tree = ast.parse(source)
    spoken = set(said(tree, SPEAKERS if only_said else SPEAKERS | VIEWS))
    skipped: set[ast.AST] = set()
    found: dict[tuple[int, int], Source] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr | ast.JoinedStr):  # a docstring, or pieces of a text
            skipped.update(ast.iter_child_nodes(node))
        elif isinstance(node, ast.Call) and ast.unparse(node.func).startswith("re."):
            skipped.update(node.args[:1])
        elif isinstance(node, ast.Call) and _called(node) == "Text":  # what it starts with is data
            skipped.update(node.args[1:], (k.value for k in node.keywords if k.arg == "value"))
        elif isinstance(node, ast.Call) and _called(node) == "say_count":
            one, many = (getattr(each, "value", None) for each in node.args[1:3])
            if isinstance(one, str) and isinstance(many, str):
                found[node.lineno, node.col_offset] = one, many
                skipped.update(node.args)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in skipped:
            has_words = re.search(r"[^\W\d]", re.sub(r"\{[^}]*\}", "", node.value))
            if has_words if node in spoken else not only_said and begins_a_sentence(node.value):
                found[node.lineno, node.col_offset] = node.value
    return [found[place] for place in sorted(found)]


def in_javascript(source: str) -> list[Source]:
    """The quoted strings that are given directly to `say` and its like."""
    return [
        ast.literal_eval(text) if text else (ast.literal_eval(one), ast.literal_eval(many))
        for text, one, many in SAID_IN_JAVASCRIPT.findall(source)
    ]
