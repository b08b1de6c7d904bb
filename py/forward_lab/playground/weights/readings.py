"""Finds every reading that a file's names and shapes allow, and asks if there are several."""

from itertools import pairwise

from forward_lab.playground.weights.layer import Layer
from forward_lab.playground.weights.limits import check_layers
from forward_lab.playground.weights.names import precedes
from forward_lab.playground.weights.order import Chain
from forward_lab.playground.weights.orientation import named_convention, suggested_conventions
from forward_lab.playground.weights.pairing import Pairing
from forward_lab.playground.weights.questions import Answers, Question, choose
from forward_lab.playground.weights.results import CONVENTIONS, Convention
from forward_lab.tutor.words import say, say_count, wording
from forward_lab.weight_files import WeightsError

LAYOUTS = {
    "rows": wording("Rows: (inputs, units), as in X @ W"),
    "columns": wording("Columns: (units, inputs), as in W @ X"),
}
MAX_LISTED = 8


def _chains(layers: Pairing, stated: Convention | None) -> list[Chain]:
    # A matrix with no bias may be an embedding, which could chain by luck if it were turned or
    # moved. So shapes overrule names only where every layer has a bias.
    all_biased = all(layer.bias for layer in layers)
    binding = stated or (None if all_biased else named_convention(layers))
    allowed = [
        convention
        for convention in ([binding] if binding else CONVENTIONS)
        if all(layer.bias_fits(convention) for layer in layers)
    ]
    for trust_words in (True, False) if all_biased else (True,):
        chains = [Chain(layers, convention, trust_words) for convention in allowed]
        if chains := [chain for chain in chains if chain.can_finish()]:
            suggested = suggested_conventions(layers)
            return [chain for chain in chains if chain.convention in suggested] or chains
    return []


def _listed(labels: list[str]) -> str:
    return ", ".join(labels[:MAX_LISTED]) + (", …" if len(labels) > MAX_LISTED else "")


def _faults(layers: Pairing, convention: Convention) -> list[str]:
    return [
        say(
            "The bias {name} has shape {shape}, which does not fit {layer}. Save one bias for "
            "each unit.",
            name=layer.bias,
            shape=layer.bias.shape,
            layer=layer.label(convention),
        )
        for layer in layers
        if layer.bias and not layer.bias_fits(convention)
    ] + [
        say_count(
            first.units(convention),
            "The layers do not chain: {first} gives {count} value, but {second} takes {takes}.",
            "The layers do not chain: {first} gives {count} values, but {second} takes {takes}.",
            first=first.weights,
            second=second.weights,
            takes=second.inputs(convention),
        )
        + " "
        + say(
            "Check that no layer is missing or transposed, and that none is an embedding or a "
            "branch."
        )
        for first, second in pairwise(layers)
        if first.units(convention) != second.inputs(convention)
        and precedes(first.weights.name, second.weights.name, trust_words=True)
    ]


def _misfit(layers: Pairing, stated: Convention | None) -> WeightsError:
    """Explains the fault in whichever orientation comes nearer to working."""
    nearer = min(CONVENTIONS, key=lambda convention: len(_faults(layers, convention)))
    convention = stated or named_convention(layers) or nearer
    if faults := _faults(layers, convention):
        return WeightsError(faults[0])
    return WeightsError(
        say(
            "The layers do not chain in any order that their names allow: {layers}. Save one "
            "network, without branches, in which each layer takes as many values as the one "
            "before gives.",
            layers=_listed([layer.label(convention) for layer in layers]),
        )
    )


def _with_bias(layer: Layer) -> str:
    return say(
        "{weights} with {bias}" if layer.bias else "{weights} with no bias", **layer._asdict()
    )


def _which_biases(pairings: list[Pairing]) -> Question:
    labels = [", ".join(map(_with_bias, layers)) for layers in pairings]
    return Question(
        "biases",
        say("The names do not say which bias goes with which weights. Which is right?"),
        [(str(at), label) for at, label in enumerate(labels)],
    )


def _which_orientation(chains: list[Chain]) -> Question:
    weights = chains[0].layers[0].weights
    return Question(
        "orientation",
        say(
            "The shapes work both ways round. How is {name}, of shape {shape}, laid out?",
            name=weights,
            shape=weights.shape,
        ),
        [(c.convention, say(LAYOUTS[c.convention])) for c in chains],
    )


def settle(
    pairings: list[Pairing], stated: Convention | None, answers: Answers
) -> tuple[list[Layer], Convention]:
    possible = {layers: chains for layers in pairings if (chains := _chains(layers, stated))}
    if not possible:
        raise _misfit(min(pairings, key=len), stated)
    chains = list(possible.values())[choose(_which_biases(list(possible)), answers)]
    check_layers(len(chains[0].layers))
    chain = chains[choose(_which_orientation(chains), answers)]
    return chain.ordered(answers), chain.convention
