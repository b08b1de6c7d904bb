"""An exception, with what is known about how it came about."""

import re

from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.running.learner import error_line, error_message
from forward_lab.tutor.tracing.trace import Trace

Rule = tuple[str, str, str, str]  # a pattern in Python's own message, the id, what and why


class Failure:
    """An exception, with the expression that raised it and the values that went in."""

    def __init__(self, error: BaseException, trace: Trace, task: Task) -> None:
        self.error, self.trace, self.packages = error, trace, task.config.get("packages", [])
        self.message = error_message(error)
        self.site = trace.failing_site(error)
        self.operands = trace.operands_of(self.site)
        self.callee = self.site.callee if self.site else ""
        self.where = self.site or error_line(error)

    def says(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.message)

    def finding(self, id: str, what: str, why: str, **blanks: object) -> Finding:
        """On the line that raised. `{callee}` and Python's `{message}` are always filled in."""
        known = {"callee": self.callee, "message": self.message[:200].strip().rstrip(".")}
        return Finding(id, what, why, self.where, known | blanks)

    def first_of(self, rules: list[Rule]) -> Finding | None:
        return next((self.finding(*words) for pattern, *words in rules if self.says(pattern)), None)
