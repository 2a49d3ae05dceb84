"""Where runs end: for each original, and over all starts."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from hopfield_lab.core.errors import N_
from hopfield_lab.core.experiments import cost, intervals, parameters
from hopfield_lab.core.experiments.block import Block
from hopfield_lab.core.experiments.endings import endings, outcome
from hopfield_lab.core.experiments.experiment import Pick, Row, Tally
from hopfield_lab.core.experiments.parameters import Parameter
from hopfield_lab.core.experiments.recognition import MOST_APART, OnOriginals
from hopfield_lab.core.experiments.starts import NO_ORIGINAL, Starts, at_random, explicit, noisy
from hopfield_lab.core.patterns import Numbers, from_mask, to_bits
from hopfield_lab.core.verdict import KINDS

MOST_EXHAUSTIVE = 16
"""Up to this many neurons, every start is tried."""

SHARE = ("trials", "count", *intervals.column_names("share"))


class Judged(OnOriginals):
    def trial_seconds(self, block: Block) -> float:
        tiny = block.dimensions[1] <= MOST_EXHAUSTIVE
        scattered = not tiny and (block.setup.temperature or cost.is_overloaded(block))
        return cost.trial(block) + (1 if scattered else 0.15) * cost.VERDICT


class Confusion(Judged):
    title = N_("Confusion")
    question = N_("When a pattern is not recognised, what does it turn into?")
    parameters: ClassVar = {
        "trials": parameters.trials(N_("Trials for each pattern"), 2000),
        "pattern": parameters.ORIGINAL,
        "noise": parameters.noise(0.4),
    }
    columns = ("pattern", "kind", "becomes", *SHARE)

    def plan(self, trials: int) -> list[Block]:
        return [self.own.varied(len(self.groups), trials)]

    def starts(self, block: Block, trials: Numbers) -> Starts:
        originals = self.original_in_turn(trials)
        return noisy(block, trials, originals, 1 - self.settings["noise"])

    def measure(self, index: int, block: Block, trials: Numbers) -> Tally:
        network = self.own.network()
        starts = self.starts(block, trials)
        few = len(network.patterns) <= MOST_APART
        counts: Counter[tuple[int, str]] = Counter()
        for ending in endings(network.patterns, self.own.recall(starts.cues, trials)):
            points = (trials[ending.runs] % block.points).tolist()
            pairs = Counter(zip(points, starts.originals[ending.runs].tolist(), strict=True))
            for (point, original), count in pairs.items():
                seen = ending.verdict_from(original)
                counts[point, outcome(seen) if few else seen.kind] += count
        return dict(counts)

    def rows(self, tally: Tally) -> Iterator[Row]:
        trials: Counter[int] = Counter()
        found = []
        for (point, ended), count in tally.items():
            kind, _, place = ended.partition(":")
            trials[point] += count
            found.append((point, KINDS.index(kind), int(place or -1), ended, count))
        for point, kind, place, ended, count in sorted(found):
            name = self.groups[point]
            becomes = self.own.names[place] if place >= 0 else "" if kind else name
            values = {"pattern": name, "kind": KINDS[kind], "becomes": becomes}
            share = _share(count, trials[point], exact=False)
            yield Row({**values, **share}, Pick(first=point, outcome=ended))


@dataclass(frozen=True)
class Attractor:
    """A key of the tally. The first to arrive stays, with the first trial that ended there."""

    name: str
    first_trial: int = field(compare=False)
    facts: dict[str, Any] = field(compare=False)


class Attractors(Judged):
    title = N_("Attractors")
    question = N_("Which states does the network fall into, and how often?")
    parameters: ClassVar = {
        "trials": parameters.trials(N_("Starts"), 10_000),
        "starts": Parameter(
            N_("Start from"),
            "choice",
            "random",
            choices={"random": N_("Random states"), "noisy": N_("Noisy patterns")},
        ),
        "pattern": replace(parameters.ORIGINAL, only_if=("starts", "noisy")),
        "noise": replace(parameters.noise(0.4), only_if=("starts", "noisy")),
        "shown": Parameter(N_("States to show"), "whole", 26, 1, 100),
    }
    columns = ("kind", "pattern", "distance", "mixture", "energy", *SHARE, "state")
    # Memory stays flat. A state that is first seen after this many others is a very rare one.
    most_keys = 2000

    @property
    def exhaustive(self) -> bool:
        tiny = self.own.dimensions[1] <= MOST_EXHAUSTIVE
        return tiny and self.settings["starts"] == "random"

    def plan(self, trials: int) -> list[Block]:
        count = 2 ** self.own.dimensions[1] if self.exhaustive else trials
        return [self.own.varied(1, count)]

    def starts(self, block: Block, trials: Numbers) -> Starts:
        if self.exhaustive:
            return explicit(from_mask(trials[:, None] >> np.arange(block.dimensions[1]) & 1))
        if self.settings["starts"] == "random":
            return at_random(block, trials)
        originals = self.original_in_turn(trials)
        return noisy(block, trials, originals, 1 - self.settings["noise"])

    def measure(self, index: int, block: Block, trials: Numbers) -> Tally:
        network, names = self.own.network(), self.own.names
        runs = self.own.recall(self.starts(block, trials).cues, trials)
        tally: Tally = {"trials": len(trials)}
        # A state can be called recalled only if every start has the same original.
        shared = self.settings["starts"] == "noisy" and len(self.originals) == 1
        original = int(self.originals[0]) if shared else NO_ORIGINAL
        for ending in endings(network.patterns, runs):
            verdict = ending.verdict_from(original)
            facts = {
                "kind": verdict.kind,
                "pattern": names[verdict.pattern],
                "distance": verdict.distance,
                "mixture": verdict.formula(names),
                "energy": round(network.energy(ending.state), 6),
                "state": to_bits(ending.state),
            }
            attractor = Attractor(ending.name, int(trials[ending.runs[0]]), facts)
            tally[attractor] = tally.get(attractor, 0) + len(ending.runs)
        return tally

    def rows(self, tally: Tally) -> Iterator[Row]:
        trials = rest = tally.get("trials", 0)
        by_chance = self.setup.order == "random" or self.setup.temperature > 0
        exact = self.exhaustive and not by_chance
        found = sorted(
            (key for key in tally if key != "trials"), key=tally.__getitem__, reverse=True
        )
        for attractor in found[: self.settings["shown"]]:
            rest -= tally[attractor]
            pick = Pick(outcome=attractor.name, skip=attractor.first_trial)
            yield Row({**attractor.facts, **_share(tally[attractor], trials, exact)}, pick)
        if rest:
            yield Row({"kind": "rarer", **_share(rest, trials, exact)})


def _share(count: int, trials: int, exact: bool) -> dict[str, Any]:
    estimate = intervals.exact(count / trials) if exact else intervals.share(count, trials)
    return {"trials": trials, "count": count, **intervals.columns("share", estimate)}
