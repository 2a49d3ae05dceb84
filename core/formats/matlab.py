"""MATLAB's .mat files.

SciPy writes them, but they are read here: SciPy's reader unpacks without a limit,
and a damaged file can crash its compiled code, which would take the whole process along.
"""

import io
import math
import struct
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from hopfield_lab.core.formats.about import CUE_ONLY, FIELDS, About, about_from
from hopfield_lab.core.formats.blocks import Block, Budget, decoding
from hopfield_lab.core.patterns import MAX_PATTERNS, Numbers, PatternSet

HEADER_BYTES = 128
MAX_DEPTH = 4
MAX_TEXT_BYTES = 4000
# The codes of a data element's type, and of an array's class.
NUMBER_TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8"}
NUMBER_TYPES |= {12: "i8", 13: "u8"}
MAT4_TYPES = ("f8", "f4", "i4", "i2", "u2", "u1")
MATRIX, COMPRESSED, UTF8 = 14, 15, 16
CELL, STRUCT, CHAR, SPARSE = 1, 2, 4, 5
NUMBER_CLASSES = range(6, 16)
COMPLEX_FLAG = 0x800

Element = tuple[int, memoryview]


def is_mat(data: bytes) -> bool:
    return data[124:HEADER_BYTES] in (b"\x00\x01IM", b"\x01\x00MI")


def read_mat(file: str, data: bytes, budget: Budget) -> list[Block]:
    reader = _Reader("<" if data[126:128] == b"IM" else ">", budget)
    with decoding(file):
        found = list(reader.variables(memoryview(data)[HEADER_BYTES:]))
    names = [value for name, value in found if name == "names" and isinstance(value, str)]
    about = _about({name: np.ravel(value) for name, value in found if name in FIELDS})
    return [
        _as_exported(_block(file, name, value), names, about)
        for name, value in found
        if not isinstance(value, str) and name not in FIELDS
    ]


def _about(variables: dict[str, Numbers]) -> About:
    fields = {name: values.item(0) for name, values in variables.items()}
    return about_from(fields, variables.get(CUE_ONLY, np.empty(0))[:MAX_PATTERNS])


def _block(file: str, name: str, values: Numbers) -> Block:
    return Block(file, name, values, is_variable=True, from_matlab=True)


def _as_exported(block: Block, names: list[str], about: About) -> Block:
    """The form that `write_mat` gives. MATLAB drops a last axis of length 1."""
    pages = np.atleast_3d(block.values)
    if block.name == "patterns" and pages.shape[2:] == (len(names),):
        values = pages.transpose(2, 0, 1)
        return replace(block, values=values, layout="first", row_names=names, about=about)
    return block


class _Reader:
    def __init__(self, endian: str, budget: Budget) -> None:
        self.endian, self.budget = endian, budget

    def variables(self, data: memoryview) -> Iterator[tuple[str, Numbers | str]]:
        for kind, body in self._elements(data):
            if kind == COMPRESSED:
                unpacked = zlib.decompressobj().decompress(body, self.budget.bytes + 1)
                self.budget.spend(len(unpacked))
                kind, body = next(self._elements(memoryview(unpacked)))
            if kind == MATRIX:
                yield from self._array(body, "", 0)

    def _elements(self, data: memoryview) -> Iterator[Element]:
        at = 0
        while at + 8 <= len(data):
            self.budget.spend(lines=1)
            kind, size = struct.unpack_from(self.endian + "II", data, at)
            if kind >> 16:  # up to four bytes share their tag's eight
                yield kind & 0xFFFF, data[at + 4 : at + 4 + (kind >> 16)]
                at += 8
                continue
            if at + 8 + size > len(data):
                raise EOFError
            yield kind, data[at + 8 : at + 8 + size]
            at += 8 + size + (0 if kind == COMPRESSED else -size % 8)

    def _numbers(self, element: Element) -> Numbers:
        return np.frombuffer(element[1], self.endian + NUMBER_TYPES[element[0]])

    def _array(
        self, data: memoryview, name: str, depth: int
    ) -> Iterator[tuple[str, Numbers | str]]:
        """The numbers and texts in an array, looking inside cells and structures."""
        if not data or depth > MAX_DEPTH:
            return
        self.budget.spend(blocks=1)
        parts = self._elements(data)
        flags = int(self._numbers(next(parts))[0])
        kind = flags & 0xFF
        if flags & COMPLEX_FLAG or kind not in (CELL, STRUCT, CHAR, SPARSE, *NUMBER_CLASSES):
            return
        shape = self._numbers(next(parts))[:32].tolist()
        name = bytes(next(parts)[1][:64]).decode("latin-1") or name
        if not name or min(shape) <= 0:  # MATLAB keeps its own data in a nameless variable
            return
        if kind == CELL:
            for _, body in parts:
                yield from self._array(body, name, depth + 1)
        elif kind == STRUCT:
            width = int(self._numbers(next(parts))[0])
            fields = np.frombuffer(next(parts)[1], f"S{width}")
            for at, (_, body) in enumerate(parts):
                field = fields[at % len(fields)].split(b"\0")[0].decode("latin-1")
                yield from self._array(body, field, depth + 1)
        elif kind == CHAR:
            code, body = next(parts)
            utf16 = "utf-16-le" if self.endian == "<" else "utf-16-be"
            encoding = "utf-8" if code in (2, UTF8) else utf16
            yield name, bytes(body[:MAX_TEXT_BYTES]).decode(encoding, "replace")
        elif kind == SPARSE:
            self.budget.spend(math.prod(shape))
            rows, starts = self._numbers(next(parts)), self._numbers(next(parts))
            count = min(int(starts[-1]), len(rows))
            columns = np.searchsorted(starts, np.arange(count), side="right") - 1
            element = next(parts)
            values = np.ones(count) if len(element[1]) == count else self._numbers(element)[:count]
            dense = np.zeros(shape, np.int8)
            dense[rows[:count], columns] = np.where(np.abs(values) == 1, values, 2)
            yield name, dense
        else:
            yield name, self._numbers(next(parts)).reshape(shape, order="F")


def is_mat4(data: bytes) -> bool:
    """Version 4 has no signature, only a small type code, a size and the length of a name."""
    return len(data) > 20 and any(
        kind % 1000 < 53 and kind < 2000 and imaginary < 2 and 1 < name_length < 65
        for kind, _, _, imaginary, name_length in (
            struct.unpack_from(endian + "5I", data) for endian in "<>"
        )
    )


def read_mat4(file: str, data: bytes, budget: Budget) -> list[Block]:
    blocks, at = [], 0
    endian = "<" if struct.unpack_from("<I", data)[0] < 1000 else ">"
    with decoding(file):
        while at < len(data):
            budget.spend(blocks=1)
            kind, rows, cols, imaginary, length = struct.unpack_from(endian + "5I", data, at)
            name = data[at + 20 : at + 19 + length].decode("latin-1")
            dtype = endian + MAT4_TYPES[kind // 10 % 10]
            values = np.frombuffer(data, dtype, rows * cols * (1 + imaginary), at + 20 + length)
            at += 20 + length + values.nbytes
            if kind % 10 == 0 and not imaginary:
                blocks.append(_block(file, name, values.reshape(cols, rows).T))
    return blocks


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
