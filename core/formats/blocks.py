"""What every reader returns: the arrays in a file, before anyone knows which pictures they are."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from hopfield_lab.core.errors import InputError, shown
from hopfield_lab.core.formats.about import About
from hopfield_lab.core.patterns import MAX_NEURONS, MAX_PATTERNS, Numbers

MEGABYTE = 2**20
MAX_BYTES = 32 * MEGABYTE
"""Of all the files of one import together."""
MAX_UNPACKED_BYTES = 64 * MEGABYTE
MAX_CELLS = (MAX_PATTERNS + 8) * (MAX_NEURONS + 8)
"""The largest set, with room for headers and names."""
MAX_LINES = 150_000
MAX_BLOCKS = 4 * MAX_PATTERNS
SIZES = re.compile(r"[1-9]\d{0,4}([ \t,;x×]{1,9}[1-9]\d{0,4}){1,2}")
"""A line that gives the rows, the columns or the number of patterns, such as "5 5 3"."""


@dataclass(frozen=True)
class Block:
    """One variable, table or drawing.

    `layout` is set only when the file itself says how the values make pictures.
    `lines` has the line of each row, or only of the first.
    With `is_grey`, the values are brightness from 0 to 255.
    """

    file: str
    name: str
    values: Numbers
    lines: Sequence[int] = ()
    is_variable: bool = False
    from_matlab: bool = False
    is_one_line: bool = False
    is_grey: bool = False
    layout: str | None = None
    row_names: Sequence[str] = ()
    column_names: Sequence[str] = ()
    about: About = field(default_factory=About)

    def first_wrong_cell(self) -> int | None:
        """The flat index of a value that is neither ink nor this block's background."""
        values = self.values.ravel()
        minus_ones, zeros = values == -1, values == 0
        is_background = max(minus_ones, zeros, key=np.count_nonzero)
        is_right: NDArray[np.bool_] = (values == 1) | is_background
        return None if is_right.all() else int(is_right.argmin())

    def wrong_value(self) -> InputError:
        is_number = np.isfinite(self.values).ravel()
        index = (self.first_wrong_cell() or 0) if is_number.all() else int(is_number.argmin())
        value = f"{self.values.flat[index]:g}"
        if not self.lines:
            return InputError(
                "{file}: {name} holds {value}. Patterns hold only 1 and −1, or only 1 and 0.",
                file=self.file,
                name=shown(self.name or self.file),
                value=value,
            )
        return InputError(
            "{file}, line {line}: found {value}. Patterns hold only 1 and −1, or only 1 and 0.",
            file=self.file,
            line=self.lines[index * len(self.lines) // self.values.size],
            value=value,
        )


class Budget:
    """What the files of one import may still unpack to. Spend before allocating."""

    def __init__(self) -> None:
        self.bytes = MAX_UNPACKED_BYTES
        self._cells = 2 * MAX_CELLS  # courses often save the same patterns twice
        self._lines = MAX_LINES
        self._blocks = MAX_BLOCKS

    def spend(self, size: int = 0, *, cells: int = 0, lines: int = 0, blocks: int = 0) -> None:
        self.bytes -= size
        self._cells -= cells
        self._lines -= lines
        self._blocks -= blocks
        if self.bytes < 0:
            raise InputError(
                "This unpacks to more than {most} MB. Save the patterns without the other data.",
                code="too_large",
                most=MAX_UNPACKED_BYTES // MEGABYTE,
            )
        if min(self._cells, self._lines, self._blocks) < 0:
            raise InputError(
                "This is more data than the largest set holds: {most} patterns of {cells} cells.",
                code="too_large",
                most=MAX_PATTERNS,
                cells=MAX_NEURONS,
            )


@contextmanager
def decoding(file: str) -> Iterator[None]:
    """Decoders fail on a damaged file with errors of every kind, and none helps the user."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            "{file} is damaged or cut short. Save or download it again.", file=file
        ) from error


class Numerals(dict[str, float]):
    """The number that a cell's text spells, or NaN. Files repeat a few spellings, so keep them."""

    def __missing__(self, cell: str) -> float:
        text = cell.strip().strip('"').lower().replace(",", ".").replace("−", "-").replace("–", "-")
        try:
            number = float(TRUTH.get(text, text))
        except ValueError:
            number = math.nan
        if len(self) < 10_000:
            self[cell] = number
        return number

    def row(self, cells: Sequence[str]) -> NDArray[np.float64]:
        return np.fromiter(map(self.__getitem__, cells), np.float64, len(cells))


TRUTH = {"true": "1", "false": "0", "adevărat": "1", "fals": "0"}


def not_a_number(file: str, line: int, cell: str) -> InputError:
    if not cell.strip():
        return InputError("{file}, line {line}: a cell is empty.", file=file, line=line)
    return InputError(
        "{file}, line {line}: {value} is not a number.", file=file, line=line, value=shown(cell)
    )


def check_even(file: str, lengths: Sequence[int], lines: Sequence[int]) -> None:
    """Blame the row that differs from most of the others."""
    if len(set(lengths)) > 1:
        usual = Counter(lengths).most_common(1)[0][0]
        odd = next(at for at, length in enumerate(lengths) if length != usual)
        raise InputError(
            "{file}, line {line}: this row's length is {length}, but the others' is {usual}.",
            file=file,
            line=lines[odd],
            length=lengths[odd],
            usual=usual,
        )


def title_of(line: str) -> str:
    """The name in a line above a pattern: "[A]", "A:", "# A" and "A =" all give A."""
    line = line.strip()
    if line.startswith("[") and line.endswith("]"):
        return line[1:-1]
    title = line.strip(" \t#%;,:=[]\"'")
    return "" if SIZES.fullmatch(title) else title


def without_file_title(blocks: list[Block]) -> list[Block]:
    """A line above the first of several nameless patterns counts or describes them all."""
    if len(blocks) < 2 or any(block.name for block in blocks[1:]):
        return blocks
    first, *others = blocks
    is_title = " " in first.name or first.name == str(len(blocks))
    return [replace(first, name=""), *others] if is_title else blocks
