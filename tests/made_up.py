"""A made-up language: right to left, 40% longer, and without a Latin letter of its own."""

import re

TAG = "he-XB"
LETTERS = "אבגדהוזחטיכלמנסעפצקרשתךםןף"
# Code, formulas, blanks, the addresses of links and pictures, and words that hold a digit.
KEPT = re.compile(r"(`[^`]*`|\$\$.*?\$\$|\$[^$]*\$|\{[^}]*\}|\]\([^)]*\)|\w*\d\w*)", re.S)


def _longer(word):
    letters = [LETTERS[ord(each) - ord("a")] for each in word[0].lower()]
    return "".join(letters + letters[: round(0.48 * len(letters))])  # spaces do not grow


def made_up(text):
    pieces = enumerate(KEPT.split(text))
    return "".join(each if n % 2 else re.sub("[A-Za-z]+", _longer, each) for n, each in pieces)
