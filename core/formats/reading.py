"""From files to patterns: every possible reading for a person to pick from, or the only one."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from hopfield_lab.core.errors import N_, InputError, check_choice, check_number, check_whole, shown
from hopfield_lab.core.formats.about import About
from hopfield_lab.core.formats.blocks import MAX_BYTES, MAX_CELLS, MEGABYTE, Block, Budget
from hopfield_lab.core.formats.choices import Choice, Wishes, choose
from hopfield_lab.core.formats.groups import group_blocks, tidy_names
from hopfield_lab.core.formats.layouts import LABELS, LAYOUTS, ORDERS, Shape
from hopfield_lab.core.formats.registry import read_blocks
from hopfield_lab.core.patterns import MAX_PATTERNS, MAX_SIDE, Floats, PatternSet, from_mask

File = tuple[str, bytes | str]
FilePath = str | os.PathLike[str]
MAX_READINGS = 12
PASTED = "text"
FITS = {
    "whole": N_("{rows}×{cols}, the whole image"),
    "drawing": N_("{rows}×{cols}, pen strokes, cropped and thickened"),
    "stretch": N_("{rows}×{cols}, stretched to fill the grid"),
}


@dataclass(frozen=True)
class Reading:
    """One way to read the files. Translate `label`, then fill it with `values`.

    `variable` is `variables` in short, to show. `certain` means that the files and the given
    options leave no doubt. Only images have `greys`, each cell's brightness from 0 to 1, and
    `threshold`, below which a cell of the first image is ink.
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

    @property
    def values(self) -> dict[str, int]:
        return {"rows": self.patterns.shape[0], "cols": self.patterns.shape[1]}


def readings(files: Sequence[File] | str, **options: Any) -> list[Reading]:
    """The possible readings, best first, of (name, content) files or of pasted text.

    The options are those of `read_patterns`, and `grid`: the shape the user is working on. Large
    images are fitted to it, and readings of that shape rank higher.
    """
    found, doubt = _read([(PASTED, files)] if isinstance(files, str) else files, **options)
    distinct: dict[tuple[Shape, bytes], Reading] = {}
    cells = 0
    for reading in islice(found, 2 * MAX_READINGS):
        distinct.setdefault((reading.patterns.shape, reading.patterns.cells.tobytes()), reading)
        cells += reading.patterns.cells.size
        if len(distinct) == MAX_READINGS or cells > 4 * MAX_CELLS:
            break
    first, *others = distinct.values()
    return [replace(first, certain=doubt is None), *others]


def read_patterns(
    path: FilePath | Iterable[FilePath],
    shape: Shape | None = None,
    order: str | None = None,
    *,
    variable: str | None = None,
    layout: str | None = None,
    fit: str | None = None,
    threshold: float | None = None,
    invert: bool = False,
) -> PatternSet:
    """The patterns in one file or several. Whatever the files leave in doubt is asked for.

    `shape` is (rows, columns). `order` says how a flat pattern fills it: by "rows", as in NumPy,
    or by "columns", as in MATLAB. `variable` names one or several ("x1,x2"), and `layout` is one
    of LAYOUTS. Images are placed as `fit` says, and cells darker than `threshold` (0 to 1) are ink.
    """
    paths = [path] if isinstance(path, str | os.PathLike) else path
    options = shape, order, variable, layout, fit, threshold, invert
    return certain_reading(load_files(paths), *options).patterns


def certain_reading(files: Sequence[File], *options: Any, **named: Any) -> Reading:
    """The reading that the files and the options of `read_patterns` leave no doubt about."""
    found, doubt = _read(files, *options, **named)
    if doubt:
        raise doubt
    return replace(next(found), certain=True)


def load_files(paths: Iterable[FilePath]) -> list[File]:
    files: list[File] = []
    room = MAX_BYTES
    for path in map(Path, paths):
        try:
            with path.open("rb") as stream:
                content = stream.read(room + 1)
        except OSError as error:
            raise InputError(
                "Cannot read {file}: {cause}.", file=str(path), cause=error.strerror
            ) from error
        files.append((path.name, content))
        if (room := room - len(content)) < 0:
            break
    return files


def parse_shape(text: str) -> Shape:
    """A shape as people type it: "12x10", "12×10", "12, 10"."""
    if match := re.fullmatch(r"\(?(\d{1,4})\s*[x×*, ]\s*(\d{1,4})\)?", text.strip().lower()):
        return int(match[1]), int(match[2])
    raise InputError(
        "shape must be rows and columns, such as 12x10, not {value}.", value=shown(text)
    )


def _checked_shape(shape: object) -> Shape | None:
    if shape is None:
        return None
    sides = tuple(shape) if isinstance(shape, tuple | list | np.ndarray) else ()
    rows, cols = sides if len(sides) == 2 else parse_shape(str(shape))
    return check_whole("rows", rows, 1, MAX_SIDE), check_whole("columns", cols, 1, MAX_SIDE)


def _read(
    files: Sequence[File],
    shape: Shape | None = None,
    order: str | None = None,
    variable: str | None = None,
    layout: str | None = None,
    fit: str | None = None,
    threshold: float | None = None,
    invert: bool = False,
    grid: Shape | None = None,
) -> tuple[Iterator[Reading], InputError | None]:
    """The readings, each made when it is asked for, and the question that is still open."""
    for option, value, known in (
        ("order", order, ORDERS),
        ("layout", layout, LAYOUTS),
        ("fit", fit, FITS),
    ):
        if value is not None:
            check_choice(option, value, known)
    if threshold is not None:
        threshold = check_number("threshold", threshold, 0, 1)
    wishes = Wishes(_checked_shape(shape), order, layout, _checked_shape(grid))
    blocks = _blocks_of(files)
    doubt = None
    if any(block.layout == "image" for block in blocks):
        found = _image_readings(blocks, wishes, fit, threshold)
    else:
        groups = group_blocks(blocks, variable)
        if not groups:
            raise _nothing_in(files[0][0])
        owners = [file for group in groups for file in {block.file for block in group.blocks}]
        join = len(groups) > 1 and (variable is not None or len(set(owners)) == len(owners))
        choices, doubt = choose(groups, wishes, join)
        found = map(_reading, choices)
    return (map(_inverted, found) if invert else found), doubt


def _blocks_of(files: Sequence[File]) -> list[Block]:
    if not 1 <= len(files) <= MAX_PATTERNS:
        raise InputError("Give 1 to {most} files.", most=MAX_PATTERNS)
    if sum(len(content) for _, content in files) > MAX_BYTES:
        raise InputError(
            "The files may be up to {most} MB together.",
            code="too_large",
            most=MAX_BYTES // MEGABYTE,
        )
    blocks, budget = [], Budget()
    for file, content in files:
        if not (found := read_blocks(file[-100:], content, budget)):
            raise _nothing_in(file[-100:])
        blocks += found
    return blocks


def _nothing_in(file: str) -> InputError:
    return InputError(
        "{file} holds no patterns: no rows of # and ., of 1 and 0, or of 1 and −1.", file=file
    )


def _reading(choice: Choice) -> Reading:
    group, way = max(choice.parts, key=lambda part: bool(part[1].order))
    label = LABELS[
        ("picture", None) if group.blocks[0].layout == way.layout else (way.layout, way.order)
    ]
    return Reading(
        choice.patterns(),
        label,
        way.layout,
        way.order,
        group.variable,
        group.variables,
        about=choice.about(),
    )


def _inverted(reading: Reading) -> Reading:
    return replace(reading, patterns=PatternSet(-reading.patterns.cells, reading.patterns.names))


def _image_readings(
    blocks: list[Block], wishes: Wishes, fit: str | None, threshold: float | None
) -> Iterator[Reading]:
    from hopfield_lab.core.formats.images import best_threshold, fit_image

    if any(block.layout != "image" for block in blocks):
        raise InputError("Import images and other files separately.")
    sizes = {block.values.shape for block in blocks}
    own = blocks[0].values.shape if len(sizes) == 1 and max(max(sizes)) <= MAX_SIDE else None
    shapes = [wishes.shape] if wishes.shape else [own, wishes.grid]
    if not any(shapes):
        raise InputError(
            "Give shape: the rows and columns of the grid to fit {file} to.",
            code="ambiguous",
            file=blocks[0].file,
        )
    names = tidy_names([PurePath(block.file).stem for block in blocks])
    for shape, how in product(filter(None, shapes), [fit] if fit else FITS):
        greys = [fit_image(block.values, shape, how) for block in blocks]
        cuts = [best_threshold(grey) if threshold is None else threshold for grey in greys]
        cells = from_mask([grey < cut for grey, cut in zip(greys, cuts, strict=True)])
        yield Reading(
            PatternSet(cells, names), FITS[how], how, threshold=cuts[0], greys=np.stack(greys)
        )
