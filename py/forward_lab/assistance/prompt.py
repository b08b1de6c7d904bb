"""What could be typed at the console's prompt, from the names that are really there."""

import keyword
import re
from functools import reduce

from forward_lab.assistance.completion import EVERYDAY, TEXT
from forward_lab.assistance.scope import BUILTINS
from forward_lab.tutor.running.learner import Learner
from forward_lab.tutor.running.limits import TimeLimit, time_limit

MAX_OFFERED = 8
SECONDS = 0.3  # a property may be slow
DOTTED = re.compile(r"(?<![\w.)\]'\"])((?:[^\W\d]\w*\.)*)([^\W\d]\w*)?$")


def completions(learner: Learner, before: str) -> list[str]:
    """Whole names for the last word, the likeliest first."""
    line = TEXT.sub(lambda text: "#" if text[0][0] == "#" else '""', before).rpartition("\n")[2]
    found = None if re.search(r"""[#'"]""", line.replace('""', "")) else DOTTED.search(line[-200:])
    if not found or not found[0]:
        return []
    own, word = vars(learner.module), found[2] or ""
    known, (first, *path) = BUILTINS | own, found[1].split(".")
    names = [*known, *keyword.kwlist]
    if first:
        try:
            with time_limit(SECONDS):
                names = learner.attempt(lambda: dir(reduce(getattr, path[:-1], known[first]))).value
        except TimeLimit:
            return []
    fitting = {n for n in names or () if n.startswith(word) and (n[0] != "_" or word[:1] == "_")}
    ranked = sorted(
        fitting,
        key=lambda n: (bool(first) or n not in own, not EVERYDAY.fullmatch(n), n[0].isupper(), n),
    )
    return [] if word in fitting and (word in own or len(fitting) == 1) else ranked[:MAX_OFFERED]
