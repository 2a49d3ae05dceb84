"""Damaging a pattern as the lab does, and making random ones."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hopfield_lab.core import randomness
from hopfield_lab.core.errors import check_number
from hopfield_lab.core.patterns import Cells, Floats, as_cells, from_mask
from hopfield_lab.core.randomness import Trials, check_seed, check_trial, check_trials


def perturb(
    pattern: ArrayLike, pmax1: float, pmax2: float, seed: int, trial: ArrayLike = 0
) -> Cells:
    """Each cell draws u in [0, 1) and inverts if u ≥ pmax: pmax1 for ink, pmax2 for background.

    So pmax = 0.75 is 25% noise. An array of trials gives one damaged copy for each.
    """
    cells = as_cells(pattern, "pattern")
    pmax = np.array([check_number("pmax1", pmax1, 0, 1), check_number("pmax2", pmax2, 0, 1)])
    trials = check_trials(trial, np.size(trial)) if np.ndim(trial) else check_trial(trial)
    damaged = with_noise(cells.ravel() > 0, pmax, check_seed(seed), trials)
    return damaged.reshape(np.shape(trials) + cells.shape)


def with_noise(ink: NDArray[np.bool_], pmax: Floats, seed: int, trial: Trials) -> Cells:
    """`perturb` on flat cells. Each trial may have a row of its own in `ink` and in `pmax`."""
    draws = randomness.words(randomness.NOISE, seed, trial, 0, ink.shape[-1])

    def inverts(limit: Floats) -> NDArray[np.bool_]:
        # u is draws / 2³². Comparing the words themselves spares a conversion to floats.
        last_kept = np.maximum(np.ceil(limit * 2**32) - 1, 0).astype(np.uint32)
        inverted: NDArray[np.bool_] = draws > last_kept[..., None]
        inverted[limit == 0] = True
        return inverted

    return from_mask((ink & ~inverts(pmax[..., 0])) | (~ink & inverts(pmax[..., 1])))


def random_patterns(count: int, shape: tuple[int, ...], seed: int) -> Cells:
    """Patterns whose cells are fair coin tosses. A larger count only adds to the end."""
    size = int(np.prod(shape))
    draws = randomness.words(randomness.PATTERNS, check_seed(seed), np.arange(count), 0, size)
    return from_mask(draws >= 2**31).reshape(count, *shape)
