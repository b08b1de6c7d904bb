"""Translates the comments of some Python, and leaves its code as it is."""

import io
import re
import tokenize
from collections.abc import Callable
from contextlib import suppress

from forward_lab.authoring.wording import is_caseless


def _is_prose(comment: str) -> bool:
    """Not what a line prints, such as `[1 2]` or `W1 relu`, and not a mark such as `%%`."""
    if re.match(r"[\[({%!]|type:|noqa", comment):
        return False
    words = re.findall(r"\b[^\W\d_]{2,}\b", comment)
    return len(words) > 2 or (len(words) == 2 and words[0].istitle()) or is_caseless(comment)


def _runs(code: str) -> list[list[tokenize.TokenInfo]]:
    """Comments that stand alone, one right under another, belong together."""
    runs: list[list[tokenize.TokenInfo]] = []
    above = None
    with suppress(tokenize.TokenError, SyntaxError):  # a fragment is read as far as it goes
        for token in tokenize.generate_tokens(io.StringIO(code).readline):
            if token.type == tokenize.COMMENT:
                is_alone = token.line.lstrip().startswith("#")
                if not (is_alone and token.start == above):
                    runs.append([])
                runs[-1].append(token)
                above = (token.start[0] + 1, token.start[1]) if is_alone else None
    return runs


def with_comments(code: str, translate: Callable[[str], str]) -> str:
    lines = code.split("\n")
    for run in _runs(code):
        source = "\n".join(token.string[1:].strip() for token in run).strip()
        if any(map(_is_prose, source.split("\n"))) and (text := translate(source)) != source:
            (first, column), last = run[0].start, run[-1].start[0]
            before = lines[first - 1][:column]
            said = [" ".join(text.split())] if before.strip() else text.splitlines()
            lines[first - 1] = "\n".join(f"{before}# {line}".rstrip() for line in said)
            lines[first:last] = ["\0"] * (last - first)  # so that later lines keep their places
    return "\n".join(line for line in lines if line != "\0")
