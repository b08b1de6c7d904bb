"""The ways in which a file's arrays may pair up as weights and biases. None is left over."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from forward_lab.playground.weights.layer import Layer, Stored
from forward_lab.playground.weights.names import PLACES, Stem, natural
from forward_lab.playground.weights.screening import is_vector
from forward_lab.tutor.words import say
from forward_lab.weight_files import WeightsError

Pairing = tuple[Layer, ...]
Owners = Sequence[int]  # for each bias, the index of its matrix

MAX_PAIRINGS = 24
DATA_WORDS = {"x", "y", "data", "train", "test", "inputs", "outputs", "labels", "mean", "std"}


def _left_over(array: Stored) -> WeightsError:
    return WeightsError(
        say(
            "{name}, of shape {shape}, is not clearly the weights or the bias of a dense layer, "
            "and leaving it out could change the network. Save the file without it, or name the "
            "arrays W1, b1, W2, b2 and so on.",
            name=array,
            shape=array.shape,
        )
    )


def _paired(matrices: list[Stored], biases: list[Stored], owners: Owners) -> Pairing:
    bias_of = dict(zip(owners, biases, strict=True))
    return tuple(Layer(matrix, bias_of.get(at)) for at, matrix in enumerate(matrices))


def _is_series(arrays: list[Stored]) -> bool:
    """As in arr_0, arr_1, …, where only a position tells a bias from weights."""
    if len({(array.name.role_word, array.name.words) for array in arrays}) > 1:
        return False
    if arrays[0].name.role == "weights":  # Keras's get_weights() saved as w0, w1, w2, w3
        return len(arrays) > 2 and [len(a.shape) for a in arrays] == [2, 1] * (len(arrays) // 2)
    return arrays[0].name.role is None


def _by_position(arrays: list[Stored]) -> Iterator[Pairing]:
    matrices = [array for array in arrays if len(array.shape) == 2]
    biases = [array for array in arrays if len(array.shape) < 2]
    layout = "".join("W" if len(array.shape) == 2 else "b" for array in arrays)
    half = len(arrays) // 2
    if not biases:
        yield _paired(matrices, [], [])
        # A bias of shape (n, 1) looks like a matrix.
        for first, second in ((arrays[::2], arrays[1::2]), (arrays[:half], arrays[half:])):
            if len(first) == len(second) and all(is_vector(array.shape) for array in second):
                yield _paired(first, second, range(half))
    elif layout in ("Wb" * half, "W" * half + "b" * half):
        yield _paired(matrices, biases, range(half))
    elif "bW" not in layout:  # weights first, and some have no bias
        if math.comb(len(matrices), len(biases)) <= MAX_PAIRINGS:
            for owners in combinations(range(len(matrices)), len(biases)):
                yield _paired(matrices, biases, owners)
    elif layout[0] == "W" and "bb" not in layout:  # each bias follows its weights
        owners_before = [layout.count("W", 0, at) - 1 for at, c in enumerate(layout) if c == "b"]
        yield _paired(matrices, biases, owners_before)


def _owners(stems: list[Stem], biases: list[Stored], part: str = "whole") -> Owners | None:
    """Each bias's matrix, if its stem is the whole, start or end of exactly one of `stems`."""
    owners = []
    for bias in biases:
        size = len(bias.name.stem)
        cut = {"whole": slice(None), "start": slice(size), "end": slice(-size, None)}[part]
        found = [at for at, stem in enumerate(stems) if stem[cut] == bias.name.stem]
        if len(found) != 1 or found[0] in owners:
            return None
        owners += found
    return owners


def _numbered_alike(matrices: list[Stored], biases: list[Stored]) -> bool:
    """As in W0, W1 with b1, b2."""
    steps = set()
    for matrix, bias in zip(matrices, biases, strict=True):
        match matrix.name.stem, bias.name.stem:
            case (*_, int(first)), (*_, int(second)):
                steps.add(second - first)
            case _:
                return False
    return len(steps) == 1


def _by_name(matrices: list[Stored], biases: list[Stored]) -> list[Owners]:
    stems = [matrix.name.stem for matrix in matrices]
    if (exact := _owners(stems, biases)) is not None:
        return [exact]
    if any(matrix.name.is_pytorch or matrix.name.is_keras for matrix in matrices):
        return []  # a framework names the two alike, so this bias is something else
    # As in weights_input_hidden with bias_hidden.
    if partly := [found for part in ("end", "start") if (found := _owners(stems, biases, part))]:
        return partly
    known = set(PLACES).union(*stems)
    if len(biases) != len(matrices) or any(set(bias.name.words) - known for bias in biases):
        return []
    if _numbered_alike(matrices, biases):
        return [range(len(biases))]
    unrelated = not any(bias.name.stem in stems for bias in biases)
    if unrelated and math.factorial(len(biases)) <= MAX_PAIRINGS:
        return list(permutations(range(len(biases))))
    return []


def _check_matrices(matrices: list[Stored], biases: list[Stored]) -> None:
    bias_sizes = {bias.name.stem: math.prod(bias.shape) for bias in biases}
    sure = [m for m in matrices if m.name.role or m.name.words == ("arr",)]
    for matrix in matrices:
        name = matrix.name
        # A vector of weights is one unit only if its bias agrees. Otherwise it may be a gain.
        one_unit = len(matrix.shape) == 1 and bias_sizes.get(name.stem) == 1 and name.role
        if len(matrix.shape) != 2 and not one_unit:
            raise _left_over(matrix)
        vouched_for = matrix in sure or name.stem in bias_sizes
        if not vouched_for and (sure or DATA_WORDS.intersection(name.words)):
            raise _left_over(matrix)


def pairings(stored: list[Stored]) -> list[Pairing]:
    arrays = sorted(stored, key=lambda array: natural(array.name))
    if _is_series(arrays):
        if found := list(dict.fromkeys(_by_position(arrays))):
            return found
        vectors = [array for array in arrays if len(array.shape) < 2]
        raise WeightsError(
            say(
                "The file's vectors ({vectors}) cannot be matched with its matrices ({matrices}) "
                "by position. Some may belong to a normalisation layer. Save only dense layers, "
                "and name the arrays W1, b1, W2, b2 and so on.",
                vectors=len(vectors),
                matrices=len(arrays) - len(vectors),
            )
        )
    biases = [array for array in arrays if array.name.role == "bias"]
    matrices = [array for array in arrays if array.name.role != "bias"]
    # Name the stranger among arr_0, arr_1, …, rather than one of their own biases.
    _check_matrices(sorted(matrices, key=lambda array: array.name.words == ("arr",)), biases)
    if owners := _by_name(matrices, biases):
        return list(dict.fromkeys(_paired(matrices, biases, each) for each in owners))
    stems = [matrix.name.stem for matrix in matrices]
    raise _left_over(next((bias for bias in biases if bias.name.stem not in stems), biases[-1]))
