"""Stability, recall and one-step error against the load P/N."""

from collections.abc import Iterator
from itertools import groupby
from math import ceil
from typing import Any, ClassVar

import numpy as np

from hopfield_lab.core.errors import N_
from hopfield_lab.core.experiments import intervals, parameters, theory
from hopfield_lab.core.experiments.block import Block
from hopfield_lab.core.experiments.experiment import Experiment, Pick, Row, Tally
from hopfield_lab.core.experiments.parameters import GRIDS, SIZES, Parameter, spaced
from hopfield_lab.core.experiments.starts import Starts, noisy
from hopfield_lab.core.patterns import MAX_PATTERNS, Numbers
from hopfield_lab.core.stability import objections

MOST_OWN_STEPS = 32
MEASURES = ("stable", "error", "share", "overlap")
# With more noise than this, or fewer sweeps, runs do not find the fixed point that theory gives.
THEORY_NOISE, THEORY_SWEEPS = 0.2, 25


class Capacity(Experiment):
    title = N_("Capacity")
    question = N_("How many patterns fit before the memory fails?")
    parameters: ClassVar = {
        "trials": parameters.trials(N_("Trials for each set"), 20),
        "sets": Parameter(N_("Random sets for each point"), "whole", 5, 2, 40),
        "sizes": Parameter(N_("Neurons"), "choices", ("120", "256", "1024"), choices=SIZES),
        "max_load": Parameter(N_("Highest load P/N"), "number", 0.25, 0.01, 2),
        "steps": parameters.steps(10, 20),
        "noise": parameters.noise(0.1),
    }
    columns = (
        *("source", "neurons", "patterns", "load", "sets", "trials", "recalled"),
        *(column for measure in MEASURES for column in intervals.column_names(measure)),
        *("theory_stable", "theory_error", "theory_overlap"),
    )

    def plan(self, trials: int) -> list[Block]:
        own, settings = self.own, self.settings
        blocks = []
        stored, sets = own.setup.stored(len(own.whole_set)), settings["sets"]
        for count in sorted({round(each) for each in spaced(1, len(stored), MOST_OWN_STEPS)}):
            off = tuple(sorted((*own.setup.off, *stored[count:])))
            # Each pattern gets the same number of trials, and the point as many as the others.
            blocks.append(own.varied(1, count * ceil(trials * sets / count), off=off))
        loads = spaced(0, settings["max_load"], settings["steps"] + 1)[1:]
        for size in settings["sizes"]:
            counts = {max(round(load * int(size)), 1) for load in loads}
            for count in sorted(count for count in counts if count <= MAX_PATTERNS):
                for each in range(sets):
                    # No two sets share a seed, or the smaller would be the start of the larger.
                    seed = own.seed * 1_000_003 + (int(size) * 2048 + count) * 64 + each
                    blocks.append(own.on_random(GRIDS[size], count, seed, trials))
        return blocks

    def starts(self, block: Block, trials: Numbers) -> Starts:
        originals = trials % block.dimensions[0]
        return noisy(block, trials, originals, 1 - self.settings["noise"])

    def measure(self, index: int, block: Block, trials: Numbers) -> Tally:
        network, starts = block.network(), self.starts(block, trials)
        states = block.recall(starts.cues, trials).states
        right = np.count_nonzero(states == network.patterns[starts.originals], axis=1)
        dots = 2 * right - network.size
        sums = [len(trials), (right == network.size).sum(), dots.sum(), (dots**2).sum(), 0, 0]
        if trials[0] == 0:
            # These two need no trials: they are counted once, over every pattern of the set.
            wrong = objections(network, block.setup.tie)
            sums[4:] = (~wrong.any(axis=1)).sum(), wrong.sum()
        return {index: np.array(sums)}

    def rows(self, tally: Tally) -> Iterator[Row]:
        def point(index: int) -> tuple[bool, int, int]:
            block = self.blocks[index]
            return block.setup.patterns == self.setup.patterns, *block.dimensions

        for (is_own, count, size), group in groupby(sorted(tally), point):
            indices = tuple(group)
            sums = np.array([tally[index] for index in indices])
            load = count / size
            values: dict[str, Any] = {
                "source": "own" if is_own else "random",
                "neurons": size,
                "patterns": count,
                "load": round(load, 6),
                "sets": len(indices),
                "trials": int(sums[:, 0].sum()),
                "recalled": int(sums[:, 1].sum()),
            }
            for measure, expected in self._theory(load, size).items():
                values[f"theory_{measure}"] = round(expected, 6)
            estimates = (_of_one_set if is_own else _over_sets)(sums, count, size)
            for measure, estimate in zip(MEASURES, estimates, strict=True):
                values |= intervals.columns(measure, estimate)
            yield Row(values, Pick(indices))

    def curves(self) -> dict[str, list[tuple[float, float]]]:
        count, size = self.own.dimensions
        highest = max(self.settings["max_load"], count / size)
        loads = sorted(x for x in {*spaced(0, highest, 61)[1:], 0.138, 0.1386} if x <= highest)
        curves: dict[str, list[tuple[float, float]]] = {}
        for neurons in map(int, self.settings["sizes"] or (size,)):
            expected = [self._theory(load, neurons) for load in loads]
            for measure in expected[0]:
                # Only the share of fixed points depends on N.
                name = f"stable {neurons}" if measure == "stable" else measure
                curves[name] = [(x, y[measure]) for x, y in zip(loads, expected, strict=True)]
        return curves

    def _theory(self, load: float, size: int) -> dict[str, float]:
        """The measures that theory predicts under these settings."""
        setup = self.setup
        if setup.rule != "hebb":
            return {}
        options = (setup.self_connections, setup.threshold)
        expected = {
            "stable": theory.stable_share(load, size, *options),
            "error": theory.one_step_error(load, *options),
        }
        settles = self.settings["noise"] <= THEORY_NOISE and setup.max_sweeps >= THEORY_SWEEPS
        if settles and not (setup.self_connections or setup.threshold or setup.temperature):
            expected["overlap"] = theory.retrieval_overlap(load)
        return expected


def _of_one_set(sums: Numbers, count: int, size: int) -> list[intervals.Estimate]:
    trials, recalled, dots, squares, stable, wrong = sums[0].tolist()
    return [
        intervals.exact(stable / count),
        intervals.exact(wrong / count / size),
        intervals.share(recalled, trials),
        intervals.mean(dots, squares, trials, size),
    ]


def _over_sets(sums: Numbers, count: int, size: int) -> list[intervals.Estimate]:
    trials, recalled, dots, _, stable, wrong = sums.T
    patterns, total = count * len(sums), int(trials.sum())
    # A failed trial loses most of its overlap at once, so overlaps vary much as shares do.
    overlaps = dots / trials / size
    floor = 0 if overlaps.min() >= 0 else -1
    spread = intervals.share_over_sets((overlaps - floor) / (1 - floor), total)
    overlap, low, high = (round(floor + each * (1 - floor), 6) for each in spread)
    return [
        intervals.share_over_sets(stable / count, patterns),
        intervals.share_over_sets(wrong / count / size, patterns * size),
        intervals.share_over_sets(recalled / trials, total),
        (overlap, low, high),
    ]
