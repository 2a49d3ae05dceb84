"""Damaging a pattern as the lab does, and making random ones."""

import numpy as np

from hopfield_lab.core import randomness
from hopfield_lab.core.errors import check_number
from hopfield_lab.core.patterns import Cells, from_mask
from hopfield_lab.core.randomness import Trials


def perturb(pattern: Cells, pmax1: float, pmax2: float, seed: int, trial: Trials = 0) -> Cells:
    """Each cell draws u in [0, 1) and inverts if u ≥ pmax: pmax1 for ink, pmax2 for background.

    So pmax = 0.75 is 25% noise. An array of trials gives one damaged copy for each.
    """
    check_number("pmax1", pmax1, 0, 1)
    check_number("pmax2", pmax2, 0, 1)
    cells = pattern.ravel()
    draws = randomness.words(randomness.NOISE, seed, trial, 0, cells.size)
    pmax = np.where(cells > 0, pmax1, pmax2)
    # u is draws / 2³². Comparing the words themselves spares a conversion to floats.
    last_kept = np.maximum(np.ceil(pmax * 2**32) - 1, 0).astype(np.uint32)
    inverts = (draws > last_kept) | (pmax == 0)
    return (cells * from_mask(~inverts)).reshape(np.shape(trial) + pattern.shape)


def random_patterns(count: int, shape: tuple[int, ...], seed: int) -> Cells:
    """Patterns whose cells are fair coin tosses. A larger count only adds to the end."""
    size = int(np.prod(shape))
    draws = randomness.words(randomness.PATTERNS, seed, np.arange(count), 0, size)
    return from_mask(draws >= 2**31).reshape(count, *shape)
