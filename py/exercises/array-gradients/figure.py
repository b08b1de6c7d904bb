"""One entry, the places that it is copied to, and their gradients adding up on the way back."""

import numpy as np

from forward_lab.tutor.views import Choice, Slider, agree, heat_map, shaped
from forward_lab.tutor.words import say, wording

GRAD = np.array([[1.0, 2, -3], [4, -5, 6], [-1, 3, 2]])
ROW, COLUMN = np.array([7.0, 8, 9]), np.array([[7.0], [8], [9]])
TABLE, IDS = np.arange(1.0, 10).reshape(3, 3), np.array([2, 0, 2])
A, B = np.array([[[1.0, 2]], [[3, -1]], [[2, 2]]]), np.array([[4.0, 5, 6], [7, 8, 9]])

# What goes in, the operation, and the learner's way back.
RULES = {
    "row": ("b", ROW, lambda b: b + 0 * GRAD, lambda code: code.unbroadcast(GRAD, (3,))),
    "column": ("b", COLUMN, lambda b: b + 0 * GRAD, lambda code: code.unbroadcast(GRAD, (3, 1))),
    "product": ("B", B, lambda B: (A @ B)[:, 0], lambda code: second(code)),
    "lookup": ("table", TABLE, lambda t: t[IDS], lambda c: c.lookup_backward(GRAD, TABLE, IDS)),
}
RESULTS = {
    "row": "`b`, broadcast",
    "column": "`b`, broadcast",
    "product": "`A @ B`, where `A` stacks [1, 2], [3, −1] and [2, 2]",
    "lookup": "`table[[2, 0, 2]]`",
}
NAMES = {
    "row": "A row, broadcast",
    "column": "A column, broadcast",
    "product": "A stack times one matrix",
    "lookup": "Rows, looked up",
}
CONTROLS = {
    "rule": Choice(wording("Rule"), NAMES),
    "entry": lambda rule: Slider(
        wording("Entry"), 1, RULES[rule][1].size, value=RULES[rule][1].size
    ),
}


def second(code):
    found = code.matmul_backward(GRAD[:, None], A, B)
    return found[1] if isinstance(found, tuple | list) and len(found) == 2 else found


def draw(reference, yours, rule, entry):
    name, given, forwards, back = RULES[rule]
    wanted = back(reference)
    found = shaped(back(yours), given.shape) if yours else wanted
    chosen = np.arange(given.size).reshape(given.shape) == entry - 1
    shares = forwards(chosen * 1.0)  # each is linear, so this is the entry's share in each place
    copies, wrong = shares != 0, np.atleast_2d(~agree(found, wanted))
    chosen, given, found = np.atleast_2d(chosen, given, found)
    first = np.arange(wrong.size).reshape(wrong.shape) == wrong.argmax()
    should = say(
        "The entry outlined in red should be {number:g}.", number=wanted.flat[wrong.argmax()]
    )
    answer = heat_map(
        found,
        title=say(
            "4. Your gradient of `{name}`" if yours else "4. Gradient of `{name}`", name=name
        ),
        marked=chosen & ~(wrong & first),
        wrong=wrong & first,
        right=not wrong.any() if yours else None,
        note=should if wrong.any() else "",
    )
    ahead = [
        heat_map(given, title=f"1. `{name}`", marked=chosen),
        heat_map(forwards(RULES[rule][1]), title=f"2. {say(RESULTS[rule])}", marked=copies),
    ]
    grad = heat_map(GRAD, title=say("3. Its gradient, `grad`"), marked=copies)
    pairs = zip(shares[copies], GRAD[copies], strict=True)
    terms = [
        f"{share:g}×({g:g})" if rule == "product" else f"({g:g})" if g < 0 else f"{g:g}"
        for share, g in pairs
    ]
    sentence = "The entry is used in the outlined places, so its gradient is {sum} = {total}."
    if len(terms) == 1:
        sentence = "The entry is used once, so its gradient is {total}."
    sentence = sentence if terms else "The entry is never used, so its gradient is 0."
    added, total = (e.replace("-", "−") for e in (" + ".join(terms), f"{wanted.flat[entry - 1]:g}"))
    return [ahead, [grad, answer], say(sentence, sum=added, total=total)]
