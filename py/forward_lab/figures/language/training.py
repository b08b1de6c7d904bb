"""A tiny GPT's training on a text, as the functions of a `figure.py` that trains."""

from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

import tensor
from forward_lab.figures.language import descent, texts
from forward_lab.figures.language.pieces import Code, assembled
from forward_lab.figures.language.small_model import Model, draws
from forward_lab.figures.language.weights import Parameters, new_parameters
from forward_lab.figures.learning.training import HELD_OUT
from forward_lab.figures.own import About
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.values import NoPictureError, shaped
from forward_lab.tutor.views import Axis, Line, lines, passage
from forward_lab.tutor.views.numbers import View
from forward_lab.tutor.words import say, say_count, wording

CONTEXT, WIDTH, BLOCKS, HEADS, BATCH = 16, 48, 1, 4, 32
MEASURED = {"loss": 128, HELD_OUT: 384}  # windows
AT_ONCE = 64  # windows
COUNTED = 1_000_000  # letters, for the bigram
WRITTEN = 60  # letters

Arrays = dict[str, Any]  # the parameters, with the model's `letters` and `heads`


def _job(code: Code, with_tensors: bool) -> list[Array]:
    """All that training asks of the code."""
    random = np.random.default_rng(0)
    ids, parameters = (
        random.integers(27, size=500),
        new_parameters(27, CONTEXT, WIDTH, BLOCKS, random),
    )
    batch = code.make_batch(ids, random.integers(400, size=BATCH), CONTEXT)
    if not with_tensors:
        return [code.gpt_loss(parameters, *batch, HEADS)]
    loss, slope = descent.loss_and_gradient(code, parameters, batch, HEADS)
    memory = {"v": np.full_like(slope, 1e-4)}  # else the step would hang on the sign of a zero
    moved = descent.descend(code, parameters, slope, memory, 2, 1.0)
    written = _written(code, Model(parameters, HEADS, ""), [0], 1)
    return [np.array(loss), slope, moved["tokens"], *memory.values(), np.array(written)]


def _written(code: Code, model: Model, ids: list[int], count: int) -> list[int]:
    def logits(ids: Any) -> Array:
        found = code.gpt(np.array(ids), model.parameters, model.heads)
        return shaped(found, (len(ids), len(model.parameters["tokens"])))

    return list(code.generate(logits, ids, draws(1, count), model.context))


def corpus_for(text: str, file: Path | None = None) -> texts.Corpus:
    if text == "names":
        return texts.names()
    if text == "own" and not file:
        raise NoPictureError(say("Open a text file, or paste a text, to train on."))
    return texts.opened(file if text == "own" and file else Path("data/shakespeare.txt"))


def _parameters(arrays: Arrays) -> Parameters:
    return {name: each for name, each in arrays.items() if name not in ("letters", "heads")}


def start(corpus: texts.Corpus, random: Any) -> Arrays:
    parameters = new_parameters(len(corpus.letters), CONTEXT, WIDTH, BLOCKS, random)
    return parameters | {"letters": texts.codes_of(corpus.letters), "heads": HEADS}


def step(
    exercise: About,
    corpus: texts.Corpus,
    arrays: Arrays,
    memory: dict[str, Any],
    rate: float,
    random: Any,
    number: int,
) -> Arrays:
    code, parameters = assembled(exercise, _job), _parameters(arrays)
    starts = random.integers(len(corpus.training) - CONTEXT, size=BATCH)
    batch = code.make_batch(corpus.training, starts, CONTEXT)
    _, slope = descent.loss_and_gradient(code, parameters, batch, HEADS)
    return arrays | descent.descend(code, parameters, slope, memory, number, rate)


def measure(exercise: About, corpus: texts.Corpus, arrays: Arrays) -> dict[str, float]:
    """With their model, but the solution's batches and loss, so that it is the true loss."""
    gpt, right = assembled(exercise, _job).gpt, assembled(exercise._replace(source=None), _job)
    parameters, losses = tensor.mapped(tensor.Tensor, _parameters(arrays)), {}
    for name, ids in (("loss", corpus.training), (HELD_OUT, corpus.held_out)):
        count = min(MEASURED[name], -(-len(ids) // (CONTEXT * AT_ONCE)) * AT_ONCE)
        starts = np.linspace(0, len(ids) - CONTEXT - 1, count, dtype=int).reshape(-1, AT_ONCE)
        batches = (right.make_batch(ids, each, CONTEXT) for each in starts)
        with tensor.replaced(right.gpt_loss.__globals__, {"gpt": gpt}), tensor.following():
            each = [float(right.gpt_loss(parameters, *batch, HEADS)) for batch in batches]
        losses[name] = float(np.mean(each))
    return losses


@lru_cache(maxsize=2)
def _to_beat(bigram: ModuleType, text: str, file: Path | None) -> float:
    corpus = corpus_for(text, file)
    table = bigram.bigram_probabilities(corpus.training[:COUNTED], len(corpus.letters))
    return bigram.bigram_loss(table, corpus.held_out[:COUNTED])


_sample: dict[Any, View] = {}  # the last one, since writing takes as long as several steps


def _sample_of(exercise: About, arrays: Arrays, curves: dict[str, Any], prompt: str) -> View:
    key = exercise, prompt, curves["at"][-1], curves["loss"][-1]
    if key not in _sample:
        model = Model(_parameters(arrays), HEADS, "".join(map(chr, arrays["letters"])))
        ids = model.ids_of(prompt)
        written = model.text_of(_written(assembled(exercise, _job), model, ids, WRITTEN))
        text = written if prompt.strip() else written[1:]
        if model.letters == texts.names().letters:
            text = text.replace("\n", "↵")  # a list of names is read more easily along the line
        _sample.clear()
        _sample[key] = passage(
            text,
            title=say("What it writes"),
            given=len(ids) * bool(prompt.strip()),
            note=model.left_out(prompt),
        )
    return _sample[key]


def views(
    exercise: About,
    bigram: ModuleType,
    chosen: tuple[str, Path | None],
    arrays: Arrays | None,
    curves: dict[str, Any],
    prompt: str,
    steps: int,
) -> list[Any]:
    corpus, to_beat = corpus_for(*chosen), _to_beat(bigram, *chosen)
    drawn = [Line([0, steps], [to_beat] * 2, say("bigram {loss:.2f}", loss=to_beat), "reference")]
    names = {"loss": wording("training {loss:.2f}"), HELD_OUT: wording("held out {loss:.2f}")}
    for name, label in names.items() if curves else ():
        drawn.append(Line(curves["at"], curves[name], say(label, loss=curves[name][-1])))
    top = None if curves else np.log(len(corpus.letters))
    y = Axis(low=None if curves else to_beat - 0.5, high=top)
    plot = lines(*drawn, title=say("Loss"), x=Axis(say("step"), low=0, high=steps), y=y)
    credits = assembled(exercise, _job).credits
    if arrays is None:
        about = say_count(
            len(corpus.training) + len(corpus.held_out),
            "The text has {count:,} letter, of {kinds:,} kinds. Press Train.",
            "The text has {count:,} letters, of {kinds:,} kinds. Press Train.",
            kinds=len(corpus.letters),
        )
        return [plot, passage("", title=say("What it writes")), f"{about} {credits}"]
    if not np.isfinite(curves["loss"][-1]):
        return [plot, credits]
    return [plot, _sample_of(exercise, arrays, curves, prompt), credits]
