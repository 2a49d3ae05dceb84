"""Patterns: arrays of +1 (ink) and −1 (background), alone or in a named set."""

from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from hopfield_lab.core.errors import InputError, shown

Cells = NDArray[np.int8]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Numbers = NDArray[Any]

MAX_SIDE = 64
MAX_NEURONS = MAX_SIDE * MAX_SIDE
MAX_PATTERNS = 1024
MAX_NAME_LENGTH = 40


def as_cells(values: ArrayLike, field: str) -> Cells:
    """A new array of the given values, which must all be +1 or −1."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError("{field} has rows of different lengths.", field=field) from None
    if array.dtype.kind not in "iuf" or array.size == 0:
        raise InputError("{field} must be an array of the numbers +1 and −1.", field=field)
    wrong = np.abs(array) != 1
    if np.count_nonzero(wrong):
        raise InputError(
            "{field} may hold only +1 and −1, but holds {value}. Turn 0/1 data with 2 * x - 1.",
            field=field,
            value=shown(array[wrong].flat[0].item()),
        )
    return array.astype(np.int8, order="C")


def read_only(array: Numbers) -> Numbers:
    """The same array, which now raises if it is written to."""
    array.flags.writeable = False
    return array


def from_mask(is_ink: ArrayLike) -> Cells:
    return np.asarray(is_ink, dtype=np.int8) * np.int8(2) - np.int8(1)


def to_bits(cells: Cells | Mask) -> str:
    """Cells in reading order as "1" (+1, or true) and "0", the form that messages carry."""
    return cells.tobytes().translate(_CELLS_TO_BITS).decode()


def to_base64(cells: Cells) -> str:
    """Eight cells to a byte, for messages that carry many pictures."""
    return b64encode(np.packbits(cells > 0).tobytes()).decode()


def from_bits(bits: str, size: int, field: str) -> Cells:
    if len(bits) != size or bits.strip("01"):
        raise InputError("{field} must be {size} characters, each 0 or 1.", field=field, size=size)
    return from_mask(np.frombuffer(bits.encode(), dtype=np.uint8) == ord("1"))


_CELLS_TO_BITS = bytes.maketrans(b"\x01\xff\x00", b"100")


def check_limits(count: int, rows: int, cols: int) -> None:
    """Refuse a set that is too large, before anything is allocated for it."""
    if not (1 <= rows <= MAX_SIDE and 1 <= cols <= MAX_SIDE):
        raise InputError(
            "A grid may be up to {side}×{side}, not {rows}×{cols}.",
            side=MAX_SIDE,
            rows=rows,
            cols=cols,
        )
    if not 1 <= count <= MAX_PATTERNS:
        raise InputError(
            "A set holds 1 to {most} patterns, not {count}.", most=MAX_PATTERNS, count=count
        )


@dataclass(frozen=True, eq=False)
class PatternSet:
    """Pictures of one size, each with a name of its own. `cells` is (P, rows, cols)."""

    cells: Cells
    names: list[str]

    def __post_init__(self) -> None:
        cells = as_cells(self.cells, "patterns")
        if cells.ndim != 3 or len(cells) != len(self.names):
            raise InputError("A set needs cells shaped (P, rows, cols) and P names.")
        check_limits(*cells.shape)
        _check_names(self.names)
        object.__setattr__(self, "cells", read_only(cells))
        object.__setattr__(self, "names", list(self.names))

    def __len__(self) -> int:
        return len(self.names)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Numbers:
        """To NumPy a set is its cells, so it goes wherever an array of patterns does."""
        return np.array(self.cells, dtype=dtype, copy=copy)

    @property
    def shape(self) -> tuple[int, int]:
        return self.cells.shape[1], self.cells.shape[2]

    def take(self, indices: Iterable[int]) -> "PatternSet":
        chosen = list(indices)
        return PatternSet(self.cells[chosen], [self.names[index] for index in chosen])


def _check_names(names: list[str]) -> None:
    seen = set()
    for name in names:
        if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable() and name == name.strip()):
            raise InputError(
                "A pattern's name is 1 to {most} visible characters, not {name}.",
                most=MAX_NAME_LENGTH,
                name=shown(name),
            )
        if name in seen:
            raise InputError("Two patterns are both named {name}.", name=shown(name))
        seen.add(name)
