"""What all experiments share.

An experiment is a list of *blocks*, each one network with its dynamics. A block's trials are
numbered from 0 and dealt in turn to its *points*, so every chunk of them improves the whole plot.
A trial's number alone fixes its cue and its run, and chunks report whole numbers that are only
added up. That is why no result depends on how the work was cut.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from math import ceil
from typing import Any, ClassVar, NamedTuple

import numpy as np

from hopfield_lab.core.errors import N_, InputError
from hopfield_lab.core.experiments import cost
from hopfield_lab.core.experiments.block import Block
from hopfield_lab.core.experiments.parameters import Parameter, check_all
from hopfield_lab.core.experiments.starts import Starts
from hopfield_lab.core.fields import whole
from hopfield_lab.core.patterns import Numbers, PatternSet
from hopfield_lab.core.rules import RULES, check_rule
from hopfield_lab.core.setup import Setup

Tally = dict[Any, Any]
"""Whole numbers, or arrays of them, under keys of the experiment's choosing."""

MOST_SWEEPS = 1000
CHUNK_SECONDS = 0.08
USUAL_SECONDS = 8
"""Unless a number of trials is asked for, it is lowered to fit this."""


@dataclass(frozen=True, kw_only=True)
class ExperimentSetup(Setup):
    """Experiments allow fewer sweeps than the lab does, and a refusal must say how many."""

    max_sweeps: int = whole(100, 1, MOST_SWEEPS, N_("Sweep limit (it)"))


class Chunk(NamedTuple):
    number: int
    """The block's place in the plan."""
    block: Block
    trials: range


@dataclass(frozen=True)
class Pick:
    """Some trials: those of `count` points from `first` on, in these blocks, that end so."""

    blocks: tuple[int, ...] = (0,)
    first: int = 0
    count: int = 1
    outcome: str = ""
    skip: int = 0
    """This many of them are known to end otherwise."""


@dataclass(frozen=True)
class Row:
    """A line of the result. A `summary` adds up other rows."""

    values: dict[str, Any]
    pick: Pick | None = None
    summary: bool = False


class Experiment(ABC):
    title: ClassVar[str]
    question: ClassVar[str]
    parameters: ClassVar[Mapping[str, Parameter]]
    """Each has "trials"."""
    columns: ClassVar[tuple[str, ...]]
    most_keys: ClassVar[float] = float("inf")
    """Once a tally has this many keys, it takes no new ones."""

    def __init__(
        self, setup: Setup, settings: Mapping[str, Any], patterns: PatternSet | None = None
    ) -> None:
        """Of the setup, only the network, the dynamics and the seed count."""
        check_rule(setup.rule, setup.self_connections, setup.degree)
        self.setup = ExperimentSetup(**setup.without_start(), seed=Block(setup).seed)
        self.own = Block(self.setup, patterns)
        """The setup as it was given. The plan's blocks are variations of it."""
        self.settings = check_all(self.parameters, settings, self.own.names)
        if "trials" not in settings:
            usual = self.settings["trials"]
            self.settings["trials"] = self.trials_within(USUAL_SECONDS) or min(usual, 10)
        self.blocks = self.plan(self.settings["trials"])
        self.total = sum(block.trials for block in self.blocks)

    def __getstate__(self) -> dict[str, Any]:
        # This goes to a worker with every chunk, and a chunk brings the one block that it needs.
        return {name: value for name, value in vars(self).items() if name != "blocks"}

    @abstractmethod
    def plan(self, trials: int) -> list[Block]:
        """The blocks, for this value of the setting "trials". It must train nothing."""

    @abstractmethod
    def starts(self, block: Block, trials: Numbers) -> Starts: ...

    @abstractmethod
    def measure(self, index: int, block: Block, trials: Numbers) -> Tally:
        """Run these trials of the block, which is `index` in the plan."""

    @abstractmethod
    def rows(self, tally: Tally) -> Iterator[Row]:
        """The result so far."""

    def curves(self) -> dict[str, list[tuple[float, float]]]:
        """Theory to draw over the result: only what holds under these settings."""
        return {}

    def trial_seconds(self, block: Block) -> float:
        return cost.trial(block)

    def seconds(self, trials: int) -> float:
        """An estimate of the work, for one core."""
        seconds = 0.0
        for block in self.plan(trials):
            seconds += cost.training(block) + cost.chunk(block)
            seconds += block.trials * self.trial_seconds(block)
        return seconds

    def trials_within(self, budget: float) -> int:
        """The trials asked for if they fit, or else a round number that does. 0 if none does."""
        trials: int = self.settings["trials"]
        if self.seconds(trials) <= budget:
            return trials
        if self.seconds(1) > budget:
            return 0
        rounder = (int(digit * 10**power) for power in range(5, -1, -1) for digit in (5, 2, 1))
        return next(each for each in rounder if each < trials and self.seconds(each) <= budget)

    def check_budget(self, budget: float) -> None:
        fitting = self.trials_within(budget)
        if fitting == 0:
            raise InputError(
                "Even one trial for each point is over the budget of {budget} s of computing. "
                "Use fewer steps, neurons, sweeps or patterns.",
                code="budget",
                budget=budget,
            )
        if fitting < self.settings["trials"]:
            raise InputError(
                "This is over the budget of {budget} s of computing. "
                "It would fit with {field} set to {trials}.",
                code="budget",
                field="trials",
                budget=budget,
                trials=fitting,
            )

    def chunk_size(self, block: Block) -> int:
        seconds = max(CHUNK_SECONDS, 2 * cost.chunk(block))
        return ceil(seconds / self.trial_seconds(block))

    def chunks(self, size: int | None = None) -> Iterator[Chunk]:
        def cut(index: int, block: Block) -> Iterator[Chunk]:
            trials, step = range(block.trials), size or self.chunk_size(block)
            # A small first chunk puts something on the screen at once.
            first = size or ceil(step / 8) if index == 0 else step
            yield Chunk(index, block, trials[:first])
            for start in trials[first::step]:
                yield Chunk(index, block, trials[start : start + step])

        pieces = [cut(index, block) for index, block in enumerate(self.blocks)]
        # A few blocks grow side by side. Many would not stay trained, so they go in turn.
        side_by_side = len(pieces) <= len(RULES)
        return filter(None, chain.from_iterable(zip_longest(*pieces) if side_by_side else pieces))

    def run(self, chunk: Chunk) -> Tally:
        return self.measure(
            chunk.number, chunk.block, np.arange(chunk.trials.start, chunk.trials.stop)
        )

    def add(self, tally: Tally, part: Tally) -> None:
        """Parts must be added in the order of `chunks`."""
        for key, amount in part.items():
            if key in tally or len(tally) < self.most_keys:
                tally[key] = tally.get(key, 0) + amount

    def table(self, tally: Tally) -> list[Row]:
        """The rows with every column, and the summaries last."""
        return [
            replace(row, values={column: row.values.get(column) for column in self.columns})
            for row in sorted(self.rows(tally), key=lambda row: row.summary)
        ]


def totals(block: Block, trials: Numbers, *measures: Numbers) -> Numbers:
    """A row for each point: its number of trials, then the total of each measure."""
    sums = np.zeros((1 + len(measures), block.points), dtype=np.int64)
    for row, measure in zip(sums, (1, *measures), strict=True):
        np.add.at(row, trials % block.points, np.asarray(measure, dtype=np.int64))
    return sums.T
