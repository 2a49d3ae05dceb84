"""MATLAB's .mat files, which SciPy reads and writes.

A damaged file can crash SciPy's reader or make it fill the memory, so see isolation.py.
"""

import io
import math
import struct
import warnings
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from hopfield_lab.core.formats.about import CUE_ONLY, FIELDS, About, about_from
from hopfield_lab.core.formats.blocks import Block, Budget, decoding
from hopfield_lab.core.patterns import MAX_PATTERNS, Numbers, PatternSet

HEADER_BYTES = 128
COMPRESSED = 15
MAX_DEPTH = 4
MAX_TEXT = 4000


def is_mat(data: bytes) -> bool:
    return is_mat5(data) or is_mat4(data)


def is_mat5(data: bytes) -> bool:
    """Versions 5 to 7."""
    return data[124:HEADER_BYTES] in (b"\x00\x01IM", b"\x01\x00MI")


def is_mat4(data: bytes) -> bool:
    """Version 4 has no signature, only a small type code, a size and the length of a name."""
    return len(data) > 20 and any(
        kind % 1000 < 53 and kind < 2000 and imaginary < 2 and 1 < name_length < 65
        for kind, _, _, imaginary, name_length in (
            struct.unpack_from(endian + "5I", data) for endian in "<>"
        )
    )


def read_mat(file: str, data: bytes, budget: Budget) -> list[Block]:
    from scipy.io import loadmat

    with decoding(file), warnings.catch_warnings(action="ignore"):
        if is_mat5(data):
            _spend_unpacked_size(data, budget)
        found = [
            each
            for name, value in loadmat(io.BytesIO(data)).items()
            if not name.startswith("__")  # the header, and MATLAB's own data
            for each in _contents(name, value, budget)
        ]
    names = [value for name, value in found if name == "names" and isinstance(value, str)]
    said = {name: np.ravel(value) for name, value in found if name in FIELDS}
    fields = {name: values.item(0) for name, values in said.items()}
    about = about_from(fields, said.get(CUE_ONLY, np.empty(0))[:MAX_PATTERNS])
    return [
        _as_exported(Block(file, name, value, is_variable=True, from_matlab=True), names, about)
        for name, value in found
        if not isinstance(value, str) and name not in FIELDS
    ]


def _spend_unpacked_size(data: bytes, budget: Budget) -> None:
    """SciPy unpacks without a limit. Each variable starts with its kind and its length."""
    stream = io.BytesIO(data[HEADER_BYTES:])
    while len(start := stream.read(8)) == 8:
        budget.spend(lines=1)
        kind, length = struct.unpack("<II" if data[126:128] == b"IM" else ">II", start)
        body = stream.read(length)
        if kind == COMPRESSED:
            budget.spend(len(zlib.decompressobj().decompress(body, budget.bytes + 1)))


def _contents(
    name: str, value: Any, budget: Budget, depth: int = 0
) -> Iterator[tuple[str, Numbers | str]]:
    """The numbers and texts in a variable, looking inside cells and structures."""
    from scipy.sparse import issparse

    budget.spend(blocks=1)
    if isinstance(
        value, str
    ):  # SciPy puts its error in the place of a variable that it cannot read
        raise ValueError(value)
    if issparse(value) and value.dtype.kind != "c":
        budget.spend(math.prod(value.shape))
        value.tocsc().check_format()  # a wrong index would write outside the array
        value = value.astype(np.float32).toarray()
    # MATLAB's objects and functions come as subclasses.
    if type(value) is not np.ndarray or not value.size or depth > MAX_DEPTH:
        return
    if value.dtype.kind in "biuf":
        yield name, value
    elif value.dtype.kind == "U":
        yield name, value.item(0)[:MAX_TEXT]
    elif value.dtype.names:
        for record in value.T.flat:
            for field in value.dtype.names:
                yield from _contents(field, record[field], budget, depth + 1)
    elif value.dtype.kind == "O":
        for cell in value.T.flat:
            yield from _contents(name, cell, budget, depth + 1)


def _as_exported(block: Block, names: list[str], about: About) -> Block:
    """The form that `write_mat` gives. MATLAB drops a last axis of length 1."""
    pages = np.atleast_3d(block.values)
    if block.name == "patterns" and pages.shape[2:] == (len(names),):
        values = pages.transpose(2, 0, 1)
        return replace(block, values=values, layout="first", row_names=names, about=about)
    return block


def save_mat(variables: Mapping[str, object]) -> bytes:
    from scipy.io import savemat

    file = io.BytesIO()
    savemat(file, variables, do_compression=True)
    return file.getvalue()


def write_mat(patterns: PatternSet, about: About) -> bytes:
    """patterns(:, :, k) is the picture named names{k}, and cue_only(k) says if it is a cue."""
    pages = patterns.cells.transpose(1, 2, 0).astype(np.float64)
    names = np.array(patterns.names, dtype=object)
    variables = {"patterns": pages, "names": names, **about.fields()}
    if about.off:
        variables[CUE_ONLY] = np.array(about.cue_marks(len(patterns)), dtype=bool)
    return save_mat(variables)
