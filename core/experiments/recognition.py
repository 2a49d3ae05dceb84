"""How often a damaged pattern comes back: against noise, and over the lab's two thresholds."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from hopfield_lab.core.errors import N_
from hopfield_lab.core.experiments import intervals, parameters
from hopfield_lab.core.experiments.block import Block
from hopfield_lab.core.experiments.experiment import Experiment, Pick, Row, Tally, totals
from hopfield_lab.core.experiments.parameters import Parameter, spaced
from hopfield_lab.core.experiments.starts import Starts, noisy
from hopfield_lab.core.patterns import Numbers
from hopfield_lab.core.rules import RULES

MOST_APART = 32
"""More originals than this are reported together."""

COUNTS = ("trials", "recalled", *intervals.column_names("share"), "flips")
CELLS = {"both": N_("All cells"), "ink": N_("Ink only"), "background": N_("Background only")}


class OnOriginals(Experiment):
    """For experiments that damage the stored patterns, or the one in the setting "pattern"."""

    @cached_property
    def originals(self) -> Numbers:
        names, chosen = self.own.names, self.settings["pattern"]
        return np.array([names.index(chosen)]) if chosen else np.arange(len(names))

    @cached_property
    def groups(self) -> list[str]:
        """The originals' names, or just "" if they are too many to tell apart."""
        if len(self.originals) > MOST_APART:
            return [""]
        return [self.own.names[place] for place in self.originals]

    def original_in_turn(self, turns: Numbers) -> Numbers:
        return self.originals.take(turns % len(self.originals))


class Recognition(OnOriginals):
    def measure(self, index: int, block: Block, trials: Numbers) -> Tally:
        starts = self.starts(block, trials)
        runs = block.recall(starts.cues, trials)
        originals = block.network().patterns.take(starts.originals, axis=0)
        return {index: totals(block, trials, (runs.states == originals).all(axis=1), runs.flips)}


def _counts(trials: int, recalled: int, flips: int) -> dict[str, Any]:
    share = intervals.columns("share", intervals.share(recalled, trials))
    return {"trials": trials, "recalled": recalled, **share, "flips": round(flips / trials, 3)}


class Noise(Recognition):
    title = N_("Noise")
    question = N_("How much damage can each pattern take?")
    parameters: ClassVar = {
        "trials": parameters.trials(N_("Trials for each point"), 1200),
        "pattern": parameters.ORIGINAL,
        "max_noise": Parameter(N_("Most noise"), "share", 0.5, low=0.01),
        "steps": parameters.steps(11, 21),
        "cells": Parameter(N_("The noise falls on"), "choice", "both", choices=CELLS),
        "compare": Parameter(
            N_("Compare with"), "choices", (), choices={n: r.title for n, r in RULES.items()}
        ),
    }
    columns = ("rule", "pattern", "noise", *COUNTS)

    @property
    def levels(self) -> list[float]:
        return spaced(0, self.settings["max_noise"], self.settings["steps"])

    def plan(self, trials: int) -> list[Block]:
        # Every rule gets the same cues, which makes the comparison sharper.
        rules = dict.fromkeys([self.setup.rule, *self.settings["compare"]])
        points = len(self.levels) * len(self.groups)
        diagonal = self.setup.self_connections
        return [
            self.own.varied(
                points,
                trials,
                rule=rule,
                self_connections=diagonal and RULES[rule].allows_self_connections,
            )
            for rule in rules
        ]

    def starts(self, block: Block, trials: Numbers) -> Starts:
        rounds, points = np.divmod(trials, block.points)
        levels, groups = np.divmod(points, len(self.groups))
        falls_on = [self.settings["cells"] != "background", self.settings["cells"] != "ink"]
        pmax = 1 - np.outer(np.take(self.levels, levels), falls_on)
        originals = self.original_in_turn(rounds * len(self.groups) + groups)
        return noisy(block, trials, originals, pmax)

    def rows(self, tally: Tally) -> Iterator[Row]:
        width = len(self.groups)
        for index, sums in tally.items():
            by_level = sums.reshape(-1, width, 3)
            lines = [(name, at, 1, by_level[:, at]) for at, name in enumerate(self.groups)]
            if width > 1:
                lines.append(("", 0, width, by_level.sum(axis=1)))
            for name, first, count, line in lines:
                for level, (noise, counts) in enumerate(
                    zip(self.levels, line.tolist(), strict=True)
                ):
                    if counts[0]:
                        where = {"rule": self.blocks[index].setup.rule, "pattern": name}
                        pick = Pick((index,), level * width + first, count)
                        yield Row({**where, "noise": noise, **_counts(*counts)}, pick, count > 1)


class Thresholds(Recognition):
    title = N_("Thresholds")
    question = N_("Which hurts more: losing ink, or gaining it?")
    parameters: ClassVar = {
        "trials": parameters.trials(N_("Trials for each square"), 800),
        "pattern": parameters.ORIGINAL,
        "steps": parameters.steps(11, 21),
    }
    columns = ("pmax1", "pmax2", *COUNTS)

    @property
    def squares(self) -> list[tuple[float, float]]:
        levels = spaced(0, 1, self.settings["steps"])
        return [(pmax1, pmax2) for pmax1 in levels for pmax2 in levels]

    def plan(self, trials: int) -> list[Block]:
        return [self.own.varied(self.settings["steps"] ** 2, trials)]

    def starts(self, block: Block, trials: Numbers) -> Starts:
        rounds, points = np.divmod(trials, block.points)
        pmax = np.take(self.squares, points, axis=0)
        return noisy(block, trials, self.original_in_turn(rounds), pmax)

    def rows(self, tally: Tally) -> Iterator[Row]:
        for sums in tally.values():
            for point, ((pmax1, pmax2), counts) in enumerate(
                zip(self.squares, sums.tolist(), strict=True)
            ):
                if counts[0]:
                    yield Row(
                        {"pmax1": pmax1, "pmax2": pmax2, **_counts(*counts)}, Pick(first=point)
                    )
