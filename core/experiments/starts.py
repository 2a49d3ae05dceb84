"""Where trials start, in the terms that the lab's links use."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hopfield_lab.core.experiments.block import Block
from hopfield_lab.core.noise import with_noise
from hopfield_lab.core.patterns import Cells, Floats, Numbers, to_bits

NO_ORIGINAL = -1


@dataclass(frozen=True)
class Starts:
    """For each trial: its cue, its original's place in the network, and its (pmax1, pmax2).

    Without `pmax`, the cues were not made by noise.
    """

    cues: Cells
    originals: Numbers
    pmax: Floats | None = None

    def setup(self, row: int, names: list[str]) -> dict[str, Any]:
        place = self.originals[row]
        start = "" if place == NO_ORIGINAL else names[place]
        if self.pmax is None:
            return {"start": start, "cue": to_bits(self.cues[row])}
        pmax1, pmax2 = self.pmax[row].tolist()
        return {"start": start, "pmax1": pmax1, "pmax2": pmax2}


def explicit(cues: Cells) -> Starts:
    return Starts(cues, np.full(len(cues), NO_ORIGINAL))


def noisy(block: Block, trials: Numbers, originals: ArrayLike, pmax: ArrayLike) -> Starts:
    """`perturb` for trials that each have an original and a (pmax1, pmax2) of their own."""
    places = np.broadcast_to(originals, trials.shape)
    levels = np.broadcast_to(np.asarray(pmax, dtype=np.float64).round(6), (len(trials), 2))
    ink = (block.network().patterns.take(places, axis=0) > 0) & (places != NO_ORIGINAL)[:, None]
    return Starts(with_noise(ink, levels, block.seed, trials), places, levels)


def at_random(block: Block, trials: Numbers) -> Starts:
    """A blank grid with half of its cells inverted."""
    return noisy(block, trials, NO_ORIGINAL, (1, 0.5))
