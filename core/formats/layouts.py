"""The ways in which an array can hold pictures, and how likely each is."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hopfield_lab.core.errors import N_
from hopfield_lab.core.patterns import MAX_NEURONS, MAX_SIDE, Numbers

Shape = tuple[int, int]
ORDERS = ("rows", "columns")
LAYOUTS = ("picture", "stacked", "lines", "columns", "sequence", "first", "last")
LABELS = {
    ("picture", None): N_("{rows}×{cols}, as written"),
    ("stacked", None): N_("{rows}×{cols}, one pattern below another"),
    ("first", None): N_("{rows}×{cols}, patterns along the first axis"),
    ("last", None): N_("{rows}×{cols}, patterns along the last axis"),
    ("lines", "rows"): N_("{rows}×{cols}, one pattern a line, filled row by row"),
    ("lines", "columns"): N_("{rows}×{cols}, one pattern a line, filled column by column"),
    ("columns", "rows"): N_("{rows}×{cols}, one pattern a column, filled row by row"),
    ("columns", "columns"): N_("{rows}×{cols}, one pattern a column, filled column by column"),
    ("sequence", "rows"): N_("{rows}×{cols}, one pattern after another, filled row by row"),
    ("sequence", "columns"): N_(
        "{rows}×{cols}, one pattern after another, filled column by column"
    ),
}
CLEARLY_SMOOTH = 0.4
MAX_LARGE_SIDE = 1024
SAMPLE = 32
"""How many patterns are looked at to judge an arrangement."""


@dataclass(frozen=True)
class Arrangement:
    """`view` is (arrays, patterns in each, rows, cols), and shares the arrays' memory.

    It holds cells or, as unsigned bytes, brightness.
    """

    layout: str
    order: str | None
    view: Numbers

    @property
    def shape(self) -> Shape:
        return self.view.shape[2], self.view.shape[3]

    @property
    def count(self) -> int:
        return math.prod(self.view.shape[:2])

    @property
    def cells(self) -> Numbers:
        return self.view.reshape(-1, *self.shape)

    @property
    def is_grey(self) -> bool:
        return bool(self.view.dtype == np.uint8)

    @property
    def is_large(self) -> bool:
        """Whether its pictures have to be shrunk to a grid."""
        return max(self.shape) > MAX_SIDE

    @property
    def brightness(self) -> Numbers:
        return self.cells if self.is_grey else (self.cells < 0) * np.uint8(255)

    @property
    def elongation(self) -> float:
        return max(self.shape) / min(self.shape)

    @cached_property
    def smoothness(self) -> float:
        """How much more than by chance neighbours agree. Scrambling a picture lowers this."""
        count = max(1, min(SAMPLE, SAMPLE * MAX_NEURONS // math.prod(self.shape)))
        cells = self.view[: max(1, count // self.view.shape[1]), :count]
        if self.is_grey:
            cells = cells - cells.mean(axis=(2, 3), keepdims=True)
            cells /= max(cells.std(), 1)
        chance = float(cells.mean()) ** 2
        pairs = cells[..., 1:] * cells[..., :-1], cells[..., 1:, :] * cells[..., :-1, :]
        agreements = [float(each.mean()) - chance for each in pairs if each.size]
        # A table of similar patterns is a large picture that is very smooth, but only one way.
        agreement = min(agreements) if self.is_large else sum(agreements) / 2
        return agreement / max(1 - chance, 0.01)

    @property
    def likelihood(self) -> float:
        """Smooth and squarish pictures, with more cells each than there are pictures."""
        crowding = max(0, math.log(self.count / math.prod(self.shape)))
        return self.smoothness - 0.06 * math.log(self.elongation) - 0.1 * crowding


def arrangements(arrays: Numbers, shape: Shape | None) -> list[Arrangement]:
    """Every reading that fits a grid, of equal arrays that are stacked along the first axis."""
    return [
        each
        for each in _all_arrangements(arrays, shape, MAX_SIDE)
        if shape in (None, each.shape) and not each.is_large
    ]


def large_arrangements(arrays: Numbers) -> list[Arrangement]:
    """The readings as pictures that are larger than any grid, and not long and thin."""
    return [
        each
        for each in _all_arrangements(arrays, None, MAX_LARGE_SIDE)
        if each.is_large and each.elongation <= 2
    ]


def _all_arrangements(arrays: Numbers, shape: Shape | None, most: int) -> Iterator[Arrangement]:
    """Flat values are folded into sides of up to `most`."""
    count, *sides = arrays.shape
    if len(sides) == 3:
        yield Arrangement("first", None, arrays)
        yield Arrangement("last", None, arrays.transpose(0, 3, 1, 2))
    if len(sides) != 2:
        return
    height, width = sides
    yield Arrangement("picture", None, arrays[:, None])
    if 1 in sides:
        size = height * width
        for rows, cols in [shape] if shape else _shapes_within(size, most, is_whole=count > 1):
            if size % (rows * cols) == 0:
                yield from _filled("sequence", arrays.reshape(count, -1, rows * cols), rows, cols)
        return
    for layout, vectors in ("lines", arrays), ("columns", arrays.transpose(0, 2, 1)):
        for rows, cols in _shapes_of(vectors.shape[2], most):
            yield from _filled(layout, vectors, rows, cols)
    heights = range(max(3, width // 2), min(2 * width, MAX_SIDE) + 1)
    for rows in [shape[0]] if shape else [width] if width > MAX_SIDE else heights:
        if 1 < rows < height and height % rows == 0:
            yield Arrangement("stacked", None, arrays.reshape(count, -1, rows, width))


def _filled(layout: str, vectors: Numbers, rows: int, cols: int) -> Iterator[Arrangement]:
    lead = vectors.shape[:2]
    yield Arrangement(layout, "rows", vectors.reshape(*lead, rows, cols))
    yield Arrangement(layout, "columns", vectors.reshape(*lead, cols, rows).swapaxes(2, 3))


def _shapes_of(size: int, most: int) -> list[Shape]:
    return [(rows, size // rows) for rows in range(1, most + 1) if size % rows == 0]


def _shapes_within(size: int, most: int, is_whole: bool) -> list[Shape]:
    """The shapes of a vector that is one pattern, or else may be several in a row.

    Large pictures in a row are taken to be square: nothing shows where one ends.
    """
    small = [
        (rows, cols)
        for rows in range(3, MAX_SIDE + 1)
        for cols in range(max(3, rows // 2), min(2 * rows, MAX_SIDE) + 1)
    ]
    parts = [
        (rows, cols)
        for rows, cols in small + [(side, side) for side in range(MAX_SIDE + 1, most + 1)]
        if size % (rows * cols) == 0 and rows * cols < size
    ]
    return _shapes_of(size, most) + ([] if is_whole else parts)


def evident(choices: list[Arrangement], from_matlab: bool) -> Arrangement | None:
    """The arrangement that arrays leave no real doubt about, when nobody has given a shape."""
    by_layout = {each.layout: each for each in choices}
    if usual := by_layout.get("last" if from_matlab else "first"):
        if usual.is_grey and usual.elongation > 3:
            return None  # such as one picture's rows, in red, green and blue
        return usual if all(each.smoothness < usual.smoothness + 0.1 for each in choices) else None
    if by_layout.keys() in ({"first"}, {"last"}):
        return choices[0]
    picture = by_layout.get("picture")
    if picture is None or picture.elongation > (3 if picture.count > 1 else 2):
        return None
    if picture.count > 1:
        return picture
    tables = [each for each in choices if each.order and each.elongation <= 3]
    return None if any(_is_rival(table, picture) for table in tables) else picture


def _is_rival(table: Arrangement, picture: Arrangement) -> bool:
    """Whether a lone matrix could well be this table of flat patterns, and not one picture."""
    size = math.prod(table.shape)
    if picture.smoothness < CLEARLY_SMOOTH:
        return True
    # Any picture's rows fold into smooth little patterns, so those under 5×5 prove nothing.
    return size >= 25 and (table.count <= 0.8 * size or picture.smoothness < table.smoothness + 0.1)
