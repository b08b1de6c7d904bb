"""Makes plain Python of a cell that has IPython's own commands in it."""

import ast
import re
import textwrap
import warnings

WRAPPING = re.compile(r"%%(time|timeit|capture|prun)\b.*")
TIMED = re.compile(r"(?m)^(\s*(?:[\w, ]+=\s*)?)%time\s+(?=\S)")
RUN = re.compile(r"(?m)^%run\s+(?:-i\s+)?(?:\./)?(\w+)\.py\s*$")
COMMAND = re.compile(
    r"(?m)^([ \t]*)((?:[\w, ]+=\s*)?(?:%[a-z]|![^=]).*|\?+[\w.]+|[\w.]+\?+)[ \t]*$"
)


def parsed(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError):
        return None


def plain_python(source: str) -> str:
    """A command that is not needed for the result stays as a comment."""
    if parsed(source):
        return source
    source = textwrap.dedent(source).lstrip()  # as IPython does
    first, _, rest = source.partition("\n")
    if WRAPPING.fullmatch(first):
        return plain_python(rest)
    source = RUN.sub(r"from \1 import *", TIMED.sub(r"\1", source))
    return COMMAND.sub(lambda found: f"{found[1]}{'pass  ' * bool(found[1])}# {found[2]}", source)
