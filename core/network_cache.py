"""Training a setup's network, and keeping it so that the next run need not train it again."""

import time
from collections import OrderedDict
from dataclasses import dataclass
from weakref import WeakValueDictionary

from hopfield_lab.core.errors import check_choice
from hopfield_lab.core.fast.training import Progress
from hopfield_lab.core.network import Network
from hopfield_lab.core.patterns import Cells, PatternSet
from hopfield_lab.core.rules import train
from hopfield_lab.core.setup import Learning
from hopfield_lab.core.stability import fixed_points

Key = tuple[object, ...]

IDLE_BYTES = 300_000_000
IDLE_NETWORKS = 256
"""The latest networks are kept up to these limits, whether or not they are in use."""
IDLE_SECONDS = 60
LARGE_BYTES = 10_000_000
"""A network larger than this is kept for only that long."""


@dataclass(frozen=True)
class Model:
    """A set, the part of it that is stored, and the network that stores it."""

    patterns: PatternSet
    stored: list[int]
    network: Network
    stable: str
    """For each stored pattern, "1" if it is a fixed point."""
    nbytes: int = 0
    keeps: tuple["Model", ...] = ()
    """The models that it is a copy of, which must stay findable while it is in use."""

    @property
    def names(self) -> list[str]:
        """The stored patterns' names, in the network's order."""
        return [self.patterns.names[index] for index in self.stored]

    def original(self, start: str | None) -> tuple[Cells | None, int | None]:
        """The named pattern's cells, and its place in the network if it is stored."""
        if not start:
            return None, None
        index = self.patterns.names.index(check_choice("start", start, self.patterns.names))
        place = self.stored.index(index) if index in self.stored else None
        return self.patterns.cells[index].ravel(), place


def key_of(setup: Learning) -> Key:
    """What the weights depend on. Networks that differ only in θ share them."""
    return setup.patterns, setup.off, setup.rule, setup.degree, setup.self_connections


def train_model(
    setup: Learning, patterns: PatternSet, progress: Progress = lambda share: None
) -> Model:
    """The model for `key_of(setup)`, with θ = 0."""
    stored = setup.stored(len(patterns))
    options = setup.rule, 0.0, setup.self_connections
    network = train(patterns.cells[stored], *options, degree=setup.degree, progress=progress)
    nbytes = network.nbytes + patterns.cells.nbytes
    return Model(patterns, stored, network, fixed_points(network), nbytes)


class NetworkCache:
    """Finds any model that is still in use, and keeps the latest ones within a memory bound."""

    def __init__(self) -> None:
        self.in_memory: WeakValueDictionary[Key, Model] = WeakValueDictionary()
        self._recent: OrderedDict[Key, tuple[Model, float]] = OrderedDict()

    def find(self, key: Key) -> Model | None:
        if recent := self._recent.pop(key, None):
            self._recent[key] = recent[0], time.monotonic()
        return self.in_memory.get(key)

    def add(self, key: Key, model: Model) -> Model:
        self.in_memory[key] = model
        self._recent[key] = model, time.monotonic()
        total = sum(each.nbytes for each, _ in self._recent.values())
        while len(self._recent) > IDLE_NETWORKS or total > IDLE_BYTES:
            _, (oldest, _) = self._recent.popitem(last=False)
            total -= oldest.nbytes
        return model

    def forget_idle(self) -> None:
        long_ago = time.monotonic() - IDLE_SECONDS
        for key, (model, used) in tuple(self._recent.items()):
            if model.nbytes > LARGE_BYTES and used < long_ago:
                del self._recent[key]
