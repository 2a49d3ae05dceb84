"""Naming the ends of many runs. Most runs end alike, so each different end is judged once."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b

import numpy as np

from hopfield_lab.core.experiments.starts import NO_ORIGINAL
from hopfield_lab.core.fast.batch import Recalls
from hopfield_lab.core.patterns import Cells, Numbers
from hopfield_lab.core.verdict import Verdict, judge


@dataclass(frozen=True)
class Ending:
    """`runs` are the rows that ended so, in order. `patterns` are the stored ones."""

    patterns: Cells
    state: Cells
    stop: str
    runs: Numbers

    @cached_property
    def verdict(self) -> Verdict:
        """With no original in mind."""
        return judge(self.patterns, self.state, None, self.stop)

    def recalls(self, original: int) -> bool:
        return original != NO_ORIGINAL and np.array_equal(self.patterns[original], self.state)

    def verdict_from(self, original: int) -> Verdict:
        """For a run that began as a copy of the stored pattern `original`."""
        if self.recalls(original):
            return replace(self.verdict, kind="recalled", pattern=original)
        return self.verdict

    @property
    def name(self) -> str:
        """A short name for its state and kind, so a memory has one name however runs stop on it."""
        return blake2b(self.state.tobytes() + self.verdict.kind.encode(), digest_size=8).hexdigest()


def endings(patterns: Cells, runs: Recalls) -> list[Ending]:
    """In order of first appearance."""
    marks = np.column_stack(
        [np.packbits(runs.states > 0, axis=1), runs.stops == "stable", runs.stops == "cycle"]
    )
    whole_rows = marks.view(np.dtype((np.void, marks.shape[1]))).ravel()
    _, kinds, counts = np.unique(whole_rows, return_inverse=True, return_counts=True)
    groups = np.split(np.argsort(kinds, kind="stable"), counts.cumsum()[:-1])
    groups.sort(key=lambda rows: rows[0])
    return [
        Ending(patterns, runs.states[rows[0]], str(runs.stops[rows[0]]), rows) for rows in groups
    ]


def outcome(verdict: Verdict) -> str:
    """Its kind, and for another pattern or an inverse which one: "inverse:3"."""
    names_a_pattern = verdict.kind in ("other", "inverse")
    return f"{verdict.kind}:{verdict.pattern}" if names_a_pattern else verdict.kind
