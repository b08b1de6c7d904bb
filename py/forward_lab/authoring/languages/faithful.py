"""What a translation must keep of its source: blanks, code, formulas, links and numbers."""

import re
from collections.abc import Sequence

from forward_lab.authoring.wording import Source, is_caseless

UNSPACED = "\u3000-\u9fff"  # Chinese and Japanese put no space before a sign, or after an address
AS_IN_CODE = str.maketrans("\u2212\uff0d\u066b\uff0e\u066c", "--..,")
MAX_SPELT = 12

# Each is taken out before the next is looked for.
KEPT = {
    "code": r"(?s)(`+).+?\1",
    "formulas": r"(?s)\$\$.+?\$\$|(?<!\\)\$(?!\s)[^$]+(?<![\s\\])\$(?!\d)",
    "blanks": r"\{\{|\}\}|\{[^{}]*\}|[{}]",
    "links": rf"(?<=\]\()[^\s)]+|https?://[^\s>）){UNSPACED}]*[^\s>）).,،{UNSPACED}]",
    "numbers": rf"(?:(?<![^\W{UNSPACED}])(?<![\0)])-)?\d+(?:[.,]\d+|[ \u00a0\u202f]\d{{3}}(?!\d))*",
}


def _kept(text: str) -> dict[str, set[str]]:
    found = {}
    for kind, pattern in KEPT.items():
        if kind == "numbers":  # in any script's digits
            text = re.sub(r"\d", lambda digit: str(int(digit[0])), text).translate(AS_IN_CODE)
        found[kind] = {" ".join(match[0].split()) for match in re.finditer(pattern, text)}
        text = re.sub(pattern, "\0", text)
    return found


def has_words(text: str) -> bool:
    """Whether there is anything in it to translate, which a comma between thousands is too."""
    for kind in ("code", "formulas", "links"):
        text = re.sub(KEPT[kind], " ", text)
    return bool(re.search(r"[^\W\d_]{2}|\d,\d{3}", text)) or is_caseless(text)


def _readings(number: str) -> set[str]:
    """A point or a comma may part the decimals, or the thousands."""
    digits = number.replace(" ", "")
    whole = re.sub(r"(?<=\d)[.,](?=\d{3}(?!\d))", "", digits)
    return {
        digits.replace(",", "."),
        *([] if digits.lstrip("-")[0] == "0" else [whole.replace(",", ".")]),
    }


def _lacking(kind: str, these: set[str], those: set[str]) -> list[str]:
    if kind != "numbers":
        return sorted(these - those)
    readings = {reading for number in those for reading in _readings(number)}
    return sorted(number for number in these if not _readings(number) & readings)


def _may_be_spelt(lost: list[str], added: list[str]) -> bool:
    """“Three questions” is “3つの質問”."""
    return not lost and all(each.isdigit() and int(each) <= MAX_SPELT for each in added)


def difference(source: Source, forms: Sequence[str]) -> str:
    """How the translation departs from its source, or nothing. A plural has several forms."""
    sources = [_kept(each) for each in ([source] if isinstance(source, str) else source)]
    for form in forms:
        for kind, has in _kept(form).items():
            may, must = (
                join(*(s[kind] for s in sources)) for join in (set.union, set.intersection)
            )
            if len(sources) > 1:  # some forms spell the count out, and some cannot
                must = {each for each in must if not each.startswith("{count")}
            lost, added = _lacking(kind, must, has), _lacking(kind, has, may)
            if (lost or added) and not (kind == "numbers" and _may_be_spelt(lost, added)):
                changes = (("lacks", lost), ("adds", added))
                listed = " and ".join(f"{verb} {', '.join(each)}" for verb, each in changes if each)
                is_eaten = re.search("[\a\b\f\t\v\r]", form)  # as in \beta and \theta
                advice = ". In this file, write each backslash twice" if is_eaten else ""
                return f"differs in its {kind}: it {listed}{advice}"
    return ""
