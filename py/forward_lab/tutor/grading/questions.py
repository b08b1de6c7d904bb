"""Marks the questions that are not about shapes: choices, a number, and what code gives."""

import math
import re
import unicodedata
import zlib
from typing import Any

from forward_lab.tutor.words import say, translated

Question = dict[str, Any]
Fault = tuple[str, str, str]  # the id, what is wrong (still to be said), and why

MAX_ANSWER = 1000  # characters
THREE_FIGURES = 5e-3
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
TOKEN = re.compile(rf"(?:np\.)?(?:array|u?int\d+|float\d+)\(|{NUMBER}(?:/{NUMBER})?|\w+|[^\s,'\"]")
AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")  # 1,250 is 1250 to some, and 1.25 to others
# A point alone is a decimal point, so it parts thousands only before another, or before a comma.
GROUPED = re.compile(
    r"[-+]?[1-9]\d{0,2}(?P<gap>[ ,']|\.(?=\d{3}[.,]))\d{3}((?P=gap)\d{3})*((?!(?P=gap))[.,]\d*)?"
)
SIGNS = str.maketrans("\u2044\u2013\u2019\u066b\u00d7\u00b7x", "/-'.***")
WRONG: Fault = ("answer-wrong", "Your answer is not right", "")


def kind_of(question: Question) -> str:
    if "sizes" in question or "ask" in question:
        return "shapes"
    if "model" in question:
        return "written"
    return "choices" if "choices" in question else "number" if "answer" in question else "code"


def choice_key(choice: dict[str, Any]) -> str:
    """What a saved answer holds, so that it outlasts a change of order."""
    return f"{zlib.crc32(choice['text'].strip().encode()):08x}"


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:MAX_ANSWER]).replace("\u2212", "-").strip()


def _decimal(text: str) -> float | None:
    """With a point or a comma, and with its thousands in groups or not."""
    if grouped := GROUPED.fullmatch(text):
        text = text.replace(grouped["gap"], "")
    whole, point, decimals = text.replace(",", ".").partition(".")
    text = whole + point + re.sub(r"(?<=\d{3}) ", "", decimals)
    return float(text) if re.fullmatch(NUMBER, text) else None


def read_number(text: str) -> float | None:
    """`0.25`, `0,25`, `1/4`, `25%`, `2.5e-1` and `2.5 × 10^-1` are one number."""
    text = re.sub("[¼-¾⅐-⅞]", r" \g<0>", re.sub("[⁺⁻⁰¹²³⁴-⁹]+", r"^\g<0>", text[:MAX_ANSWER]))
    text = re.sub(r"\s*([-+/%^*])\s*", r"\1", _plain(text).translate(SIGNS))
    text = re.sub(r"^10\^", "1e", re.sub(r"\*10\^", "e", text))
    if mixed := re.fullmatch(r"([-+]?)(\d+) +(\d{1,2})/(\d{1,2})", text):
        text = f"{mixed[1]}{int(mixed[2]) * int(mixed[4]) + int(mixed[3])}/{mixed[4]}"
    parts = re.sub("%$", "/100", text).split("/")
    if len(parts) > 2 or any(map(AMBIGUOUS.fullmatch, parts)):
        return None
    above, below = map(_decimal, [*parts, "1"][:2])
    return above / below if above is not None and below else None


def reading_fault(kind: str, text: str) -> Fault | None:
    """Why a typed answer cannot be marked, which does not depend on the right one."""
    if AMBIGUOUS.fullmatch(typed := _plain(text)):
        why = "Type `{whole}` or `{decimal}`."
        if kind == "code":
            why = "Type `{whole}` or `{decimal}`. For two numbers, put a space after the comma."
        why = say(why, whole=typed.replace(",", ""), decimal=typed.replace(",", "."))
        return "answer-unreadable", "Your answer can be read in more than one way", why
    if kind == "number" and typed and read_number(text) is None:
        why = "Type one such as `1250`, `0.25` or `1/4`."
        return "answer-unreadable", "Your answer is not a clear number", say(why)
    return None


def _near(number: float, right: float, tolerance: float | dict[str, float]) -> bool:
    limits = tolerance if isinstance(tolerance, dict) else {"absolute": tolerance}
    allowed = limits.get("absolute", 0) + limits.get("relative", 0) * abs(right)
    return abs(number - right) <= allowed + 4 * math.ulp(abs(right) + allowed)


def with_sets_sorted(text: str) -> str:
    """Python may print a set's members in any order."""

    def in_order(found: re.Match[str]) -> str:
        members = sorted(map(str.strip, found[1].split(",")), key=lambda each: str(_tokens(each)))
        return "{" + ", ".join(members) + "}"

    return re.sub(r"\{([^{}:()\[\]]*)\}", in_order, text)


def _tokens(text: str) -> list[float | str]:
    """`np.array([1., 2.])`, `[1 2]` and `(1, 2)` read the same."""
    tokens: list[float | str] = []
    opened: list[str] = []
    for token in TOKEN.findall(re.sub(r"dtype=[\w.]+", "", with_sets_sorted(_plain(text)))):
        if token.endswith(("(", "[")):
            opened.append(token)
            tokens += ["["] * (len(token) == 1)
        elif token in (")", "]"):
            tokens += ["]"] * (not opened or len(opened.pop()) == 1)
        elif (number := read_number(token)) is not None:
            tokens.append(number)
        else:
            tokens.append(token.title() if token.lower() in ("true", "false", "none") else token)
    return tokens


def _same_output(question: Question, text: str) -> bool:
    def same(theirs: float | str, right: float | str) -> bool:
        if isinstance(theirs, str) or isinstance(right, str):
            return theirs == right
        rounding = {"relative": 0 if right.is_integer() else THREE_FIGURES}
        return _near(theirs, right, question.get("tolerance", rounding))

    right = _tokens(question["gives"])
    readings = [text, f"({text})"] if re.match(r"\(.*, ", question["gives"]) else [text]
    if (number := read_number(text)) is not None:  # its commas may not part two values
        readings.append(repr(number))
    if not right:
        return text.strip() == question["gives"]
    return any(
        len(theirs) == len(right) and all(map(same, theirs, right))
        for theirs in map(_tokens, readings)
    )


def _choices_fault(question: Question, text: str) -> Fault | None:
    chosen = [each for each in question["choices"] if choice_key(each) in text.split()]
    if not chosen:
        return "answer-missing", "Your answer is not chosen yet", ""
    if not all(each.get("right") for each in chosen) or len(chosen) > 1 > question["several"]:
        return WRONG
    right = sum(each.get("right", False) for each in question["choices"])
    if question["several"] and len(chosen) < right:
        return "answer-incomplete", "Your answer is right so far, but not complete", ""
    return None


def fault_in(question: Question, text: str) -> Fault | None:
    kind = kind_of(question)
    if kind == "choices":
        return _choices_fault(question, text)
    if not text.strip():
        return "answer-missing", "Your answer is not filled in yet", ""
    if kind == "code":
        return None if _same_output(question, text) else reading_fault(kind, text) or WRONG
    if (number := read_number(text)) is None:
        return reading_fault(kind, text)
    return None if _near(number, question["answer"], question.get("tolerance", 0)) else WRONG


def right_answer(question: Question) -> str:
    """As a learner's answer is saved."""
    if kind_of(question) != "choices":
        return str(question.get("answer", question.get("gives", question.get("model"))))
    right = [choice_key(each) for each in question["choices"] if each.get("right")]
    return " ".join(right if question["several"] else right[:1])


def in_words(question: Question, text: str) -> str:
    """A saved answer, for a person to read."""
    chosen = (each for each in question.get("choices", ()) if choice_key(each) in text.split())
    return "; ".join(translated(each["text"]) for each in chosen) if "choices" in question else text
