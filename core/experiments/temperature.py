"""Overlap against temperature, from a stored pattern and from a mixture of three."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import ClassVar

import numpy as np

from hopfield_lab.core.errors import N_
from hopfield_lab.core.experiments import intervals, parameters, theory
from hopfield_lab.core.experiments.experiment import Block, Experiment, Pick, Row, Tally, totals
from hopfield_lab.core.experiments.parameters import GRIDS, SIZES, Parameter, spaced
from hopfield_lab.core.experiments.starts import NO_ORIGINAL, Starts
from hopfield_lab.core.experiments.subject import MOST_SWEEPS, Subject
from hopfield_lab.core.patterns import Cells, Numbers, from_mask
from hopfield_lab.core.stability import wanting_to_flip

STARTS = ("pattern", "mixture")
"""The points of a block. With under three patterns there is no mixture."""
MIXTURES_AMONG = 10


class Temperature(Experiment):
    title = N_("Temperature")
    question = N_("How much heat does it take to melt a memory, or a mixture?")
    parameters: ClassVar = {
        "trials": parameters.trials(N_("Trials for each point"), 40),
        "sweeps": Parameter(N_("Sweeps in a trial"), "whole", 25, 1, MOST_SWEEPS),
        "sizes": Parameter(N_("Neurons"), "choices", ("1024",), choices=SIZES),
        "max_temperature": Parameter(N_("Highest temperature"), "number", 1.2, 0.01, 100),
        "steps": parameters.steps(13, 31),
    }
    columns = (
        *("source", "neurons", "start", "temperature", "trials"),
        *(*intervals.column_names("overlap"), "theory"),
    )

    def plan(self, trials: int) -> list[Block]:
        own, settings = self.subject, self.settings
        randoms = [own.on_random(GRIDS[size], 3, own.seed) for size in settings["sizes"]]
        return [
            Block(
                replace(subject, temperature=heat, cool_down=0, max_sweeps=settings["sweeps"]),
                2 if subject.dimensions[0] >= 3 else 1,
                trials,
            )
            for subject in [own, *(each for each in randoms if each.patterns != own.patterns)]
            for heat in spaced(0, settings["max_temperature"], settings["steps"])
        ]

    def starts(self, block: Block, trials: Numbers) -> Starts:
        patterns = block.subject.network().patterns
        rounds, mixed = np.divmod(trials, block.points)
        originals = np.where(mixed, NO_ORIGINAL, rounds % len(patterns))
        cues = patterns[originals]
        if mixed.any():
            cues[mixed == 1] = _majority(patterns[_three_to_mix(block.subject)])
        return Starts(cues, originals)

    def measure(self, index: int, block: Block, trials: Numbers) -> Tally:
        patterns, starts = block.subject.network().patterns, self.starts(block, trials)
        states = block.subject.recall(starts.cues, trials).states.astype(np.int64)
        dots = (states * patterns[starts.originals]).sum(axis=1)
        if (mixed := starts.originals == NO_ORIGINAL).any():
            # A mixture melts into one of its three, so the weakest overlap is the one that tells.
            dots[mixed] = (states[mixed] @ patterns[_three_to_mix(block.subject)].T).min(axis=1)
        return {index: totals(block, trials, dots, dots**2)}

    def rows(self, tally: Tally) -> Iterator[Row]:
        for index in sorted(tally):
            subject = self.blocks[index].subject
            size, heat = subject.dimensions[1], subject.temperature
            for point, (trials, dots, squares) in enumerate(tally[index].tolist()):
                if trials:
                    expected = (theory.mixture_overlap if point else theory.thermal_overlap)(heat)
                    values = {
                        "source": "own" if subject.patterns == self.subject.patterns else "random",
                        "neurons": size,
                        "start": STARTS[point],
                        "temperature": heat,
                        "trials": trials,
                        **intervals.columns("overlap", intervals.mean(dots, squares, trials, size)),
                        "theory": round(expected, 6),
                    }
                    yield Row(values, Pick((index,), point))

    def curves(self) -> dict[str, list[tuple[float, float]]]:
        highest = self.settings["max_temperature"]
        bends = (theory.MIXTURES_MELT, theory.MIXTURES_MELT + 1e-4, 0.99, 1)
        heats = sorted(heat for heat in {*spaced(0, highest, 61), *bends} if heat <= highest)
        return {
            "pattern": [(heat, theory.thermal_overlap(heat)) for heat in heats],
            "mixture": [(heat, theory.mixture_overlap(heat)) for heat in heats],
        }


def _majority(patterns: Cells) -> Cells:
    return from_mask(patterns.sum(axis=-2) > 0)


def _three_to_mix(subject: Subject) -> Numbers:
    """The first three patterns whose mixture is a fixed point, or else the most nearly one."""
    network = subject.network()
    triples = np.array(list(combinations(range(min(len(network.patterns), MIXTURES_AMONG)), 3)))
    mixtures = _majority(network.patterns[triples])
    unstable = wanting_to_flip(network, mixtures, subject.tie)
    chosen: Numbers = triples[unstable.sum(axis=1).argmin()]
    return chosen
