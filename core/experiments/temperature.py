"""Overlap against temperature, from a stored pattern and from a mixture of three."""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations
from typing import Any, ClassVar

import numpy as np

from hopfield_lab.core.errors import N_
from hopfield_lab.core.experiments import intervals, parameters, theory
from hopfield_lab.core.experiments.block import Block
from hopfield_lab.core.experiments.experiment import (
    MOST_SWEEPS,
    Experiment,
    Pick,
    Row,
    Tally,
    totals,
)
from hopfield_lab.core.experiments.parameters import GRIDS, SIZES, Parameter, spaced
from hopfield_lab.core.experiments.starts import NO_ORIGINAL, Starts
from hopfield_lab.core.patterns import Cells, Numbers, PatternSet, from_mask
from hopfield_lab.core.setup import Setup
from hopfield_lab.core.stability import wanting_to_flip

STARTS = ("pattern", "mixture")
"""The points of a block. With under three patterns there is no mixture."""
MIXTURES_AMONG = 10
ORTHOGONAL = "orthogonal-64x64"
"""Theory's patterns do not overlap at all. Random ones do a little, which tips a mixture over."""
# In fewer sweeps a run has not reached its overlap. In more, chance melts a mixture early.
FEWEST_THEORY_SWEEPS, MOST_MIXTURE_SWEEPS = 10, 25


class Temperature(Experiment):
    title = N_("Temperature")
    question = N_("How much heat does it take to melt a memory, or a mixture?")
    parameters: ClassVar = {
        "trials": parameters.trials(N_("Trials for each point"), 20),
        "sweeps": Parameter(N_("Sweeps in a trial"), "whole", 15, 1, MOST_SWEEPS),
        "sizes": Parameter(
            N_("Neurons"),
            "choices",
            ("orthogonal",),
            choices={**SIZES, "orthogonal": N_("4096, orthogonal")},
        ),
        "max_temperature": Parameter(N_("Highest temperature"), "number", 1.2, 0.01, 100),
        "steps": parameters.steps(13, 31),
    }
    columns = (
        *("source", "neurons", "start", "temperature", "trials"),
        *(*intervals.column_names("overlap"), "theory"),
    )

    def __init__(
        self, setup: Setup, settings: Mapping[str, Any], patterns: PatternSet | None = None
    ) -> None:
        # The large set is there to meet Hebb's theory, and is slow under the other rules.
        usual = {} if setup.rule == "hebb" else {"sizes": "1024"}
        super().__init__(setup, {**usual, **settings}, patterns)

    def plan(self, trials: int) -> list[Block]:
        own, settings = self.own, self.settings
        others = [
            own.on_random(GRIDS[size], 3, own.seed) if size in GRIDS else own.on_preset(ORTHOGONAL)
            for size in settings["sizes"]
        ]
        return [
            block.varied(
                2 if block.dimensions[0] >= 3 else 1,
                trials,
                temperature=heat,
                cool_down=0,
                max_sweeps=settings["sweeps"],
            )
            for block in [
                own,
                *(each for each in others if each.setup.patterns != self.setup.patterns),
            ]
            for heat in spaced(0, settings["max_temperature"], settings["steps"])
        ]

    def starts(self, block: Block, trials: Numbers) -> Starts:
        patterns = block.network().patterns
        rounds, mixed = np.divmod(trials, block.points)
        originals = np.where(mixed, NO_ORIGINAL, rounds % len(patterns))
        cues = patterns[originals]
        if mixed.any():
            cues[mixed == 1] = _majority(patterns[_three_to_mix(block)])
        return Starts(cues, originals)

    def measure(self, index: int, block: Block, trials: Numbers) -> Tally:
        patterns, starts = block.network().patterns, self.starts(block, trials)
        states = block.recall(starts.cues, trials).states.astype(np.int64)
        dots = (states * patterns[starts.originals]).sum(axis=1)
        if (mixed := starts.originals == NO_ORIGINAL).any():
            # A mixture melts into one of its three, so the weakest overlap is the one that tells.
            dots[mixed] = (states[mixed] @ patterns[_three_to_mix(block)].T).min(axis=1)
        return {index: totals(block, trials, dots, dots**2)}

    def rows(self, tally: Tally) -> Iterator[Row]:
        theories = self._theories()
        for index in sorted(tally):
            block = self.blocks[index]
            size, heat = block.dimensions[1], block.setup.temperature
            sources = {ORTHOGONAL: "orthogonal", self.setup.patterns: "own"}
            for point, (trials, dots, squares) in enumerate(tally[index].tolist()):
                if trials:
                    expected = theories.get(STARTS[point])
                    values = {
                        "source": sources.get(block.setup.patterns, "random"),
                        "neurons": size,
                        "start": STARTS[point],
                        "temperature": heat,
                        "trials": trials,
                        **intervals.columns("overlap", intervals.mean(dots, squares, trials, size)),
                        "theory": expected and round(expected(heat), 6),
                    }
                    yield Row(values, Pick((index,), point))

    def curves(self) -> dict[str, list[tuple[float, float]]]:
        highest = self.settings["max_temperature"]
        bends = (theory.MIXTURES_MELT, theory.MIXTURES_MELT + 1e-4, 0.99, 1)
        heats = sorted(heat for heat in {*spaced(0, highest, 61), *bends} if heat <= highest)
        return {
            start: [(heat, expected(heat)) for heat in heats]
            for start, expected in self._theories().items()
        }

    def _theories(self) -> dict[str, Callable[[float], float]]:
        """Overlap against T, from the starts for which theory holds under these settings."""
        setup, sweeps = self.setup, self.settings["sweeps"]
        if setup.rule != "hebb" or setup.threshold or sweeps < FEWEST_THEORY_SWEEPS:
            return {}
        # Synchronous steps leave an unstable mixture too slowly to show where it melts.
        melts_on_time = sweeps <= MOST_MIXTURE_SWEEPS and setup.order != "synchronous"
        if melts_on_time and "orthogonal" in self.settings["sizes"]:
            return {"pattern": theory.thermal_overlap, "mixture": theory.mixture_overlap}
        return {"pattern": theory.thermal_overlap}


def _majority(patterns: Cells) -> Cells:
    return from_mask(patterns.sum(axis=-2) > 0)


def _three_to_mix(block: Block) -> Numbers:
    """The first three patterns whose mixture is a fixed point, or else the most nearly one."""
    network = block.network()
    triples = np.array(list(combinations(range(min(len(network.patterns), MIXTURES_AMONG)), 3)))
    mixtures = _majority(network.patterns[triples])
    unstable = wanting_to_flip(network, mixtures, block.setup.tie)
    chosen: Numbers = triples[unstable.sum(axis=1).argmin()]
    return chosen
