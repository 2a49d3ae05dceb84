"""Ranks the ways to read a file's arrays, and says what is still in doubt."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.formats.groups import Group
from hopfield_lab.core.formats.layouts import (
    CLEARLY_SMOOTH,
    Arrangement,
    Shape,
    arrangements,
    evident,
    large_arrangements,
)
from hopfield_lab.core.patterns import MAX_PATTERNS, MAX_SIDE

SHAPE_IN_NAME = re.compile(r"(\d{1,2})[x×](\d{1,2})", re.IGNORECASE)
MARGIN = 0.02
PLAINLY_A_PICTURE = 0.8
"""A smoothness that large pictures have, and tables of similar patterns do not."""


@dataclass(frozen=True)
class Wishes:
    """What the user has said. `grid` is only a hint: the shape that they are working on."""

    shape: Shape | None = None
    order: str | None = None
    layout: str | None = None
    grid: Shape | None = None

    def must_fit(self, each: Arrangement) -> bool:
        """Whether its pictures have to be fitted to a grid of another size."""
        return each.is_large or self.shape not in (None, each.shape)


@dataclass(frozen=True)
class Source:
    """A group of arrays, and what it can be under the user's wishes."""

    group: Group
    wishes: Wishes

    @cached_property
    def possible(self) -> list[Arrangement]:
        found = arrangements(self.group.arrays, self.wishes.shape)
        stated = [each for each in found if each.layout == self.group.blocks[0].layout]
        if stated and not self.wishes.layout:
            return stated
        if not self.wishes.shape:
            within = [each for each in found if each.count <= MAX_PATTERNS]
            return self._large + ([] if self._too_many else within)
        # The shape is then either the patterns' own, or a grid to shrink them to.
        found = [each for each in found if self.wishes.layout in (None, each.layout)]
        least = max([PLAINLY_A_PICTURE] + [each.smoothness + MARGIN for each in found])
        plain = [each for each in self._large if each.smoothness >= least]
        if any(self.wishes.order in (None, each.order) for each in plain):
            return self._large
        return found or self._large or self._greys

    @cached_property
    def _greys(self) -> list[Arrangement]:
        """Its likeliest reading as grey pictures of their own size, with its transpose."""
        if not self.group.blocks[0].is_grey:
            return []
        own = Source(self.group, replace(self.wishes, shape=None, grid=None))
        smooth = (each for each in own.ranked if each.smoothness >= CLEARLY_SMOOTH)
        best = own.settled or next(smooth, None)
        return _with_transpose(best, own.ranked) if best else []

    @cached_property
    def _small(self) -> list[Arrangement]:
        return arrangements(self.group.arrays, None)

    @cached_property
    def _large(self) -> list[Arrangement]:
        """Its likeliest reading as large pictures, with its transpose, unless it is a table."""
        layout = self.wishes.layout
        found = large_arrangements(self.group.arrays)
        if not (found := [each for each in found if layout in (None, each.layout)]):
            return []
        best = max(found, key=lambda each: each.likelihood + 0.1 * (each.layout == "stacked"))
        # Strips of a picture are as smooth as the whole, so they prove nothing against it.
        rivals = [
            each
            for each in self._small
            if layout in (None, each.layout)
            if not (each.layout in ("stacked", "sequence") and set(each.shape) & set(best.shape))
        ]
        if any(each.likelihood + MARGIN > best.likelihood for each in rivals):
            return []
        if best.layout == "stacked":  # two squares may also be one tall picture
            return [each for each in found if each.layout in ("stacked", "picture")]
        return _with_transpose(best, found)

    @cached_property
    def _too_many(self) -> Arrangement | None:
        """Such as all of MNIST. Any reading that is within the limits would be a wrong one."""
        best = max(self._large or self._small, key=lambda each: each.likelihood, default=None)
        is_clear = best and best.count > MAX_PATTERNS and best.smoothness >= CLEARLY_SMOOTH
        return best if is_clear else None

    @cached_property
    def ranked(self) -> list[Arrangement]:
        wishes = self.wishes
        found = [each for each in self.possible if wishes.layout in (None, each.layout)]
        found = [each for each in found if not wishes.order or each.order in (None, wishes.order)]
        return sorted(found, key=self._score, reverse=True)

    @cached_property
    def settled(self) -> Arrangement | None:
        found, wishes = self.ranked, self.wishes
        from_matlab = self.group.blocks[0].from_matlab
        if any(map(wishes.must_fit, found)):
            # Like an image, it needs only a grid. Habit tells it from its transpose.
            return found[0] if len({each.layout for each in found}) == 1 else None
        if wishes.shape and wishes.order:
            found = [each for each in found if each.order] or found
        if found and all(np.array_equal(each.cells, found[0].cells) for each in found[1:]):
            # With no shape given, a lone survivor of the size limits is still only a guess.
            is_guess = found[0].order and not wishes.shape
            return None if is_guess else found[0]
        return evident(found, from_matlab) if found and not wishes.layout else None

    def _score(self, each: Arrangement) -> float:
        block = self.group.blocks[0]
        score = each.likelihood
        if each.shape == self.wishes.grid:
            score += 0.1
        # "14x9" may be width first, so it speaks for both ways round.
        named = SHAPE_IN_NAME.search(block.file)
        if named and sorted(map(int, named.groups())) == sorted(each.shape):
            score += 0.2
        if math.prod(each.shape) in self.group.neurons:
            score += 1
        # A picture and its transpose are equally smooth; only habit tells them apart.
        if block.is_one_line and each.count > 1:
            # MATLAB writes a whole matrix on one line, by columns. NumPy would break the lines.
            return score + 0.002 * (each.shape[0] >= each.shape[1]) + 0.001 * (each.order != "rows")
        if each.order:
            score += 0.002 * ((each.order == "columns") == block.from_matlab)
        return score + 0.001 * (each.shape[0] >= each.shape[1]) * (each.order == "columns")

    def repeats(self, other: Arrangement) -> bool:
        """Whether this holds the same patterns again, or is too small to hold one of them."""
        if self.group.arrays.size < other.view[0, 0].size:
            return True
        return any(
            each.shape == other.shape and _pictures(each) == _pictures(other)
            for each in self.possible
        )

    def doubt(self) -> InputError:
        file, best = self.group.blocks[0].file, self.ranked[0]
        if not self.wishes.shape and not best.is_large:
            shapes = dict.fromkeys("{}x{}".format(*each.shape) for each in self.ranked)
            return InputError(
                "{file} does not say how its values form pictures. Give shape (rows, then "
                "columns) and order (rows or columns). The likeliest shapes are {shapes}.",
                code="ambiguous",
                file=file,
                shapes=", ".join(list(shapes)[:4]),
            )
        if best.order and not self.wishes.order:
            return InputError(
                "{file} does not say whether a picture is filled row by row or column by "
                "column. Give order: rows or columns.",
                code="ambiguous",
                file=file,
            )
        return InputError(
            "{file} fits that shape in several ways. Give layout: {layouts}.",
            code="ambiguous",
            file=file,
            layouts=", ".join(dict.fromkeys(each.layout for each in self.ranked)),
        )

    def misfit(self) -> InputError:
        block = self.group.blocks[0]
        if self._too_many:
            return InputError(
                "{file} holds {count} pictures of {rows}×{cols}, and a set holds up to {most}. "
                "Save only the ones that you need.",
                code="too_large",
                file=block.file,
                count=self._too_many.count,
                rows=self._too_many.shape[0],
                cols=self._too_many.shape[1],
                most=MAX_PATTERNS,
            )
        size = "×".join(map(str, block.values.shape))
        if shape := self.wishes.shape:
            return InputError(
                "{file} holds {size} values, which do not make patterns of {rows}×{cols}.",
                file=block.file,
                size=size,
                rows=shape[0],
                cols=shape[1],
            )
        return InputError(
            "{file} holds {size} values, which do not make 1 to {most} patterns "
            "of up to {side}×{side}.",
            file=block.file,
            size=size,
            most=MAX_PATTERNS,
            side=MAX_SIDE,
        )


Choice = list[tuple[Group, Arrangement]]
"""One arrangement for each of the groups that make up a set."""


def choose(
    groups: list[Group], wishes: Wishes, join: bool
) -> tuple[list[Choice], InputError | None]:
    """The choices, best first, and the question to ask if the first is not certain.

    With `join` every group is part of the set. Otherwise the groups are alternatives.
    """
    sources = [Source(group, wishes) for group in groups]
    usable = [source for source in sources if source.ranked]
    if not usable or (join and len(usable) < len(sources)):
        raise next(source for source in sources if not source.ranked).misfit()
    if join:
        return _joined(usable)
    usable.sort(key=lambda source: (source.group.arrays.size, bool(source.settled)), reverse=True)
    main = usable[0]
    best = main.settled or main.ranked[0]
    rivals = [source for source in usable[1:] if not source.repeats(best)]
    # Take turns, so that each variable's best reading comes before any one's long tail.
    turns = [
        (turn, [(source.group, each)])
        for source in [main, *rivals]
        for turn, each in enumerate(_settled_first(source))
    ]
    choices = [choice for _, choice in sorted(turns, key=lambda each: each[0])]
    if rivals:
        return choices, InputError(
            "{file} holds several sets of patterns. Give variable: {names}.",
            code="ambiguous",
            file=main.group.blocks[0].file,
            names="; ".join(source.group.variable for source in [main, *rivals]),
        )
    return choices, None if main.settled else main.doubt()


def _with_transpose(best: Arrangement, found: list[Arrangement]) -> list[Arrangement]:
    same = [each for each in found if each.layout == best.layout]
    return [each for each in same if math.isclose(each.likelihood, best.likelihood)]


def _settled_first(source: Source) -> list[Arrangement]:
    if source.settled and source.settled.count > 1 and source.settled.layout == "picture":
        return [source.settled]
    return sorted(source.ranked, key=lambda each: each is not source.settled)


def _pictures(arrangement: Arrangement) -> set[bytes]:
    return {cells.tobytes() for cells in arrangement.cells}


def _joined(sources: list[Source]) -> tuple[list[Choice], InputError | None]:
    """The least clear source leads, and the others are read to match it."""
    lead = min(sources, key=lambda source: bool(source.settled))
    choices = []
    for led in _settled_first(lead):
        parts = [(source.group, match) for source in sources if (match := _like(led, source))]
        if len(parts) == len(sources):
            choices.append(parts)
    if not choices or (lead.settled and len({s.settled and s.settled.shape for s in sources}) > 1):
        raise InputError(
            "These hold patterns of different sizes: {files}. Import them one at a time.",
            files=", ".join(s.group.variable or s.group.blocks[0].file for s in sources[:4]),
        )
    return choices, None if lead.settled else lead.doubt()


def _like(led: Arrangement, source: Source) -> Arrangement | None:
    same_shape = [each for each in source.ranked if each.shape == led.shape]
    if source.settled and source.settled.shape == led.shape:
        return source.settled
    same_order = [each for each in same_shape if each.order == led.order]
    return min(same_order, key=lambda each: each.layout != led.layout, default=None)
