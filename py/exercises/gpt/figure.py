"""The small model, run by the learner's code beside the reference, and a look inside it."""

from functools import lru_cache

import block  # noqa: F401 - `assembled` uses what the figure imports
import numpy as np
import sampling  # noqa: F401

from forward_lab.figures.language.pieces import assembled
from forward_lab.figures.language.small_model import (
    Writing,
    draws,
    head_inputs,
    small_model,
    streams,
)
from forward_lab.tutor.views import Slider, Text, agree, heat_map, passage, shaped, tokens
from forward_lab.tutor.words import say, wording

CONTROLS = {
    "line": Text(wording("Line"), "My lord, the king is ", longest=32),
    "layer": Slider(wording("Block"), 1, 3, value=1),
    "head": Slider(wording("Head"), 1, 4, value=1),
}
MODEL, EXACT = small_model(), small_model(float)
WRITTEN, TEMPERATURE = 90, 0.7


def added(code, ids, draw):
    def model(ids):
        logits = code.gpt(np.array(ids), MODEL.parameters, MODEL.heads)
        return np.nan_to_num(shaped(logits, (len(ids), len(MODEL.letters))))

    return list(code.generate(model, ids, [draw], MODEL.context, TEMPERATURE))


def job(code, _with_tensors):
    return [np.array(added(code, list(range(MODEL.context)), 0.5))]


@lru_cache(maxsize=8)
def writing(code, ids):
    return Writing(list(ids), lambda ids, draw: added(code, ids, draw), draws(5, WRITTEN))


@lru_cache(maxsize=4)
def streams_for(code, ids):
    return streams(code, EXACT.parameters, EXACT.heads, ids)


@lru_cache(maxsize=4)
def stages(exercise, reference, yours, ids):
    """The first wrong stage is the one after the last that their code forms."""
    arguments = {"ids": np.array(ids), "parameters": EXACT.parameters, "heads": EXACT.heads}
    logits = reference.gpt(*arguments.values())
    wanted = streams_for(assembled(exercise._replace(source=None), job), ids)
    norm = reference.layer_norm(wanted[-1], EXACT.parameters["gain"], EXACT.parameters["shift"])
    wanted = [EXACT.parameters["tokens"][list(ids)], *wanted, norm]
    blocks = (say("block {number}", number=number) for number in (1, 2, 3))
    names = [say("tokens"), say("+ positions"), *blocks, say("norm"), say("logits")]
    pieces = [f" {name} " for name in names]
    title = say("Your stream, stage by stage, against the reference's")
    if agree(1 + shaped(yours.gpt(*arguments.values()), logits.shape), 1 + logits).all():
        return tokens(pieces, title=title, right=True)
    formed = [
        each.ravel() for each in exercise.formed("gpt", **arguments) if each.size == norm.size
    ]
    reached = [
        at for at, w in enumerate(wanted) if any(agree(1 + f, 1 + w.ravel()).all() for f in formed)
    ]
    first = max(reached, default=-1) + 1
    note = say("Your numbers first differ at “{stage}”.", stage=names[first])
    return tokens(pieces, title=title, wrong=[first], right=False, note=note)


def text_by(code, ids, title, letters):
    written = writing(code, ids).go_on(letters)
    text = MODEL.text_of(written.ids)
    return passage(text, title=say(title), given=len(ids), unfinished=written.unfinished)


def draw(exercise, reference, yours, line, layer, head):
    ids, code = tuple(MODEL.ids_of(line)), assembled(exercise, job)
    views = [stages(exercise, reference, yours, ids)] if yours else []
    is_theirs = "gpt" in code.theirs
    texts = [text_by(code, ids, "Your GPT writes" if is_theirs else "The reference writes", 6)]
    if is_theirs and not views[0]["right"]:
        right = assembled(exercise._replace(source=None), job)
        texts.append(text_by(right, ids, "The reference writes", 6))
    X, p = streams_for(code, ids)[layer - 1], EXACT.parameters["blocks"][layer - 1]
    weights = code.attention(*head_inputs(code, X, p, EXACT.heads, head - 1))[1]
    title = say("Where each letter looks, in block {layer}, head {head}", layer=layer, head=head)
    letters = MODEL.text_of(ids)
    looks = heat_map(weights.round(3), letters, letters, title=title, limits=(0, 1))
    return [texts, *views, looks, f"{MODEL.left_out(line)} {code.credits}".strip()]
