"""The small model writing, with the chances behind each letter."""

from functools import lru_cache

import numpy as np
from gpt import gpt

from forward_lab.figures.language.small_model import Writing, draws, small_model
from forward_lab.tutor.views import NoPictureError, Slider, Text, agree, bars, passage, shaped
from forward_lab.tutor.words import say, say_count, wording

WRITTEN, BARS = 90, 8
MODEL = small_model()
EVERY = len(MODEL.letters)
CONTROLS = {
    "prompt": Text(wording("Prompt"), "I will not ", longest=60),
    "temperature": Slider(wording("Temperature"), 0.1, 2.5, value=0.8, step=0.1),
    "top_k": Slider(wording("Top k"), 1, EVERY, value=EVERY),
    "choice": Slider("Look at letter", 1, WRITTEN, value=1),
}


@lru_cache(maxsize=4 * WRITTEN)
def logits_of(ids):
    return gpt(np.array(ids), MODEL.parameters, MODEL.heads).astype(float)


def model(ids):
    return logits_of(tuple(ids)).copy()


def added(code, ids, draw, dials):
    found = code.generate(model, ids, [draw], MODEL.context, *dials)
    found = shaped(found, (len(ids) + 1,))
    if not np.isin(found, range(EVERY)).all():
        raise NoPictureError(say("Your generate gives numbers that are not ids."))
    return found.astype(int).tolist()


@lru_cache(maxsize=8)
def writing(code, reference, prompt, dials):
    """And the places at which it differs from what the reference would have added."""

    def add(ids, draw):
        found = added(code, ids, draw, dials)
        if found != added(reference, ids, draw, dials):
            wrong.append(len(ids))
        return found

    wrong = []
    return Writing(MODEL.ids_of(prompt), add, draws(3, WRITTEN)), wrong


def chances(reference, yours, ids, dials, picked):
    logits = model(ids[-MODEL.context :])[-1]
    wanted = reference.next_probabilities(logits, *dials)
    found = shaped(yours.next_probabilities(logits, *dials), wanted.shape) if yours else wanted
    wrong = ~agree(found, wanted)
    order = [*np.argsort(-logits)]
    special = {*picked, *[id for id in order if wrong[id]][:1]}
    shown = [
        id for id in order if id in special or id in order[: BARS - len(special - {*order[:BARS]})]
    ]
    first = [at for at, id in enumerate(shown) if wrong[id]][:1]
    title = "Your `next_probabilities` after “{end}”" if yours else "The chances after “{end}”"
    should = "".join(
        say("The marked one should be {chance:.3g}.", chance=wanted[shown[at]]) for at in first
    )
    return bars(
        MODEL.text_of(shown),
        found[shown],
        title=say(title, end=MODEL.text_of(ids[-16:]).replace("\n", "↵")),
        marked=[shown.index(id) for id in picked],
        wrong=first,
        right=False if first else None,
        note=should,
    )


def draw(reference, yours, prompt, temperature, top_k, choice):
    dials = temperature, top_k
    written, wrong = writing(yours or reference, reference, prompt, dials)
    try:
        written.go_on()
    except NoPictureError as error:  # their chances are worth seeing before there is a `generate`
        return [chances(reference, yours, written.ids, dials, []), str(error)]
    at = written.given + min(choice, written.written) - 1
    text = passage(
        MODEL.text_of(written.ids),
        title=say("Your code writes" if yours else "The reference writes"),
        given=written.given,
        marked=at,
        wrong=next(iter(wrong), None),
        unfinished=written.unfinished,
        right=not wrong if yours and (wrong or not written.unfinished) else None,
        note=say("The reference would have picked another letter than the dashed one.")
        if wrong
        else "",
    )
    before, picked = written.ids[:at], written.ids[at]
    bar_chart = chances(reference, yours, before, dials, [picked] * (at not in wrong))
    caption = say("These are from the model's last row, and your `generate` did not pick by them.")
    if bar_chart["right"] is False:
        caption = ""
    elif at not in wrong:
        logits = model(before[-MODEL.context :])[-1]
        start, end = np.cumsum([0, *reference.next_probabilities(logits, *dials)])[picked:][:2]
        caption = say_count(
            EVERY,
            "With {count} chance laid out, this letter's stretch runs from {start:.3f} "
            "to {end:.3f}. The draw was {draw:.3f}.",
            "With all {count} chances laid end to end, this letter's stretch runs from {start:.3f} "
            "to {end:.3f}. The draw was {draw:.3f}.",
            start=start,
            end=end,
            draw=written.draws[at - written.given],
        )
    return [text, bar_chart, f"{caption} {MODEL.left_out(prompt)}"]
