"""How much a file may hold. A browser tab has to keep all of it, several times over."""

from forward_lab.tutor.words import say
from forward_lab.weight_files import WeightsError

MAX_FILE_BYTES = 128 * 2**20
MAX_PARAMETERS = 12_000_000
MAX_LAYERS = 200
MAX_ARRAYS = 2 * MAX_LAYERS
MAX_NAME_LENGTH = 300


def _too_much(sentence: str, **limits: int) -> WeightsError:
    return WeightsError(say(sentence, **limits) + " " + say("Open a smaller network."))


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise _too_much(
            "The file has more than the limit of {limit} MB.", limit=MAX_FILE_BYTES // 2**20
        )


def check_parameters(count: int) -> None:
    if count > MAX_PARAMETERS:
        raise _too_much(
            "The file has more than the limit of {limit:,} parameters.", limit=MAX_PARAMETERS
        )


def check_layers(count: int) -> None:
    if count > MAX_LAYERS:
        raise _too_much("The file has more than the limit of {limit} layers.", limit=MAX_LAYERS)


def check_arrays(count: int) -> None:
    if count > MAX_ARRAYS:
        raise _too_much(
            "The file has more than the limit of {limit} arrays, which is {layers} layers with "
            "their biases.",
            limit=MAX_ARRAYS,
            layers=MAX_LAYERS,
        )
