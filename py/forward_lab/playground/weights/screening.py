"""Refuses, from names and shapes alone, a file that is too large or is no dense network."""

import math
import re

from forward_lab.playground.weights import limits
from forward_lab.playground.weights.names import Name, parse
from forward_lab.playground.weights.results import Shape
from forward_lab.tutor.words import say, say_count
from forward_lab.weight_files import WeightsError, quoted

NOT_DENSE = {
    "{name} belongs to a recurrent layer.": (
        r"(weight|bias)_(ih|hh)_l[0-9]|weight_hh|^w_?hh$|recurrent_kernel"
    ),
    "{name} belongs to an attention layer.": (
        r"attn|attention|in_proj_weight|(?<![a-z])([qkv]_proj|qkv|w_?q)(?![a-z])"
    ),
    "{name} belongs to a gated layer.": r"gate_proj",
    "{name} belongs to a pruned, quantised or reparametrised layer.": (
        r"\.weight_(g|v|u|orig|mask|scale)$|parametrizations|lora_"
    ),
}
NORMALISATION = re.compile(r"(batch|layer|group|rms)?norm(ali[sz]ation)?|bn|ln|gamma|running")
EMBEDDING = re.compile(r"[a-z]*emb(ed[a-z]*)?|wte|wpe|tok(en)?s?|vocab|lookup")


def is_vector(shape: Shape) -> bool:
    return len(shape) < 2 or 1 in shape


def not_dense(what: str) -> WeightsError:
    advice = say(
        "Only dense (Linear) layers in a row can be opened, so save a model made of those alone."
    )
    return WeightsError(f"{what} {advice}")


def _check_shape(name: str, shape: Shape) -> None:
    if len(name) > limits.MAX_NAME_LENGTH:
        raise WeightsError(
            say(
                "The name {name} is over the limit of {limit} characters. Shorten it.",
                name=quoted(name),
                limit=limits.MAX_NAME_LENGTH,
            )
        )
    if len(shape) > 2:
        raise not_dense(
            say_count(
                len(shape),
                "{name} belongs to a convolution or a stack of matrices: it has {count} axis.",
                "{name} belongs to a convolution or a stack of matrices: it has {count} axes.",
                name=quoted(name),
            )
        )
    if 0 in shape:
        raise WeightsError(
            say("{name} is empty. A layer needs at least one input and unit.", name=quoted(name))
        )


def _has_word(name: Name, pattern: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(word) for word in name.words)


def _check_kinds(shapes: dict[Name, Shape]) -> None:
    # People also call dense layers `ln1` and `embed`. A matrix or a bias tells those apart.
    with_matrix = {
        name.stem
        for name, shape in shapes.items()
        if not is_vector(shape) or (name.is_pytorch and len(shape) == 2)
    }
    with_bias = {name.stem for name in shapes if name.role == "bias"}
    for name, shape in shapes.items():
        shown = quoted(name.text)
        for kind, pattern in NOT_DENSE.items():
            if re.search(pattern, name.text.lower()):
                raise not_dense(say(kind, name=shown))
        if _has_word(name, NORMALISATION) and name.stem not in with_matrix:
            raise not_dense(
                say(
                    "{name} belongs to a normalisation layer, such as BatchNorm or LayerNorm.",
                    name=shown,
                )
            )
        if name.is_pytorch and len(shape) < 2:
            raise not_dense(
                say(
                    "{name} belongs to a normalisation layer (BatchNorm, LayerNorm) or a PReLU.",
                    name=shown,
                )
            )
        if _has_word(name, EMBEDDING) and name.stem not in with_bias:
            raise not_dense(say("{name} belongs to an embedding.", name=shown))


def screen(shapes: dict[str, Shape]) -> None:
    if not shapes:
        raise WeightsError(say("The file holds no arrays. Save the weights and biases in it."))
    limits.check_arrays(len(shapes))
    for name, shape in shapes.items():
        _check_shape(name, shape)
    limits.check_parameters(sum(map(math.prod, shapes.values())))
    limits.check_layers(sum(not is_vector(shape) for shape in shapes.values()))
    _check_kinds({parse(name): shape for name, shape in shapes.items()})
