"""A word's merges one by one, and then the real GPT-2, run by the learner's code."""

from pathlib import Path

import gpt  # noqa: F401 - `assembled` uses what the figure imports
import numpy as np
import sampling  # noqa: F401

from forward_lab.figures.language import gpt2
from forward_lab.figures.language.pieces import assembled
from forward_lab.figures.language.small_model import draws
from forward_lab.tutor.views import (
    Button,
    File,
    NoPictureError,
    Number,
    Slider,
    Text,
    bars,
    heat_map,
    passage,
    progress,
    table,
    tokens,
)
from forward_lab.tutor.words import say, say_count, wording

LINES = Path("data/merges.txt").read_text("utf-8").splitlines()
RANKS = {tuple(line.split()): rank for rank, line in enumerate(LINES)}
WRITTEN, BARS = 24, 8
UNFILTERED = "GPT-2's text is unfiltered, and can be false or offensive."


def model_in(files):
    try:
        return gpt2.opened(files)
    except (NoPictureError, OSError):  # `draw` says why
        return None


def with_model(control):
    return lambda files: (model := model_in(files)) and control(model)


WORD = Text(wording("Word"), "understanding", longest=20)
PROMPT = Text(wording("Prompt"), "The best way to learn is to", longest=400)
CONTROLS = {
    "files": File("Open GPT-2's files", ".safetensors,.json", megabytes=2000, several=True),
    "word": lambda files: None if model_in(files) else WORD,
    "prompt": with_model(lambda _: PROMPT),
    "top_k": with_model(
        lambda model: Number(wording("Top k"), 1, len(model.tokenizer.ids), value=20)
    ),
    "write": with_model(lambda _: Button(wording("Write"))),
    "layer": with_model(
        lambda model: Slider(wording("Block"), 1, len(model.parameters["blocks"]), value=1)
    ),
    "head": with_model(lambda model: Slider(wording("Head"), 1, model.heads, value=1)),
}


def spelt(yours, function, *args):
    try:
        pieces = getattr(yours, function)(*args)
    except NoPictureError:
        return "?"
    return " ".join(map(str, pieces)) if isinstance(pieces, list | tuple) else "?"


def merges(reference, yours, word):
    """A row for each merge. `split_word` is given the ranks up to that one."""
    steps, pieces = [], list(word)
    for pair in RANKS:
        if (after := reference.merge(pieces, pair)) != pieces:
            steps.append((pair, pieces, " ".join(pieces := after)))
    if not steps:
        return say("No pair of these letters has a rank, so each stays a piece of its own.")
    wanted = [after for _, _, after in steps]
    found, column = wanted, "merge"
    if yours:
        found = [spelt(yours, "merge", before, pair) for pair, before, _ in steps]
        known = (dict(list(RANKS.items())[: RANKS[pair] + 1]) for pair, _, _ in steps)
        if found == wanted:
            whole = [spelt(yours, "split_word", word, ranks) for ranks in known]
            found, column = (found, column) if set(whole) == {"?"} else (whole, "split_word")
    heading = say("your {function}", function=column) if yours else say("pieces")
    wrong = [at for at, each in enumerate(found) if each != wanted[at]][:1]
    return table(
        [say("pair"), say("rank"), heading],
        [[" + ".join(pair), RANKS[pair], e] for (pair, _, _), e in zip(steps, found, strict=True)],
        title=say_count(
            len(RANKS),
            "The merges, with {count} rank from Shakespeare's plays",
            "The merges, with {count} ranks from Shakespeare's plays",
        ),
        wrong=[(at, 2) for at in wrong],
        right=not wrong if yours else None,
        note="".join(say("It should be “{pieces}”.", pieces=wanted[at]) for at in wrong),
    )


def write_one(model, code, work, top_k):
    """Adds a token, and notes the likeliest that it was chosen among."""
    ids, seen = work["ids"], []

    def logits(ids):
        seen.append(model.logits(code, ids))
        return seen[-1]

    draw = draws(work["presses"], WRITTEN)[len(ids) - work["given"]]
    chosen = int(code.generate(logits, list(ids), [draw], model.context, 1.0, top_k)[-1])
    last = seen[-1][-1]
    count = min(max(top_k, BARS), len(last))
    likeliest = np.argpartition(-last, count - 1)[:count]  # the others have no chance
    chances = dict(
        zip(likeliest.tolist(), code.next_probabilities(last[likeliest], 1.0, top_k), strict=True)
    )
    shown = sorted(chances, key=lambda id: -last[id])
    shown = shown[:BARS] + [chosen] * (chosen in shown[BARS:])
    ids.append(chosen)
    work["chances"] = [[id, float(chances[id])] for id in shown]
    is_over = len(ids) - work["given"] >= WRITTEN or chosen in model.tokenizer.special.values()
    work["going"] = not is_over


def piece(model, id):
    return model.tokenizer.decode([id], "backslashreplace").replace(" ", "␣")


def written(model, code, work, layer, head):
    ids, decode = work["ids"], model.tokenizer.decode
    given = len(decode(ids[: work["given"]]))
    views = [passage(decode(ids), title=say("GPT-2 writes"), given=given, unfinished=work["going"])]
    if chances := work.get("chances"):
        labels = [piece(model, id) for id, _ in chances]
        marked = [at for at, (id, _) in enumerate(chances) if id == ids[-1]]
        title = say("The likeliest tokens for the last place")
        views.append(bars(labels, [chance for _, chance in chances], title=title, marked=marked))
    if work["going"]:
        return views
    ids = ids[-model.context :]
    weights, labels = (
        model.attention(code, ids, layer - 1, head - 1),
        [piece(model, id) for id in ids],
    )
    title = say("Where each token looks, in block {layer}, head {head}", layer=layer, head=head)
    return [*views, heat_map(weights.round(3), labels, labels, title=title, limits=(0, 1))]


def draw(exercise, reference, yours, files, word, prompt, top_k, write, layer, head):
    try:
        model = gpt2.opened(files)
    except NoPictureError as error:
        return [str(error), merges(reference, yours, word.lower()), ""]
    if not model:
        return merges(reference, yours, word.lower())
    if model.weights.share < 1:
        model.weights.read(gpt2.SLICE)
        return progress(model.weights.share, title=say("Reading the weights…"))
    code = assembled(exercise, gpt2.job)
    whose = code.credits if yours else say("This is the reference. Press Run to use your own code.")
    ids = model.tokenizer.encode(prompt, (yours or reference).split_word)
    cut = say_count(
        model.context,
        "It reads only the last {count} token.",
        "It reads only the last {count} tokens.",
    )
    pieces, in_part = (
        [piece(model, id) for id in ids],
        say("A sign such as \\xe4 is one byte of a letter."),
    )
    notes = [cut] * (len(ids) > model.context) + [in_part] * (
        "\ufffd" in "".join(model.tokenizer.decode([id]) for id in ids)
    )
    views = [
        tokens(
            pieces,
            title=say("The prompt's tokens: {count}", count=len(ids)),
            note=" ".join(notes),
        )
    ]
    if write and (write["going"] or "ids" in write):
        if "ids" not in write:  # with no prompt, it begins as after the end of a text
            write["ids"] = ids or [len(model.tokenizer.ids) - 1]
            write["given"] = len(write["ids"])
        if write["going"]:
            write_one(model, code, write, top_k)
        views += written(model, code, write, layer, head)
    return [*views, f"{say(UNFILTERED)} {whose}"]
