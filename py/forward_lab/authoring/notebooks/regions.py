"""The comments that mark a cell's solution and hidden tests, and what each side is left with."""

import re

from forward_lab.authoring.notebooks.notebook import Answer


def _marker(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(#+|<!--|^\W*)[ \t]*{words.replace(' ', '[ _-]*')}\b")


ANY_SOLUTION = _marker("begin solution")
ONE_LINE = re.compile(r"\s*# ?SOLUTION( NO PROMPT)?\s*$")
ASSIGNMENT = re.compile(r"(\s*[\w.]+(?:\[[^=]*\])*(?:\s*,\s*[\w.]+(?:\[[^=]*\])*)*\s*=)(?!=)")


def split(source: str, name: str) -> list[tuple[str, str]]:
    """Each line, as `outside`, `inside`, `begin` or `end`. A region left open runs to the end."""
    begins, ends = _marker(f"begin {name}"), _marker(f"end {name}")
    lines, is_inside = [], False
    for line in source.split("\n"):
        if begins.search(line) or ends.search(line):
            is_inside = bool(begins.search(line))
            lines.append(("begin" if is_inside else "end", line))
        else:
            lines.append(("inside" if is_inside else "outside", line))
    return lines


def kept(source: str, name: str, *sides: str) -> str:
    return "\n".join(line for side, line in split(source, name) if side in sides).strip("\n")


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def answer_in(source: str, stub: list[str]) -> Answer:
    """`stub` is the lines that stand in a starter for a region of the solution."""
    starter, solution = [], []
    lines = zip(split(source, "solution"), split(source, "prompt"), strict=True)
    for (side, line), (prompt, _) in lines:
        one = ONE_LINE.search(line)
        if side == "begin" and "NO PROMPT" not in line.upper():
            starter += [_indent(line) + each for each in stub]
        elif side in ("begin", "end") or prompt in ("begin", "end"):
            continue
        elif prompt == "inside":
            starter.append(line)
        else:
            solution.append(line[: one.start()] if one else line)
            target = ASSIGNMENT.match(line)
            gap = f"{target[1]} ..." if target else f"{_indent(line)}..."
            starter += [] if side == "inside" or (one and one[1]) else [gap if one else line]
    return Answer("\n".join(starter).strip("\n"), "\n".join(solution).strip("\n"))


def has_solution(source: str) -> bool:
    return any(ANY_SOLUTION.search(line) or ONE_LINE.search(line) for line in source.split("\n"))
