"""Reads .safetensors."""

from forward_lab.playground.weights.results import Contents
from forward_lab.playground.weights.screening import screen
from forward_lab.weight_files import check_length, numbers_in, read_header


def read_safetensors(data: bytes) -> Contents:
    tensors, body_start = read_header(data, len(data))
    body = memoryview(data)[body_start:]
    screen({tensor.name: tensor.shape for tensor in tensors})
    check_length(tensors, len(body))
    return Contents(
        {t.name: numbers_in(t, body[t.start : t.end]).reshape(t.shape) for t in tensors}
    )
