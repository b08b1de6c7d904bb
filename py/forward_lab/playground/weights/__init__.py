"""Reads a dense network from a weights file: .npz, .safetensors or Forward Lab's JSON."""

from forward_lab.playground.weights.assemble import assemble
from forward_lab.playground.weights.formats import read_contents
from forward_lab.playground.weights.limits import MAX_FILE_BYTES, MAX_LAYERS, MAX_PARAMETERS
from forward_lab.playground.weights.questions import Question, UnansweredError
from forward_lab.playground.weights.results import Weights
from forward_lab.weight_files import WeightsError

__all__ = [
    "MAX_FILE_BYTES",
    "MAX_LAYERS",
    "MAX_PARAMETERS",
    "Question",
    "Weights",
    "WeightsError",
    "read_weights",
]


def read_weights(data: bytes, answers: dict[str, str] | None = None) -> Weights | Question:
    """After a Question, call again with `answers[question.key]` added. More may follow."""
    try:
        return assemble(read_contents(data), answers or {})
    except UnansweredError as unanswered:
        return unanswered.question
