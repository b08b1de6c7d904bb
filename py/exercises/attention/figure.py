"""Attention step by step on four words, and on a typed line in the small model."""

from functools import lru_cache

import block
import numpy as np

from forward_lab.figures.language.small_model import head_inputs, small_model, streams
from forward_lab.tutor.views import (
    Choice,
    NoPictureError,
    Slider,
    Text,
    agree,
    heat_map,
    shaped,
    table,
    tokens,
)
from forward_lab.tutor.words import say, wording

WORDS = ["the", "cat", "sat", "down"]
Q = np.array([[1.0, 0.5], [2, -1], [-0.5, 2], [1, 1.5]])
K = np.array([[1.0, -0.5], [-0.5, 1.5], [1, 1], [0.5, -1]])
V = np.array([[1.0, 0, 2], [0, 8, 0], [6, 2, 0], [-2, 0, 4]])
PRODUCTS, FUTURE = Q @ K.T, np.triu(np.ones((4, 4), bool), 1)
SCORES = PRODUCTS / np.sqrt(2)
HIDDEN = -1e3  # or lower
TITLES = [
    say("1. Scores: query · key / √2"),
    say("2. Mask the future"),
    say("3. Weights: softmax of a row"),
    say("4. Output: weights @ V"),
]


def in_model(control):
    return lambda show: control if show == "model" else None


FOLLOW = Choice(wording("Follow"), dict(enumerate(WORDS)), 2)
CONTROLS = {
    "show": Choice(wording("Show"), {"steps": "The steps", "model": "In a real model"}),
    "word": lambda show: FOLLOW if show == "steps" else None,
    "line": in_model(Text(wording("Line"), "My lord, I love thee", longest=32)),
    "layer": in_model(Slider(wording("Block"), 1, 3, value=1)),
    "head": in_model(Slider(wording("Head"), 1, 4, value=2)),
}


def attended(code, Q, K, V):
    found = code.attention(Q, K, V)
    if not isinstance(found, tuple | list) or len(found) != 2:
        raise NoPictureError(say("Your code does not return two arrays, output and weights."))
    return shaped(found[0], V.shape), shaped(found[1], (len(Q), len(Q)))


def is_scaled(array):
    """Whether it is the products times some number, either way round, wherever it is not masked."""
    seen = (array > HIDDEN) & (array != 0)
    ratios = [(array / each)[seen & (each != 0)] for each in (PRODUCTS, PRODUCTS.T)]
    return seen.sum() > 5 and any(agree(each, each[0]).all() for each in ratios)


@lru_cache(maxsize=4)
def their_steps(exercise):
    """The scores and the masked scores, where the learner's code forms them."""
    formed = exercise.formed("attention", Q=Q, K=K, V=V)
    scaled = [each for each in formed if each.shape == SCORES.shape and is_scaled(each)]
    masked = [each for each in scaled if ((each <= HIDDEN) | ((each == 0) & (PRODUCTS != 0))).any()]
    whole = [each for each in scaled if not any(each is other for other in masked)]
    if masked and not any(agree(each, SCORES).all() for each in whole):
        whole = [each for each in whole if agree(each, masked[-1]).any()]  # else it is scaled later
    right = [each for each in whole if agree(each, SCORES).all()]
    return (right or whole or [None])[-1], (masked or [None])[-1]


def first_wrong(scores, masked, weights, output, wanted):
    """The step, and its entries. One before the weights is blamed only if they show it too."""
    if agree(weights, wanted[1]).all():
        return 3, ~agree(output, wanted[0])
    seen = ~FUTURE & (weights > 0)
    shifts = np.where(seen, np.log(abs(weights)) - SCORES, np.nan)
    in_proportion = all(agree(row[~np.isnan(row)], row[~np.isnan(row)][:1]).all() for row in shifts)
    if scores is not None and not in_proportion and not agree(scores, SCORES)[~FUTURE].all():
        return 0, ~agree(scores, SCORES)
    if (
        masked is not None
        and ((weights == 0) != FUTURE).any()
        and ((masked <= HIDDEN) != FUTURE).any()
    ):
        return 1, (masked <= HIDDEN) != FUTURE
    return 2, ~agree(weights, wanted[1])


def steps(exercise, reference, yours, word):
    wanted = attended(reference, Q, K, V)
    output, weights = attended(yours, Q, K, V) if yours else wanted
    scores, masked = their_steps(exercise) if yours else (SCORES, np.where(FUTURE, -np.inf, SCORES))
    first, wrong = first_wrong(scores, masked, weights, output, wanted)
    views = []
    for at, values in enumerate([scores, masked, weights, output]):
        if values is None:
            views.append(say("{step}: your code forms no such table.", step=TITLES[at]))
            continue
        is_first, is_hidden = at == first and wrong.any(), values <= HIDDEN
        is_judged = yours and (is_first or (at == 3 and not wrong.any()))
        views.append(
            heat_map(
                np.where(is_hidden, 0, values),
                WORDS,
                WORDS if at < 3 else None,
                title=TITLES[at],
                limits=(0, 1) if at == 2 else (None, None),
                texts=np.where(is_hidden, "−∞", ""),
                marked=np.c_[np.arange(4) == word] & (not is_first),
                wrong=wrong if is_first else None,
                right=not is_first if is_judged else None,
                note=say("Your first wrong step.") if is_first else "",
            )
        )
    return [views[:2], views[2:], *one_word(word, weights, output, bool(yours))]


def vector(values):
    return "[" + ", ".join(f"{value + 0.0:.3g}" for value in values).replace("-", "−") + "]"


def one_word(word, weights, output, is_theirs):
    rows = [
        [name, vector(K[at]), float(weights[word, at].round(3)), vector(V[at])]
        for at, name in enumerate(WORDS)
    ]
    header = ["", say("key"), say("your weight" if is_theirs else "weight"), say("value")]
    title = say("“{word}” asks with the query {query}", word=WORDS[word], query=vector(Q[word]))
    sentence = (
        "Each weight times its value, added up, is {blend}. The output for “{word}” is {output}."
    )
    blend, found = vector(weights[word] @ V), vector(output[word])
    return [
        table(header, rows, title=title),
        say(sentence, blend=blend, word=WORDS[word], output=found),
    ]


@lru_cache(maxsize=2)
def streams_for(ids):
    model = small_model(float)
    return streams(block, model.parameters, model.heads, ids)


def real_head(reference, yours, line, layer, head):
    model = small_model(float)
    ids = tuple(model.ids_of(line))
    X, p = streams_for(ids)[layer - 1], model.parameters["blocks"][layer - 1]
    inputs, letters = head_inputs(block, X, p, model.heads, head - 1), model.text_of(ids)
    wanted = attended(reference, *inputs)[1]
    weights = attended(yours, *inputs)[1] if yours else wanted
    wrong = ~agree(weights, wanted)
    picture = heat_map(
        weights.round(4),
        letters,
        letters,
        title=say("Your weights" if yours else "The reference's weights"),
        limits=(0, 1),
        wrong=wrong & (np.arange(wrong.size).reshape(wrong.shape) == wrong.argmax()),
        right=not wrong.any() if yours else None,
    )
    last = tokens(letters, weights[-1], title=say("Where the last letter looks"))
    caption = say(
        "Each row's letter looks at the columns' letters. The small model has three blocks, each "
        "with four attentions, called heads. Find one that looks at the letter before."
    )
    return [picture, last, f"{caption} {model.left_out(line)}"]


def draw(exercise, reference, yours, show, word, line, layer, head):
    if show == "steps":
        return steps(exercise, reference, yours, word)
    return real_head(reference, yours, line, layer, head)
