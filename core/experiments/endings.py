"""Naming the ends of many runs. Most runs end alike, so each different end is judged once."""

from dataclasses import dataclass, replace
from hashlib import blake2b

import numpy as np

from hopfield_lab.core.batch import Recalls
from hopfield_lab.core.network import Network
from hopfield_lab.core.patterns import Cells, Numbers
from hopfield_lab.core.verdict import Verdict, judge


@dataclass(frozen=True)
class Ending:
    """`runs` are the rows that ended so, in order."""

    state: Cells
    stop: str
    runs: Numbers

    @property
    def name(self) -> str:
        """A short name that no other ending has."""
        return blake2b(self.state.tobytes() + self.stop.encode(), digest_size=8).hexdigest()

    def verdict(self, network: Network) -> Verdict:
        """With no original in mind. See `as_seen_from`."""
        return judge(network.patterns, self.state, None, self.stop)


def endings(runs: Recalls) -> list[Ending]:
    """In order of first appearance."""
    marks = np.column_stack(
        [np.packbits(runs.states > 0, axis=1), runs.stops == "stable", runs.stops == "cycle"]
    )
    whole_rows = marks.view(np.dtype((np.void, marks.shape[1]))).ravel()
    _, kinds, counts = np.unique(whole_rows, return_inverse=True, return_counts=True)
    groups = np.split(np.argsort(kinds, kind="stable"), counts.cumsum()[:-1])
    groups.sort(key=lambda rows: rows[0])
    return [Ending(runs.states[rows[0]], str(runs.stops[rows[0]]), rows) for rows in groups]


def as_seen_from(verdict: Verdict, state: Cells, network: Network, original: int) -> Verdict:
    """The verdict for a run that began as a copy of the stored pattern `original`."""
    if verdict.kind == "other" and original >= 0 and (network.patterns[original] == state).all():
        return replace(verdict, kind="recalled", pattern=original)
    return verdict


def outcome(verdict: Verdict) -> str:
    """Its kind, and for another pattern or an inverse which one: "inverse:3"."""
    names_a_pattern = verdict.kind in ("other", "inverse")
    return f"{verdict.kind}:{verdict.pattern}" if names_a_pattern else verdict.kind
