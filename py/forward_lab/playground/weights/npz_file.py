"""Reads .npz, a zip of .npy arrays. np.load would trust each header's size, so it is not used."""

import io
import math
import re
import struct
import zipfile
import zlib
from typing import NamedTuple

import numpy as np

from forward_lab.playground.weights.limits import check_arrays
from forward_lab.playground.weights.results import Array, Contents, Shape
from forward_lab.playground.weights.screening import screen
from forward_lab.tutor.words import say
from forward_lab.weight_files import WeightsError, damaged, quoted

STATEMENTS = ("convention", "activations", "features")
ONE_BY_ONE = 'np.savez("model.npz", *weights, *biases)'
MAX_HEADER_BYTES = 4096
MAX_STATEMENT_BYTES = 100_000
DIRECTORY_ENTRY, DIRECTORY_END = b"PK\x01\x02", b"PK\x05\x06"
HEADER = re.compile(
    r"\{'descr': *(?P<type>'[^']*'|\[.*\]), *'fortran_order': *(?P<fortran>True|False), *"
    r"'shape': *\((?P<shape>[0-9, L]*)\),? *\}\s*"
)
NUMBERS = re.compile(r"[<>|](f[248]|[iu][1248])")
TEXT = re.compile(r"[<>|][US][1-9][0-9]{0,3}")
ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    OverflowError,
    RuntimeError,
    ValueError,
)


class Member(NamedTuple):
    name: str
    entry: zipfile.ZipInfo
    dtype: str
    shape: Shape
    fortran: bool
    start: int


def _member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Member:
    name = entry.filename.removesuffix(".npy")
    if name == entry.filename:
        raise WeightsError(
            say(
                "This zip holds {name}, which is not a NumPy array. Unzip it if the weights are "
                "inside, or save them with np.savez.",
                name=quoted(name),
            )
        )
    # Other methods unpack without a bound on their output.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or entry.flag_bits & 1:
        raise WeightsError(
            say(
                "{name} is encrypted, or packed in a way that NumPy does not use. Save it with "
                "np.savez.",
                name=quoted(name),
            )
        )
    with archive.open(entry) as stream:
        head = stream.read(MAX_HEADER_BYTES)
    text_start = 10 if head[6:7] == b"\x01" else 12
    start = text_start + int.from_bytes(head[8:text_start], "little")
    header = HEADER.fullmatch(head[text_start:start].decode("latin-1"))
    if not head.startswith(b"\x93NUMPY") or not header:
        raise damaged(say("the header of {name} cannot be read", name=quoted(name)))
    shape = tuple(map(int, re.findall("[0-9]+", header["shape"])))
    return Member(name, entry, header["type"].strip("'"), shape, header["fortran"] == "True", start)


def _is_statement(member: Member) -> bool:
    return member.name.lower() in STATEMENTS and bool(TEXT.fullmatch(member.dtype))


def _check_type(member: Member) -> None:
    if member.dtype == "|O":
        raise WeightsError(
            say(
                "{name} is an object array, which is a pickle. Opening one can run any code, so "
                "it is never done here. Save each matrix and bias as an array of its own: {code}.",
                name=quoted(member.name),
                code=ONE_BY_ONE,
            )
        )
    if not NUMBERS.fullmatch(member.dtype) and not _is_statement(member):
        raise WeightsError(
            say(
                "{name} has the type {type}, not a float of 16, 32 or 64 bits or an integer. "
                "Convert it with .astype(float), or leave it out.",
                name=quoted(member.name),
                type=quoted(member.dtype),
            )
        )


def _array(archive: zipfile.ZipFile, member: Member) -> Array:
    size = member.start + math.prod(member.shape) * np.dtype(member.dtype).itemsize
    if size != member.entry.file_size:
        raise damaged(
            say("{name} is not the size that its header states", name=quoted(member.name))
        )
    with archive.open(member.entry) as stream:
        values = np.frombuffer(stream.read(size), member.dtype, offset=member.start)
    return values.reshape(member.shape, order="F" if member.fortran else "C")


def _words(archive: zipfile.ZipFile, member: Member) -> list[str]:
    if member.entry.file_size > MAX_STATEMENT_BYTES:
        raise WeightsError(
            say("{name} is far too long. Save the file without it.", name=quoted(member.name))
        )
    # NumPy does not check that its text is valid Unicode, so decode the bytes.
    encoding = {"<U": "utf-32-le", ">U": "utf-32-be"}.get(member.dtype[:2], "latin-1")
    rows = _array(archive, member).reshape(-1, 1)
    return [row.tobytes().decode(encoding).rstrip("\0") for row in rows]


def _contents(archive: zipfile.ZipFile) -> Contents:
    members = [_member(archive, entry) for entry in archive.infolist()]
    if len({member.name for member in members}) < len(members):
        raise damaged(say("two arrays have the same name"))
    for member in members:
        _check_type(member)
    numeric = [member for member in members if not _is_statement(member)]
    screen({member.name: member.shape for member in numeric})
    stated = {m.name.lower(): _words(archive, m) for m in members if _is_statement(m)}
    return Contents(
        {member.name: _array(archive, member) for member in numeric},
        " ".join(stated["convention"]) if "convention" in stated else None,
        stated.get("activations"),
        stated.get("features"),
    )


def read_npz(data: bytes) -> Contents:
    # Before zipfile lists every entry. Halved, as the numbers can hold these bytes by chance.
    check_arrays(data.count(DIRECTORY_ENTRY) // 2)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # A damaged directory can hide entries, and zipfile does not count them.
            (count,) = struct.unpack_from("<H", data, data.rfind(DIRECTORY_END) + 10)
            if count != len(archive.infolist()):
                raise damaged(say("its list of arrays is incomplete"))
            return _contents(archive)
    except WeightsError:
        raise
    except ZIP_FAULTS as error:
        raise damaged(say("it cannot be unzipped")) from error
