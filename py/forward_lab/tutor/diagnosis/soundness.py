"""Which of a learner's lines are sound, and whether a change spoils one or goes round another."""

import ast
from functools import cached_property
from typing import Any

from forward_lab.tutor.diagnosis.changes.borrowed import BORROWED
from forward_lab.tutor.diagnosis.changes.code import WORD, Code, Edit, callee, nodes_in
from forward_lab.tutor.tracing.alignment import Alignment, ancestors, is_telling
from forward_lab.tutor.tracing.recorder import Event
from forward_lab.tutor.values import numeric

DROPS_ITS_MISTAKE = ("extra", "special", "bypassed", "attribute-name", "none-stored")


class Soundness:
    """Told from the text and from one traced call. Nothing here runs a change."""

    def __init__(self, code: Code, aligned: Alignment | None) -> None:
        self.code, self.aligned = code, aligned

    def is_right(self, node: ast.AST) -> bool:
        """Whether what it holds is a value that the solution has too."""
        if type(self.code.value(node)) is list:  # lines of theirs fill it, and they may be wrong
            return False
        event = next(self.code.events(node), None)
        if not (self.aligned and event and event.value is not None):
            return False
        solution, is_mask = self.aligned.solution.trace, set(event.value.flat) == {0, 1}
        if is_mask:  # it has too few values to be sound by what follows from it
            return bool(solution.find(event.value) or solution.find(1 - event.value))
        return event in self.aligned.theirs.sound or bool(
            is_telling(event.value) and solution.find(event.value)
        )

    def ever_strays(self, node: ast.AST) -> bool:
        """Whether on any turn it holds a value that the solution does not, or only transposed."""
        for event in self.code.events(node):
            if self.aligned and event.value is not None and is_telling(event.value):
                matches = self.aligned.solution.trace.matches(event.value)
                if all(each.place.transposed and event.value.ndim > 1 for each in matches):
                    return True
        return False

    def is_opposite(self, node: ast.AST) -> bool:
        """A difference taken the other way round is as good, if it is then squared."""
        value = numeric(self.code.value(node)) if self.code.rank(node) > 0 else None
        return bool(self.aligned and value is not None and self.aligned.solution.trace.find(-value))

    def is_dull(self, node: ast.AST) -> bool:
        event = next(self.code.events(node), None)
        return not event or event.value is None or not is_telling(event.value)

    def is_interim(self, edit: Edit) -> bool:
        """Whether its line only starts a value, which later lines fill in or add to."""
        code, statement = self.code, self.code.around(edit.node)
        loop = code.around(statement, ast.For)
        return code.text(edit.node) == "[]" or (
            isinstance(statement, ast.Assign)
            and any(
                isinstance(node, ast.Subscript) or code.around(node, ast.For) is not loop
                for node in code.parent
                if isinstance(getattr(node, "ctx", 0), ast.Store) and node.lineno > statement.lineno
                if code.text(node).partition("[")[0] == code.target(statement)
            )
        )

    @cached_property
    def _sound_lines(self) -> set[int]:
        events = self.aligned.theirs.sound if self.aligned else ()
        return {event.site.line for event in events if event.site.whole_line}

    def spoils_a_sound_line(self, edit: Edit) -> bool:
        """It rewrites a line that is word for word the solution's, or its caller's axis."""
        code, statement = self.code, self.code.around(edit.node)
        if edit.node is not statement and code.line(statement) in code.copied & self._sound_lines:
            return True
        function = code.around(edit.node, ast.FunctionDef)
        given = {each.arg for each in function.args.args} if function else set()
        return edit.slip == "axis" and not given.isdisjoint(code.difference(edit)[0])

    def abandons(self, edit: Edit) -> bool:
        """Whether it stops using a helper or a variable whose own lines may hold the mistake."""
        code, statement = self.code, self.code.around(edit.node)
        dropped = [
            node
            for start, end, text in edit.splices
            for node in nodes_in(statement)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
            if start <= code.span(node)[0] < end and node.id not in WORD.findall(text)
        ]

        def uses(name: str, within: Any = None) -> int:
            text = code.layout.spliced(edit.splices, *(code.span(within) if within else ()))
            return WORD.findall(text).count(name)

        helpers = {n.name: n for n in code.parent if isinstance(n, ast.FunctionDef)}
        calls = (code.text(n.func).removeprefix("self.") for n in nodes_in(edit.node) if callee(n))
        called = helpers.keys() & calls
        # One that is still called elsewhere has to be right for the changed code to pass.
        if edit.slip == "formula" and any(uses(n) == uses(n, helpers[n]) for n in called):
            return True
        for name in dropped if not edit.slip.startswith(("extra", "special")) else ():
            makers = code.makers(name)
            homes = {code.around(code.parent[each], ast.FunctionDef) for each in makers}
            is_idle = uses(name.id, homes.pop() if len(homes) == 1 else None) <= len(makers)
            is_copied_over = edit.slip in BORROWED and name.id not in helpers
            if makers and is_copied_over and (is_idle or self.ever_strays(name)):
                return True
            if makers and (is_idle or is_copied_over) and not self.is_right(name):
                return True
        return False

    def goes_round(self, edit: Edit, after: Alignment, whole: bool) -> bool:
        """Whether it only stops using a stray value, whose own line then holds the mistake."""
        assert self.aligned
        gone, _ = self.code.difference(edit)
        drops_a_name = edit.slip == "name" or any(map(str.isidentifier, gone))
        if whole and (edit.slip.startswith(DROPS_ITS_MISTAKE) or not drops_a_name):
            return False
        statement = self.code.layout.written[self.code.around(edit.node)]
        lines = range(statement.lineno, statement.end_lineno + 1)
        firsts = {e.site: e for e in reversed(self.code.trace.events) if e.site.line in lines}
        strays = ancestors(firsts.values()).intersection(self.aligned.theirs.stray_results)
        sound = {event.site.text for event in after.theirs.sound}
        places = {self.code.line(node) for node in edit.others}
        return any(
            each.site.text not in sound and each.site.line not in (*lines, *places)
            for each in strays
        )

    def takes_the_place(self, edit: Edit, gained: list[Event]) -> bool:
        """The solution's formula gives its value on any line, so that alone proves nothing."""
        target = self.code.target(self.code.around(edit.node)).lower()
        return any(each.site.target.lower() == target for each in gained)

    def has_a_twin(self, edit: Edit) -> bool:
        """Of two lines with one right formula, a change of either makes the other value."""
        line = self.code.around(edit.node)
        if not (isinstance(line, ast.Assign) and self.is_right(line.value)):
            return False
        lines = (n for n in self.code.siblings(line) if isinstance(n, ast.Assign))
        return [self.code.text(each.value) for each in lines].count(self.code.text(line.value)) > 1

    def undoes_its_line(self, edit: Edit) -> bool:
        """Nobody squares by a slip of the pen. A line that does just that is there for it."""
        is_whole_line = isinstance(self.code.parent[edit.node], ast.Assign)
        return is_whole_line and edit.slip in ("extra-power", "extra-root")
