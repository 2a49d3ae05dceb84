"""Makes each reading that a person can choose from, out of arrays or images."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, product
from pathlib import PurePath

import numpy as np

from hopfield_lab.core.errors import N_, InputError, check_number
from hopfield_lab.core.formats.about import About, joined_about
from hopfield_lab.core.formats.blocks import Block
from hopfield_lab.core.formats.choices import Choice, Wishes
from hopfield_lab.core.formats.groups import tidy_names
from hopfield_lab.core.formats.layouts import LABELS, Shape
from hopfield_lab.core.patterns import (
    MAX_SIDE,
    Floats,
    Numbers,
    PatternSet,
    check_limits,
    from_mask,
)

FITS = {
    "whole": N_("{rows}×{cols}, the whole image"),
    "drawing": N_("{rows}×{cols}, pen strokes, cropped and thickened"),
    "stretch": N_("{rows}×{cols}, stretched to fill the grid"),
}
FITTED_LABELS = {
    ("whole", "rows"): N_("{rows}×{cols}, shrunk, filled row by row"),
    ("whole", "columns"): N_("{rows}×{cols}, shrunk, filled column by column"),
    ("drawing", "rows"): N_("{rows}×{cols}, cropped and thickened, filled row by row"),
    ("drawing", "columns"): N_("{rows}×{cols}, cropped and thickened, filled column by column"),
    ("stretch", "rows"): N_("{rows}×{cols}, stretched, filled row by row"),
    ("stretch", "columns"): N_("{rows}×{cols}, stretched, filled column by column"),
}


@dataclass(frozen=True)
class Reading:
    """One way to read the files. Translate `label`, then fill it with `values`.

    `variable` is `variables` in short, to show. `certain` means that the files and the given
    options leave no doubt. Only images, grey arrays and large arrays have `fit`, `greys` (each
    cell's brightness from 0 to 1) and `threshold`, below which a cell of the first is ink.
    """

    patterns: PatternSet
    label: str
    layout: str
    order: str | None = None
    variable: str = ""
    variables: tuple[str, ...] = ()
    threshold: float | None = None
    greys: Floats | None = None
    certain: bool = False
    about: About = field(default_factory=About)
    fit: str | None = None

    @property
    def values(self) -> dict[str, int]:
        return {"rows": self.patterns.shape[0], "cols": self.patterns.shape[1]}


def needs_grid(file: str) -> InputError:
    return InputError(
        "Give shape: the rows and columns of the grid to fit {file} to.",
        code="ambiguous",
        file=file,
    )


def array_readings(choices: list[Choice], wishes: Wishes, fits: list[str]) -> Iterator[Reading]:
    for must_fit, run in groupby(choices, key=lambda choice: wishes.must_fit(choice[0][1])):
        if not must_fit:
            yield from map(_array_reading, run)
            continue
        # None is the pictures' own proportions, which keep the most detail.
        grids = [wishes.shape] if wishes.shape else dict.fromkeys([wishes.grid, None])
        for fit, grid, choice in product(fits, grids, run):
            yield _array_reading(choice, grid or _shrunk(choice[0][1].shape), fit)


def _shrunk(shape: Shape) -> Shape:
    times = math.ceil(max(shape) / MAX_SIDE)
    return round(shape[0] / times), round(shape[1] / times)


def _array_reading(choice: Choice, grid: Shape | None = None, fit: str = "whole") -> Reading:
    group, way = max(choice, key=lambda part: bool(part[1].order))
    is_stated = group.blocks[0].layout == way.layout
    label = LABELS[("picture", None) if is_stated else (way.layout, way.order)]
    if grid:
        label = FITTED_LABELS[fit, way.order] if way.order else FITS[fit]
    check_limits(sum(each.count for _, each in choice), 1, 1)
    names = tidy_names([name for group, each in choice for name in group.names(each)])
    if any(each.is_large or each.is_grey for _, each in choice):
        pictures = [picture for _, each in choice for picture in each.brightness]
        reading = _fitted(pictures, names, grid or way.shape, fit, label)
    else:
        cells = np.concatenate([each.cells for _, each in choice])
        reading = Reading(PatternSet(cells, names), label, way.layout)
    return replace(
        reading,
        layout=way.layout,
        order=way.order,
        variable=group.variable,
        variables=group.variables,
        about=joined_about([part for group, each in choice for part in group.abouts(each)]),
    )


def image_readings(blocks: list[Block], wishes: Wishes, fits: list[str]) -> Iterator[Reading]:
    if any(block.layout != "image" for block in blocks):
        raise InputError("Import images and other files separately.")
    sizes = {block.values.shape for block in blocks}
    own = blocks[0].values.shape if len(sizes) == 1 and max(max(sizes)) <= MAX_SIDE else None
    shapes = [wishes.shape] if wishes.shape else [own, wishes.grid]
    if not any(shapes):
        raise needs_grid(blocks[0].file)
    names = tidy_names([PurePath(block.file).stem for block in blocks])
    for shape, fit in product(filter(None, shapes), fits):
        yield _fitted([block.values for block in blocks], names, shape, fit, FITS[fit])


def _fitted(
    pictures: list[Numbers], names: list[str], grid: Shape, fit: str, label: str
) -> Reading:
    """Each picture on the grid, cut at the threshold that suits it."""
    from hopfield_lab.core.formats.fitting import best_threshold, fit_image

    greys = np.stack([fit_image(picture, grid, fit) for picture in pictures])
    cuts = np.array([best_threshold(grey) for grey in greys])
    patterns = PatternSet(from_mask(greys < cuts[:, None, None]), names)
    return Reading(patterns, label, fit, threshold=float(cuts[0]), greys=greys, fit=fit)


def adjusted(reading: Reading, threshold: float | None, invert: bool) -> Reading:
    """These options come last, so that they never change which readings there are."""
    cells = reading.patterns.cells
    if threshold is not None:
        threshold = check_number("threshold", threshold, 0, 1)
        if reading.greys is not None:
            cells = from_mask(reading.greys < threshold)
            reading = replace(reading, threshold=threshold)
    return replace(
        reading, patterns=PatternSet(-cells if invert else cells, reading.patterns.names)
    )
