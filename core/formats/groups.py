"""Blocks of one size belong together, as the letters of one alphabet do."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath

import numpy as np

from hopfield_lab.core.errors import InputError, check_choice, shown
from hopfield_lab.core.formats.about import About
from hopfield_lab.core.formats.blocks import Block
from hopfield_lab.core.formats.kinds import as_brightness, is_weights, patterns_among
from hopfield_lab.core.formats.layouts import Arrangement
from hopfield_lab.core.patterns import MAX_NAME_LENGTH, MAX_SIDE, Numbers, from_mask

MAX_GROUPS = 32


@dataclass(frozen=True)
class Group:
    blocks: list[Block]
    has_several_files: bool
    neurons: frozenset[int]
    """The sizes of the weight matrices that lie beside these."""

    @cached_property
    def arrays(self) -> Numbers:
        """Cells or, if any block is grey, brightness."""
        if any(block.is_grey for block in self.blocks):
            greys = [block if block.is_grey else as_brightness(block) for block in self.blocks]
            return np.stack([block.values for block in greys])
        return from_mask(np.stack([block.values == 1 for block in self.blocks]))

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(block.name for block in self.blocks if block.is_variable))

    @property
    def variable(self) -> str:
        """The variables in short, for a person to tell groups apart."""
        names = self.variables
        return ", ".join(names if len(names) <= 3 else [names[0], "…", names[-1]])

    def names(self, arrangement: Arrangement) -> list[str]:
        count, names = arrangement.view.shape[1], list[str]()
        for block in self.blocks:
            given = block.column_names if arrangement.layout == "columns" else block.row_names
            if len(given) != count:
                given = [self.name_of(block)] if count == 1 else [""] * count
            names += given
        return names

    def abouts(self, arrangement: Arrangement) -> list[tuple[About, int]]:
        """Each block's, with its number of patterns. Cut in another way, it is another set."""
        return [
            (
                block.about if block.layout == arrangement.layout else About(),
                arrangement.view.shape[1],
            )
            for block in self.blocks
        ]

    def name_of(self, block: Block) -> str:
        is_whole_file = self.has_several_files or len(self.blocks) == 1
        return block.name or (PurePath(block.file).stem if is_whole_file else "")


def tidy_names(names: Sequence[str]) -> list[str]:
    """Names that a set accepts: visible, short and different. The nameless get their number."""
    tidy: dict[str, None] = {}
    repeats = Counter[str]()
    for number, name in enumerate(names, 1):
        visible = "".join(each if each.isprintable() else " " for each in name[:200]).strip()
        name = base = visible[:MAX_NAME_LENGTH].strip() or str(number)
        while name in tidy:
            repeats[base] += 1
            name = f"{base[: MAX_NAME_LENGTH - 8]} ({repeats[base] + 1})"
        tidy[name] = None
    return list(tidy)


def group_blocks(blocks: list[Block], variable: str | None) -> list[Group]:
    """Variables that are plainly something else, such as weights, are left out."""
    blocks = [_without_spare_axes(block) for block in blocks if block.values.size]
    if variable is not None:
        known = dict.fromkeys(block.name for block in blocks if block.name)
        wanted = [check_choice("variable", name.strip(), known) for name in variable.split(",")]
        blocks = [block for block in blocks if block.name in wanted]
    blocks = [block for block in blocks if block.values.size > 1 or block.layout]
    neurons = frozenset(len(block.values) for block in blocks if is_weights(block.values))
    good: dict[tuple[int, ...], list[Block]] = {}
    for block in patterns_among(blocks, neurons, is_named=variable is not None):
        good.setdefault(block.values.shape, []).append(block)
    ranked = sorted(good.values(), key=lambda same: (-len(same), -same[0].values.size))
    for same in ranked[1:]:
        _check_belongs_apart(same[0], ranked[0][0])
    if len(ranked) > MAX_GROUPS:
        raise InputError(
            "There are arrays of more than {most} sizes here. Save the patterns on their own.",
            most=MAX_GROUPS,
        )
    several_files = len({block.file for block in blocks}) > 1
    return [Group(same, several_files, neurons) for same in good.values()]


def _without_spare_axes(block: Block) -> Block:
    """A vector becomes one row, and an axis of length 1 goes, as in (P, rows, cols, 1)."""
    values = block.values
    if not block.layout and values.ndim > 2:
        values = values.squeeze()
    return replace(block, values=np.atleast_2d(values))


def _check_belongs_apart(block: Block, usual: Block) -> None:
    """A pattern that has lost a row must be reported, and not be left out as something else."""
    shape, usual_shape = block.values.shape, usual.values.shape
    is_near = (
        len(shape) == len(usual_shape) == 2
        and max(abs(np.subtract(shape, usual_shape))) <= 2
        and min(usual.values.size, block.values.size) > 8
        and (max(shape) <= MAX_SIDE or 1 in shape)
    )
    if block.file != usual.file or (block.is_variable and not is_near):
        return
    size, usual_size = ("×".join(map(str, each)) for each in (shape, usual_shape))
    if block.lines:
        raise InputError(
            "{file}, line {line}: this pattern is {size}, but the others are {usual}.",
            file=block.file,
            line=block.lines[0],
            size=size,
            usual=usual_size,
        )
    raise InputError(
        "{file}: {name} is {size}, but the others are {usual}.",
        file=block.file,
        name=shown(block.name or block.file),
        size=size,
        usual=usual_size,
    )
