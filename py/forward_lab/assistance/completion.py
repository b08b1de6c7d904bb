"""What could be typed at the cursor, and what the call around it takes."""

import ast
import keyword
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from forward_lab.assistance import manual
from forward_lab.assistance.scope import BUILTINS, Definition, Imported, Name, Scope, readable
from forward_lab.tutor.words import say

MAX_EXPRESSION = 300  # characters
# These come first among NumPy's five hundred names.
EVERYDAY = re.compile(
    "T|abs|append|arange|argmax|array|asarray|clip|copy|default_rng|dot|exp|eye|len|linspace|log|"
    "max|maximum|mean|min|minimum|normal|ones|print|random|range|reshape|return|round|shape|sqrt|"
    "standard_normal|std|sum|tanh|where|zeros|zeros_like"
)
TEXT = re.compile(r"""#.*|(?s:'''.*?'''|\"\"\".*?\"\"\")|'(\\.|[^'\\\n])*'|"(\\.|[^"\\\n])*\"""")
NEW_NAME = re.compile(r"\b(def|class|as|for|lambda|import|from) +\w*$")


def _unclosed(code: str) -> list[int]:
    """The places of the brackets that are still open at its end."""
    opened: list[int] = []
    for bracket in re.finditer(r"[][(){}]", code):
        if bracket[0] in "([{":
            opened.append(bracket.start())
        elif opened:
            opened.pop()
    return opened


def _last_operand(code: str) -> ast.expr | None:
    """The `np.exp(Z)` of `1 + np.exp(Z)`."""
    code, depth = code[-MAX_EXPRESSION:], 0
    start = len(code)
    while start and (depth or re.match(r"""[\w.'")\]}]""", code[start - 1])):
        start -= 1
        depth += (code[start] in ")]}") - (code[start] in "([{")
    with suppress(SyntaxError, ValueError):
        return ast.parse(code[start:], mode="eval").body
    return None


class Cursor:
    def __init__(self, before: str, after: str, example: Mapping[str, Any]) -> None:
        # With comments gone and strings emptied, every bracket and dot that is left is code.
        code = TEXT.sub(lambda text: "" if text[0][0] == "#" else '""', before)
        self._word = re.split(r"\W", code[-MAX_EXPRESSION:])[-1]
        self._lead = code.removesuffix(self._word)
        lines = (before + after).split("\n")
        at = before.count("\n")
        indent = len(lines[at]) - len(lines[at].lstrip())
        if lines[at].strip() == self._word:
            lines[at] = " " * indent + "pass"
        self._scope = Scope(readable(lines), at + 1, indent, example)
        if self._scope.names.get(self._word, Name("")).set_on == at + 1:
            del self._scope.names[self._word]  # it is the very word that is being typed

    def _callee(self) -> ast.expr | None:
        opened = [place for place in _unclosed(self._lead) if self._lead[place] == "("]
        return _last_operand(self._lead[: opened[-1]]) if opened else None

    def _keywords(self) -> dict[str, Name]:
        callee = self._callee()
        if not callee or not self._lead.rstrip().endswith((",", "(")):
            return {}
        about = partial(say, "An option of {function}: {option}", function=ast.unparse(callee))
        taken = manual.parameters(self._scope.resolve(callee)) or []
        pairs = (each.split("=", 1) for each in taken if "=" in each)
        return {
            f"{name}=": Name(about(option=f"{name}={default}"), None) for name, default in pairs
        }

    def _candidates(self) -> tuple[dict[str, Name], dict[str, Name]]:
        """The learner's own names, and the rest."""
        if self._lead.endswith("."):
            operand = _last_operand(self._lead[:-1])
            owner = self._scope.resolve(operand) if operand else None
            members = self._scope.members(owner) if owner not in (int, float) else {}
            return {}, {name: each for name, each in members.items() if name[0] != "_"}
        if NEW_NAME.search(self._lead[-MAX_EXPRESSION:]):
            return {}, {}
        words = dict.fromkeys(keyword.kwlist, Name(say("A keyword of Python."), None))
        general = {name: Name("", value) for name, value in BUILTINS.items()} | words
        return self._keywords() | self._scope.names, general

    def completions(self) -> list[dict[str, Any]]:
        own, others = self._candidates()
        ranks = {name: bool(EVERYDAY.fullmatch(name)) or -name[0].isupper() for name in others}
        ranks |= dict.fromkeys(own, 2)
        return [{"label": name, "boost": int(rank)} for name, rank in ranks.items()]

    def _help(self, name: str, found: Name | None) -> dict[str, str] | None:
        if not found:
            return None
        thing = found.value
        if isinstance(thing, Imported):
            thing = self._scope.resolve(thing)
        elif found.about and not isinstance(thing, Definition):  # data, known only by its class
            thing = None
        taken = manual.parameters(thing)
        signature = name if taken is None else f"{name}({', '.join(taken)})"
        return {"signature": signature, "help": manual.summary(thing) or found.about}

    def help_on(self, name: str) -> dict[str, str] | None:
        own, others = self._candidates()
        return self._help(name, (others | own).get(name))

    def help_on_call(self) -> dict[str, str] | None:
        callee = self._callee()
        if not isinstance(callee, ast.Name | ast.Attribute):
            return None
        name = callee.id if isinstance(callee, ast.Name) else callee.attr
        found = self._help(name, self._scope.find(callee))
        return found if found and found["signature"] != name else None
