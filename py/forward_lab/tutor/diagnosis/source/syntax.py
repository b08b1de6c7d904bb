"""Code that Python cannot read."""

import keyword
import re
import unicodedata

from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.running.learner import source_lines
from forward_lab.tutor.words import spoken

LOOK_ALIKES = {
    **dict.fromkeys("\u201c\u201d\u201e\u2033", '"'),
    **dict.fromkeys("\u2018\u2019\u201a\u2032", "'"),
    **dict.fromkeys("\u2212\u2013\u2014\u2010\u2011", "-"),
    **dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\u00ad", ""),
    "\u00d7": "*",
    "\u2217": "*",
    "\u00f7": "/",
    "\u2264": "<=",
    "\u2265": ">=",
}

TEXT_OR_ODD = re.compile(
    r"""("{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"[^"\n]*"|'[^'\n]*'|#.*)|[^\x00-\x7f]"""
)

# Python's own message, then the id, what and why.
KNOWN = [
    ("expected an indented block", "indentation-error",
     "Line {line} is not indented, and the block above it has no lines",
     "The lines that belong to a `def`, `for` or `if` must be indented under it, by four "
     "spaces. Pasting often loses them: select the lines and press Tab."),
    ("unexpected indent|unindent does not match|inconsistent use of tabs", "indentation-error",
     "Line {line} is not lined up with the lines around it",
     "Lines in one block must start at exactly the same column, with the same mix of spaces "
     "and tabs."),
    ("'return' outside function", "indentation-error",
     "Line {line} has a `return` outside the function",
     "A function ends at the first line that is not indented under its `def`."),
    ("expected ':'", "missing-colon", "Line {line} has no colon where Python expects one",
     "A line that opens a block (`def`, `for`, `if`, `else`, `class`) ends with `:`."),
    ("never closed|unmatched|does not match opening", "unbalanced-brackets",
     "Line {line} has a bracket without a partner",
     "Every opening bracket needs a closing one of the same kind."),
    ("unterminated", "unclosed-string", "Line {line} opens a string that never ends",
     "In Python a quote or an apostrophe starts a string, and the same mark ends it."),
    ("forgot a comma", "missing-separator", "Line {line} has two values with nothing between them",
     "Values need a comma, an operator or a closing bracket between them. Python never "
     "multiplies by writing side by side."),
    ("parentheses in call to 'print'", "print-statement",
     "Line {line} uses `print` without brackets", "`print` is a function in Python 3."),
    ("you meant ['\"]==['\"]|cannot assign to", "assignment-misplaced",
     "Line {line} assigns where Python cannot",
     "`=` needs a name or an entry in square brackets on its left. To compare, use `==`."),
    ("positional argument follows keyword", "argument-order",
     "Line {line} puts a plain argument after a named one",
     "In a call, arguments with `name=` come last."),
]  # fmt: skip

# Habits from other languages, by what the unreadable line contains.
HABITS = [
    (r"(?<=[^\d\s])\s*\.[*/^]", "NumPy's `*`, `/` and `**` already work entry by entry."),
    (r"%\*%", "In NumPy, the matrix product is `@`."),
    (r"&&|\|\||!(?!=)", "Python writes `and`, `or` and `not`."),
    (r"\?(?=.*:)", "Python writes `a if condition else b`."),
    (r"(^|;)\s*(//|%)", "Python's comments start with `#`."),
    (r"\+\+(?=\s*;?\s*$)", "Python writes `+= 1`."),
    (r"(?<=\))\s*\{\s*$|^\s*end\s*$", "Python marks a block with a colon and indentation."),
    (r"\belse if\b", "Python writes `elif`."),
]


def _plain_form(character: str) -> str | None:
    folded = unicodedata.normalize("NFKC", character)  # no-break and full-width forms
    return LOOK_ALIKES.get(character, folded if folded.isascii() and not folded.isalnum() else None)


def _mend(source: str) -> str:
    """Replace look-alikes everywhere but in strings and comments."""

    def plain(found: re.Match[str]) -> str:
        return found[0] if found[1] or (form := _plain_form(found[0])) is None else form

    return TEXT_OR_ODD.sub(plain, "\n".join(source_lines(source)))


def _pasted(text: str, lines: list[str]) -> tuple[str, str] | None:
    """What a line is, if it was never meant as code."""
    numbered = re.compile(r"\s*\d+[.:|)]?(\s|$)").match
    if numbered(text) and sum(map(bool, map(numbered, lines[:200]))) > 1:
        return "Line {line} starts with a line number from a paste", "Keep only the code itself."
    if re.match(r"\s*(>>>|In \[|```)", text):
        return "Line {line} has a prompt or a fence from a paste", "Keep only the code itself."
    if re.match(r"\s*((!|%%?)[a-z]|(pip|conda) install)", text):
        why = "It works only in a notebook or a terminal. NumPy is already here."
        return "Line {line} is a notebook command, not Python", why
    words = [word for word in text.split() if re.fullmatch(r"[^\W\d_]+(['’]\w+)?[,.:!?]?", word)]
    wordy = len(words) >= max(3, 0.7 * len(text.split()))
    if wordy and not keyword.iskeyword(text.split()[0]) and "=" not in text:
        return "Line {line} is a sentence, not code", "A comment starts with `#`."
    return None


def _unfinished(error: SyntaxError, code: str, lines: list[str]) -> Finding | None:
    if not isinstance(error, IndentationError) and re.search(r"[^=!<>]=[\s?]*$", code):
        what = "Line {line} is unfinished: it has no value after the `=` yet"
        why = "Python skips comments, and runs nothing until every line is complete."
        return Finding("not-implemented", what, why, error.lineno)
    if not (opened := re.search(r"expected an indented block.* on line (\d+)", error.msg)):
        return None
    head, *below = lines[int(opened[1]) - 1 :]
    first = next((each for each in below if each.strip()), "")
    depth, next_depth = (len(each) - len(each.lstrip()) for each in (head, first))
    # A line straight below, at the same depth, may be the body with its indentation lost.
    if next_depth == depth and not re.match(r"\s*($|@|(def|class|else|elif)\b)", first):
        return None
    what = "Line {line} opens a block that is unfinished: it has no code in it yet"
    why = "A block needs at least one indented line of code. A comment does not count."
    return Finding("not-implemented", what, why, int(opened[1]))


def explain_syntax(error: SyntaxError, source: str) -> Finding:
    line, lines = error.lineno, source_lines(source)
    said: dict[str, object] = {"message": error.msg}
    if not line:
        what = "Python cannot read your code"
        return Finding("syntax-error", what, "Python says: {message}.", None, said)
    text = lines[line - 1] if line <= len(lines) else ""
    code = TEXT_OR_ODD.sub(lambda found: "" if found[0].startswith("#") else "_", text)
    if unfinished := _unfinished(error, code, lines):
        return unfinished
    if pasted := _pasted(text.partition("#")[0], lines):
        return Finding("pasted-text", *pasted, line)
    if hyphened := re.match(r"\s*(?:from|import) (\w+(?:-\w+)+)", text):
        what = "Line {line} imports a name with a hyphen"
        why = "A module's name cannot have one, so it is written `{name}`."
        return Finding("hyphen-in-import", what, why, line, {"name": hyphened[1].replace("-", "_")})
    if odd := re.search(r"invalid .*character.*U\+([0-9A-F]+)", error.msg):
        mended, name = _mend(source), f"U+{odd[1]}"
        if spoken().tag.partition("-")[0] == "en":  # Unicode's names are in English
            name = unicodedata.name(chr(int(odd[1], 16)), name).lower()
        return Finding(
            "pasted-unicode",
            "Line {line} contains a typographic character ({name})",
            "Web pages and word processors swap in curly quotes, long dashes and special spaces. "
            "They look almost the same, but Python accepts only the plain ones on your keyboard.",
            line,
            {"name": name},
            repair=mended if mended != "\n".join(lines) else None,
        )
    for pattern, why in () if isinstance(error, IndentationError) else HABITS:
        if habit := re.search(pattern, code):
            what = "Line {line} uses `{sign}` as another language does"
            return Finding("other-language", what, why, line, {"sign": habit[0].strip("; \t")})
    for pattern, id, what, why in KNOWN:
        if re.search(pattern, error.msg):
            return Finding(id, what, why, line)
    why = "Look at this line and the end of the one before. Python says: {message}."
    return Finding("syntax-error", "Python cannot read line {line}", why, line, said)
