"""The energy over a square whose corners are two memories, A and B, and their inverses.

A state's x is its overlap with A on the cells where A and B agree, and its y is its overlap with A
on the cells where they differ. So A is at (1, 1), B at (1, −1), and the inverses are opposite.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from hopfield_lab.core import randomness
from hopfield_lab.core.errors import N_, InputError
from hopfield_lab.core.experiments import cost, parameters
from hopfield_lab.core.experiments.block import Block
from hopfield_lab.core.experiments.experiment import Experiment, Pick, Row, Tally, totals
from hopfield_lab.core.experiments.parameters import Parameter, spaced
from hopfield_lab.core.experiments.recognition import MOST_APART
from hopfield_lab.core.experiments.starts import Starts, explicit
from hopfield_lab.core.noise import perturb
from hopfield_lab.core.patterns import Cells, Floats, Numbers, from_mask
from hopfield_lab.core.run import Run

MOST_PATH_STATES = 80
PARTS = 10**6
"""Energies are added up as whole millionths."""


class Landscape(Experiment):
    title = N_("Landscape")
    question = N_("What does the ground look like that a run rolls down?")
    parameters: ClassVar = {
        "trials": parameters.trials(N_("States for each square"), 40),
        "first": Parameter(N_("Memory A"), "pattern", "", unset=N_("The run’s original")),
        "second": Parameter(N_("Memory B"), "pattern", "", unset=N_("The least like A")),
        "steps": parameters.steps(21, 31),
    }
    columns = ("kind", "name", "x", "y", "energy", "trials", "flips")

    path: dict[int, Cells] | None = None
    """A run to draw: its states after some numbers of flips. By default, A at 25% noise."""

    @cached_property
    def corners(self) -> tuple[int, int]:
        """The places of A and B in the network."""
        names, patterns = self.own.names, self.own.network().patterns
        first = names.index(self.settings["first"] or names[0])
        if self.settings["second"]:
            return first, names.index(self.settings["second"])
        return first, int(np.abs(patterns @ patterns[first].astype(np.int32)).argmin())

    @cached_property
    def halves(self) -> NDArray[np.bool_]:
        """The cells that x counts, and those that y counts."""
        first, second = self.own.network().patterns[list(self.corners)]
        agree = first == second
        if agree.all() or not agree.any():
            # B is A or its inverse, and adds no direction. The grid's two halves stand in.
            agree = np.arange(first.size) < first.size // 2
        return np.array([agree, ~agree])

    def plan(self, trials: int) -> list[Block]:
        if self.own.dimensions[1] < 2:
            raise InputError("A landscape needs at least two neurons.")
        return [self.own.varied(self.settings["steps"] ** 2, trials)]

    def trial_seconds(self, block: Block) -> float:
        return cost.energy(block)

    def starts(self, block: Block, trials: Numbers) -> Starts:
        """States drawn evenly from all those at a square's x and y."""
        network, last = self.own.network(), self.settings["steps"] - 1
        kept = np.empty((len(trials), network.size), dtype=np.bool_)
        draws = randomness.words(randomness.NOISE, self.own.seed, trials, 0, network.size)
        for half, step in zip(self.halves, np.divmod(trials % block.points, last + 1), strict=True):
            shuffled = draws[:, half].argsort(axis=1, kind="stable")
            kept[:, half] = shuffled < np.rint(step / last * half.sum())[:, None]
        return explicit(network.patterns[self.corners[0]] * from_mask(kept))

    def measure(self, index: int, block: Block, trials: Numbers) -> Tally:
        network = self.own.network()
        energies = network.energy(self.starts(block, trials).cues)
        tally: Tally = {"ground": totals(block, trials, np.rint(energies * PARTS))}
        if trials[0] == 0:
            tally |= dict.fromkeys(self._landmarks(), 1)
        return tally

    def _landmarks(self) -> Iterator[tuple[object, ...]]:
        """Whole rows, for the two corners, the other memories, and the path."""
        network, names = self.own.network(), self.own.names
        others = [at for at in range(len(names)) if at not in self.corners][:MOST_APART]
        corners = list(dict.fromkeys(self.corners))
        marks: list[tuple[str, str, Cells, int | None]] = [
            *(("corner", names[at], network.patterns[at], None) for at in corners),
            *(("inverse", names[at], -network.patterns[at], None) for at in corners),
            *(("memory", names[at], network.patterns[at], None) for at in others),
            *(("path", "", state, flips) for flips, state in (self.path or self._run()).items()),
        ]
        states = np.array([state for _, _, state, _ in marks])
        facts = np.column_stack([self._places(states), network.energy(states)]).round(6)
        for (kind, name, _, flips), (x, y, energy) in zip(marks, facts.tolist(), strict=True):
            yield kind, name, x, y, energy, None, flips

    def _places(self, states: Cells) -> Floats:
        agreement = states * self.own.network().patterns[self.corners[0]]
        return np.column_stack([agreement[:, half].mean(axis=1) for half in self.halves])

    def _run(self) -> dict[int, Cells]:
        network, seed = self.own.network(), self.own.seed
        cue = perturb(network.patterns[self.corners[0]], 0.75, 0.75, seed)
        flips = np.array(Run(network, cue, self.setup, seed).advance().neurons, np.intp)
        return {
            count: cue * from_mask(np.bincount(flips[:count], minlength=cue.size) % 2 == 0)
            for count in path_moments(len(flips))
        }

    def rows(self, tally: Tally) -> Iterator[Row]:
        levels = spaced(-1, 1, self.settings["steps"])
        for point, (trials, parts) in enumerate(tally["ground"].tolist() if tally else []):
            if trials:
                x, y = (levels[step] for step in divmod(point, len(levels)))
                energy = round(parts / trials / PARTS, 6)
                values = {"kind": "ground", "x": x, "y": y, "energy": energy, "trials": trials}
                yield Row(values, Pick(first=point))
        for landmark in tally:
            if landmark != "ground":
                yield Row(dict(zip(self.columns, landmark, strict=True)))


def path_moments(flips: int) -> list[int]:
    """After how many flips to draw a run, so that a long one is thinned out."""
    return sorted({round(each) for each in spaced(0, flips, MOST_PATH_STATES)})
