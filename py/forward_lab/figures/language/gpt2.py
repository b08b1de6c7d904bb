"""GPT-2 from the learner's two files, run by their own code."""

from pathlib import Path
from typing import Any

import numpy as np

import tensor
from forward_lab.figures.language.gpt2_file import Weights
from forward_lab.figures.language.pieces import Code
from forward_lab.figures.language.small_model import head_inputs, streams
from forward_lab.figures.language.tokenizer import Tokenizer
from forward_lab.figures.language.weights import Parameters, nested, shapes
from forward_lab.tutor.grading.case import Array, Numbers
from forward_lab.tutor.values import NoPictureError
from forward_lab.tutor.words import say
from forward_lab.weight_files import WeightsError

CONTEXT = 96  # tokens, which keeps the slowest step near a second
SLICE = 0.25  # seconds of reading


def logits_of(code: Code, parameters: Parameters, heads: int, ids: Any) -> Array:
    """As Tensors the weights stay float32. One `/ np.sqrt(d)` would else copy every one of them."""
    with tensor.following():
        logits = code.gpt(np.array(ids), tensor.mapped(tensor.Tensor, parameters), heads)
    return np.asarray(logits, float)


def job(code: Code, _with_tensors: bool) -> list[Array]:
    """On a small model whose scores are as far apart as GPT-2's."""
    numbers, ids = Numbers(0), list(range(16))
    sizes = shapes(100, len(ids), 16, 1).items()
    arrays = {path: numbers.floats(*shape, scale=1).astype(np.float32) for path, shape in sizes}
    arrays["blocks.0.W_qkv"] *= 4

    def model(ids: Any) -> Array:
        logits.append(logits_of(code, nested(arrays), 4, ids))
        return logits[-1]

    logits: list[Array] = []
    written = code.generate(model, ids, [0.5], len(ids), 1.0, 10)
    return [logits[0], np.array(written)]


class GPT2:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        self.tokenizer = Tokenizer(tokenizer)
        self.weights = Weights(weights)
        self.parameters, self.heads = self.weights.parameters, self.weights.heads
        self.context = min(CONTEXT, len(self.parameters["positions"]))
        if len(self.parameters["tokens"]) != len(self.tokenizer.ids):
            raise WeightsError(say("These two files are of different models."))
        self._streams: tuple[Any, list[Array]] = None, []

    def logits(self, code: Code, ids: Any) -> Array:
        logits = logits_of(code, self.parameters, self.heads, ids)
        if not np.isfinite(logits[-1]).all():
            raise NoPictureError(say("The logits are NaN or infinite, so nothing can be written."))
        return logits

    def attention(self, code: Code, ids: list[int], layer: int, head: int) -> Array:
        parameters = tensor.mapped(tensor.Tensor, self.parameters)
        with tensor.following():
            if self._streams[0] != (code, ids):
                self._streams = (code, ids), streams(code, parameters, self.heads, ids)
            X, p = self._streams[1][layer], parameters["blocks"][layer]
            weights = code.attention(*head_inputs(code, X, p, self.heads, head))[1]
        return np.asarray(weights)


_open: dict[tuple[Path, ...], GPT2] = {}  # there is room for one


def opened(files: list[Path]) -> GPT2 | None:
    """As far as it has been read. None until a file is chosen."""
    if tuple(files) in _open:
        return _open[tuple(files)]
    _open.clear()
    if not files:
        return None
    weights, tokenizers = (
        [f for f in files if f.suffix.lower() == s] for s in (".safetensors", ".json")
    )
    for file in (each for each in files if each not in weights + tokenizers):
        why = "“{name}” is not one of the two files, model.safetensors and tokenizer.json."
        raise NoPictureError(say(why, name=file.name))
    if not weights or not tokenizers:
        lacking = "tokenizer.json" if weights else "model.safetensors"
        raise NoPictureError(say("Now open {name} too.", name=lacking))
    tokenizer = min(tokenizers, key=lambda file: not file.name.lower().startswith("tokenizer"))
    try:
        _open[tuple(files)] = GPT2(weights[0], tokenizer)
    except WeightsError as error:
        raise NoPictureError(str(error)) from None
    except MemoryError:
        why = "This device has too little memory for this model. Try DistilGPT-2, or a laptop."
        raise NoPictureError(say(why)) from None
    return _open[tuple(files)]
