"""Among right-to-left words, a browser turns (2, 3) into (3, 2), and moves the sign of −1."""

import re
from collections.abc import Callable

RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff"
WORD = rf"\{{[^{{}}]*\}}|\d{{1,3}}(?: \d{{3}})+(?!\d)|[^\W{RIGHT_TO_LEFT}]|[.,\u202f](?=\d)|[%√∂]"
INSIDE = rf"[^()\[\]`{RIGHT_TO_LEFT}]"
GROUP = rf"[(\[](?:{INSIDE}|[(\[]{INSIDE}*[)\]])+[)\]]"
TERM = rf"(?:(?<!\w)[-−+±])?(?:{WORD}|{GROUP})+"
CODE_OR_SUM = re.compile(rf"`[^`]*`|({TERM}(?: ?[−+×÷/*@^=≈<>≤≥→] ?{TERM})*)")
IN_ORDER_ANYWAY = re.compile(r"[\w.,%\u202f]+|\(?\{[^{}]*\}\)?")


def with_arithmetic(
    text: str, isolate: Callable[[str], str], plain: Callable[[str], str] = str
) -> str:
    """`isolate` gets each sum, shape and signed number, and `plain` the text between them."""
    pieces, done = [], 0
    for match in CODE_OR_SUM.finditer(text):
        if match[1] and not IN_ORDER_ANYWAY.fullmatch(match[1]):
            pieces += [plain(text[done : match.start()]), isolate(match[1])]
            done = match.end()
    return "".join(pieces) + plain(text[done:])
