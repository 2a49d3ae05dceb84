"""From files to patterns: every possible reading for a person to pick from, or the only one."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from hopfield_lab.core.errors import InputError, check_choice, check_whole, shown
from hopfield_lab.core.formats.blocks import MAX_BYTES, MAX_CELLS, MEGABYTE, Block, Budget, decoding
from hopfield_lab.core.formats.candidates import (
    FITS,
    Reading,
    adjusted,
    array_readings,
    image_readings,
    needs_grid,
)
from hopfield_lab.core.formats.choices import Wishes, choose
from hopfield_lab.core.formats.groups import group_blocks
from hopfield_lab.core.formats.isolation import isolated
from hopfield_lab.core.formats.layouts import LAYOUTS, ORDERS, Shape
from hopfield_lab.core.formats.matlab import is_mat
from hopfield_lab.core.formats.registry import read_blocks
from hopfield_lab.core.patterns import MAX_PATTERNS, MAX_SIDE, PatternSet

File = tuple[str, bytes | str]
FilePath = str | os.PathLike[str]
MAX_READINGS = 12
PASTED = "text"


def readings(
    files: Sequence[File] | str,
    *,
    threshold: float | None = None,
    invert: bool = False,
    **options: Any,
) -> list[Reading]:
    """The possible readings, best first, of (name, content) files or of pasted text.

    The options are those of `read_patterns`, and `grid`: the shape the user is working on. Large
    pictures are fitted to it, and readings of that shape rank higher.
    """
    found, doubt = _read([(PASTED, files)] if isinstance(files, str) else files, **options)
    distinct: dict[tuple[Shape, bytes], Reading] = {}
    cells = 0
    for reading in islice(found, 2 * MAX_READINGS):
        distinct.setdefault((reading.patterns.shape, reading.patterns.cells.tobytes()), reading)
        cells += reading.patterns.cells.size * (1 if reading.greys is None else 2)
        if len(distinct) == MAX_READINGS or cells > 4 * MAX_CELLS:
            break
    first, *others = (adjusted(each, threshold, invert) for each in distinct.values())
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
    of LAYOUTS. Images and large arrays are fitted to `shape` as `fit` says. Cells darker than
    `threshold` (0 to 1) are ink, and in a grey array the high values are the dark ones.
    """
    paths = [path] if isinstance(path, str | os.PathLike) else path
    return certain_reading(
        load_files(paths),
        shape=shape,
        order=order,
        variable=variable,
        layout=layout,
        fit=fit,
        threshold=threshold,
        invert=invert,
    ).patterns


def certain_reading(
    files: Sequence[File], threshold: float | None = None, invert: bool = False, **options: Any
) -> Reading:
    """The reading that the files and the options of `read_patterns` leave no doubt about."""
    found, doubt = _read(files, **options)
    if doubt:
        raise doubt
    return replace(adjusted(next(found), threshold, invert), certain=True)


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
    wishes = Wishes(_checked_shape(shape), order, layout, _checked_shape(grid))
    blocks, fits = _blocks_of(files), [fit] if fit else list(FITS)
    if any(block.layout == "image" for block in blocks):
        return image_readings(blocks, wishes, fits), None
    groups = group_blocks(blocks, variable)
    if not groups:
        raise _nothing_in(files[0][0])
    owners = [file for group in groups for file in {block.file for block in group.blocks}]
    join = len(groups) > 1 and (variable is not None or len(set(owners)) == len(owners))
    choices, doubt = choose(groups, wishes, join)
    group, likeliest = choices[0][0]
    if likeliest.is_large and not wishes.shape:
        doubt = needs_grid(group.blocks[0].file)
    return array_readings(choices, wishes, fits), doubt


def _blocks_of(files: Sequence[File]) -> list[Block]:
    if not 1 <= len(files) <= MAX_PATTERNS:
        raise InputError("Give 1 to {most} files.", most=MAX_PATTERNS)
    if sum(len(content) for _, content in files) > MAX_BYTES:
        raise InputError(
            "The files may be up to {most} MB together.",
            code="too_large",
            most=MAX_BYTES // MEGABYTE,
        )
    matlab = [file[-100:] for file, data in files if isinstance(data, bytes) and is_mat(data)]
    if not matlab:
        return _read_each(files)
    with decoding(" / ".join(matlab[:4])):
        return isolated(_read_each, files)


def _read_each(files: Sequence[File]) -> list[Block]:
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
