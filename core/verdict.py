"""Naming the state in which a run ended."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from hopfield_lab.core.errors import InputError, check_choice, check_whole
from hopfield_lab.core.patterns import Cells, as_cells

Term = tuple[int, int]
"""A sign and the index of a stored pattern."""

KINDS = ("recalled", "other", "inverse", "mixture", "spurious", "cycle", "limit")
STOPS = ("stable", "cycle", "limit")

# Mixtures are sought among this many of the nearest patterns and inverses.
CANDIDATES_FOR_THREE = 32
CANDIDATES_FOR_FIVE = 8


@dataclass(frozen=True)
class Verdict:
    """`pattern` is the stored pattern that `kind` speaks of, or else the nearest one.

    `distance` counts the cells in which the state differs from it. `stop` is why the run stopped,
    which is a separate fact: a run that is cut short on its original has still recalled it.
    """

    kind: str
    pattern: int
    distance: int
    mixture: tuple[Term, ...] = ()
    stop: str = "stable"

    def formula(self, names: list[str]) -> str:
        """The mixture as text, such as "sign(1 + 2 − 9)"."""
        terms = " ".join(f"{'+' if sign > 0 else '−'} {names[at]}" for sign, at in self.mixture)
        return f"sign({terms.removeprefix('+ ')})" if terms else ""


def judge(
    patterns: ArrayLike, state: ArrayLike, original: int | None, stop: str = "stable"
) -> Verdict:
    """Name `state` among the stored `patterns`. `original` is the one that was damaged, if any."""
    stored, cells = _flat(patterns, state)
    stop = check_choice("stop", stop, STOPS)
    distances = np.count_nonzero(stored != cells, axis=1)
    nearest = int(distances.argmin())
    if original is not None:
        original = check_whole("original", original, 0, len(stored) - 1)
        if distances[original] == distances[nearest]:
            nearest = original
    distance = int(distances[nearest])

    if distance == 0:
        return Verdict("recalled" if nearest == original else "other", nearest, 0, stop=stop)
    if distances.max() == cells.size:
        return Verdict("inverse", int(distances.argmax()), cells.size, stop=stop)
    if stop != "stable":
        # Only a state at rest can be a false memory.
        return Verdict(stop, nearest, distance, stop=stop)
    mixture = _find_mixture(stored, cells, distances)
    return Verdict("mixture" if mixture else "spurious", nearest, distance, mixture)


def _flat(patterns: ArrayLike, state: ArrayLike) -> tuple[Cells, Cells]:
    """The patterns as (P, N) and the state as (N,). If both are grids, they must be alike."""
    stored, cells = as_cells(patterns, "patterns"), as_cells(state, "state")
    shape = stored.shape[1:]
    one_is_flat = 1 in (len(shape), cells.ndim)
    if not (shape and (cells.shape == shape or (one_is_flat and cells.size == stored[0].size))):
        raise InputError(
            "{field} has shape {shape}, but this network's patterns have shape {expected}.",
            field="state",
            shape=cells.shape,
            expected=shape,
        )
    return stored.reshape(len(stored), -1), cells.ravel()


def _find_mixture(stored: Cells, state: Cells, distances: Cells) -> tuple[Term, ...]:
    """Three or five patterns or inverses whose majority vote is the state."""
    count = len(stored)
    both_signs = np.concatenate([distances, state.size - distances])
    nearest = np.argsort(both_signs, kind="stable")[:CANDIDATES_FOR_THREE]
    signs, indices = np.where(nearest < count, 1, -1), nearest % count
    dissents = (stored[indices] * signs[:, None] != state).astype(np.float32)

    # Three make a majority everywhere exactly when no two of them dissent in the same cell.
    apart = np.triu(dissents @ dissents.T == 0, k=1)
    groups = np.argwhere(apart[:, :, None] & apart[:, None, :] & apart[None, :, :]).tolist()
    if not groups and count >= 5:
        fives = np.array(list(combinations(range(CANDIDATES_FOR_FIVE), 5)))
        groups = fives[dissents[fives].sum(axis=1).max(axis=1) <= 2].tolist()
    for group in groups:
        if len(set(indices[group])) == len(group):
            terms = zip(signs[group].tolist(), indices[group].tolist(), strict=True)
            return tuple(sorted(terms, key=lambda term: (-term[0], term[1])))
    return ()
