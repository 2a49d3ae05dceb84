"""Edits to a set. A set never changes, so each edit makes another one."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from msgspec import Meta

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.formats.groups import tidy_names
from hopfield_lab.core.glyphs import glyphs
from hopfield_lab.core.noise import random_patterns
from hopfield_lab.core.patterns import MAX_PATTERNS, Cells, PatternSet, check_limits, from_bits
from hopfield_lab.core.randomness import check_seed
from hopfield_lab.webapp.runs.recipe import Bits, Indices, Name, Seed
from hopfield_lab.webapp.server.threads import in_turn
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.storage.pattern_store import store_set
from hopfield_lab.webapp.web.messages import Message, Payload

Shape = tuple[int, int]
Index = Annotated[int, Meta(ge=0, lt=MAX_PATTERNS)]
Characters = Annotated[str, Meta(max_length=200)]


@dataclass(frozen=True, eq=False)
class Memory:
    """A pattern, with the marks that follow it when it is moved or renamed."""

    name: str
    cells: Cells
    stored: bool = True
    is_start: bool = False


class SetEdit(Message, frozen=True, kw_only=True):
    """The fields of the setup that an edit begins from. The answer has their new values."""

    patterns: Annotated[str, Meta(max_length=64)] = "lab"
    off: Indices = ()
    start: Name | None = None

    def apply(self, memories: list[Memory], shape: Shape) -> list[Memory]:
        raise NotImplementedError


class Add(SetEdit, frozen=True, kw_only=True):
    name: Name
    state: Bits

    def apply(self, memories: list[Memory], shape: Shape) -> list[Memory]:
        return appended(memories, [Memory(self.name, _drawing(self.state, shape))])


class AddCharacters(SetEdit, frozen=True, kw_only=True):
    text: Characters

    def apply(self, memories: list[Memory], shape: Shape) -> list[Memory]:
        return appended(memories, memories_of(glyphs(self.text, shape)))


class AddRandom(SetEdit, frozen=True, kw_only=True):
    count: int
    seed: Seed | None = None

    def apply(self, memories: list[Memory], shape: Shape) -> list[Memory]:
        check_limits(self.count, *shape)
        drawn = random_patterns(self.count, shape, check_seed(self.seed))
        taken = {memory.name for memory in memories}
        free = (name for at in range(2 * MAX_PATTERNS) if (name := f"r{at + 1}") not in taken)
        return appended(memories, [Memory(next(free), cells) for cells in drawn])


class Update(SetEdit, frozen=True, kw_only=True):
    """Rename, redraw, move or switch one memory. What is left out stays."""

    index: Index
    name: Name | None = None
    state: Bits | None = None
    to: Index | None = None
    stored: bool | None = None

    def apply(self, memories: list[Memory], shape: Shape) -> list[Memory]:
        memory = _take(memories, self.index)
        if self.name is not None:
            memory = replace(memory, name=self.name.strip())
        if self.state is not None:
            memory = replace(memory, cells=_drawing(self.state, shape))
        if self.stored is not None:
            memory = replace(memory, stored=self.stored)
        memories.insert(self.index if self.to is None else self.to, memory)
        return memories


class Remove(SetEdit, frozen=True, kw_only=True):
    index: Index

    def apply(self, memories: list[Memory], shape: Shape) -> list[Memory]:
        _take(memories, self.index)
        return memories


class NewSet(SetEdit, frozen=True, kw_only=True):
    """A set of the typed characters, or else of one blank pattern to draw on."""

    rows: int
    cols: int
    text: Characters = ""

    def apply(self, memories: list[Memory], shape: Shape) -> list[Memory]:
        check_limits(1, self.rows, self.cols)
        if self.text.strip():
            return memories_of(glyphs(self.text, (self.rows, self.cols)))
        return [Memory("1", np.full((self.rows, self.cols), -1, dtype=np.int8))]


def memories_of(
    patterns: PatternSet, off: Collection[int] = (), start: str | None = None
) -> list[Memory]:
    left_out = set(off)
    return [
        Memory(name, cells, index not in left_out, name == start)
        for index, (name, cells) in enumerate(zip(patterns.names, patterns.cells, strict=True))
    ]


def appended(memories: list[Memory], more: list[Memory]) -> list[Memory]:
    """A name that is taken gets a number. A new set's blank pattern is replaced."""
    is_blank = len(memories) == 1 and memories[0].cells.max() < 0
    joined = more if is_blank and any(each.stored for each in more) else memories + more
    names = tidy_names([each.name for each in joined])
    return [replace(each, name=name) for each, name in zip(joined, names, strict=True)]


def edit_set(hub: Hub, edit: SetEdit) -> Payload:
    """Store the edited set. Returns the setup's fields that would show it."""
    before = hub.networks.pattern_set(edit.patterns)

    def edited() -> tuple[list[Memory], PatternSet]:
        memories = edit.apply(memories_of(before, edit.off, edit.start), before.shape)
        if not any(each.stored for each in memories):
            raise InputError("At least one memory must stay stored.")
        cells = np.stack([each.cells for each in memories])
        return memories, PatternSet(cells, [each.name for each in memories])

    memories, after = in_turn(edited)
    # Switching a memory off leaves a preset a preset.
    same = after.names == before.names and np.array_equal(after.cells, before.cells)
    no_start = "" if edit.start == "" else None
    return {
        "patterns": edit.patterns if same else store_set(hub.db, after),
        "off": [index for index, each in enumerate(memories) if not each.stored],
        "start": next((each.name for each in memories if each.is_start), no_start),
    }


def _drawing(state: str, shape: Shape) -> Cells:
    return from_bits(state, shape[0] * shape[1], "state").reshape(shape)


def _take(memories: list[Memory], index: int) -> Memory:
    if index >= len(memories):
        raise InputError("{field} must be from 0 to {last}.", field="index", last=len(memories) - 1)
    return memories.pop(index)
