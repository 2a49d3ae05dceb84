"""A block is the part of an experiment that runs on one setup."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any

from hopfield_lab.core.fast.batch import Recalls, run_many
from hopfield_lab.core.network import Network
from hopfield_lab.core.network_cache import NetworkCache, key_of, train_model
from hopfield_lab.core.patterns import Cells, Numbers, PatternSet
from hopfield_lab.core.presets import RANDOM_SET, preset
from hopfield_lab.core.randomness import MAX_SEED
from hopfield_lab.core.setup import Setup

_cache = NetworkCache()


@dataclass(frozen=True)
class Block:
    setup: Setup
    given: PatternSet | None = None
    """The setup's set. A preset need not be given."""
    points: int = 1
    rounds: int = 1
    """Trials for each point."""

    @property
    def trials(self) -> int:
        return self.points * self.rounds

    @property
    def seed(self) -> int:
        return 1 if self.setup.seed is None else self.setup.seed

    def varied(self, points: int, rounds: int, **changes: Any) -> "Block":
        """A block like this one, with these changes to its setup."""
        setup = self.setup.changed(**changes) if changes else self.setup
        return Block(setup, self.given, points, rounds)

    def on_preset(self, name: str, rounds: int = 1) -> "Block":
        return Block(self.setup.changed(patterns=name, off=()), rounds=rounds)

    def on_random(self, shape: tuple[int, int], count: int, seed: int, rounds: int = 1) -> "Block":
        name = f"random-{shape[0]}x{shape[1]}-{count}-{seed % (MAX_SEED + 1)}"
        return self.on_preset(name, rounds)

    @property
    def whole_set(self) -> PatternSet:
        return self.given or preset(self.setup.patterns)

    @cached_property
    def dimensions(self) -> tuple[int, int]:
        """P and N. A random set's name tells them, which spares making it."""
        if self.given is None and (named := RANDOM_SET.fullmatch(self.setup.patterns)):
            return int(named[3]) - len(set(self.setup.off)), int(named[1]) * int(named[2])
        return len(self.names), self.whole_set.cells[0].size

    @cached_property
    def names(self) -> list[str]:
        """The stored patterns' names, in the network's order."""
        names = self.whole_set.names
        return [names[index] for index in self.setup.stored(len(names))]

    def network(self) -> Network:
        # A set that is given in Python has no name, so it is known by its cells.
        cells = self.given and (self.given.cells.shape, blake2b(self.given.cells.data).digest())
        key = (cells, *key_of(self.setup))
        model = _cache.find(key) or _cache.add(key, train_model(self.setup, self.whole_set))
        threshold = self.setup.threshold
        return model.network.with_threshold(threshold) if threshold else model.network

    def recall(self, cues: Cells, trials: Numbers) -> Recalls:
        return run_many(self.network(), cues, self.setup, self.seed, trials)
