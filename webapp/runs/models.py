"""Trained networks, shared between students and kept within a memory bound."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakValueDictionary

import numpy as np

from hopfield_lab.core.errors import InputError, check_choice, shown
from hopfield_lab.core.network import Network
from hopfield_lab.core.patterns import Cells, PatternSet, to_bits
from hopfield_lab.core.presets import PRESETS, is_preset, preset
from hopfield_lab.core.rules import train
from hopfield_lab.core.stability import objections
from hopfield_lab.webapp import server
from hopfield_lab.webapp.runs.setup import Setup

Progress = Callable[[float], None]
Key = tuple[object, ...]

IDLE_BYTES = 400_000_000
"""Networks that nobody is using are kept up to this much."""
LIVE_BYTES = 2_000_000_000
"""Past this much in use, a new large network is refused."""
LARGE_CELLS = 1024
PROGRESS_SECONDS = 0.1


@dataclass(frozen=True)
class Model:
    """A set, the part of it that is stored, and the network that stores it."""

    patterns: PatternSet
    stored: list[int]
    network: Network
    stable: str
    """For each stored pattern, "1" if it is a fixed point."""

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


class Models:
    def __init__(self) -> None:
        self.find_stored: Callable[[str], PatternSet | None] = lambda name: None
        """Looks up a set that a user stored. The library provides it."""
        self._live: WeakValueDictionary[Key, Model] = WeakValueDictionary()
        self._recent: OrderedDict[Key, Model] = OrderedDict()
        self._turns = {False: server.turnstile(4), True: server.turnstile(1)}

    def pattern_set(self, name: str) -> PatternSet:
        if name in PRESETS:
            return preset(name)
        # A large random set takes tens of milliseconds to draw.
        found = server.off_loop(preset, name) if is_preset(name) else self.find_stored(name)
        if found is None:
            raise InputError(
                "patterns names no set on this server: {name}.", code="missing", name=shown(name)
            )
        return found

    def get(self, setup: Setup, progress: Progress = lambda share: None) -> Model:
        """The setup's network. Training waits off the loop, and reports while it does."""
        setup.dynamics()
        learnt = (setup.patterns, setup.off, setup.rule, setup.degree, setup.self_connections)
        model = self._cached(learnt) or self._train(learnt, setup, progress)
        if (setup.threshold, setup.tie) == (0, "keep"):
            return model
        # Other thresholds share the weights, and change only what is stable.
        key = (*learnt, setup.threshold, setup.tie)
        if not (variant := self._live.get(key)):
            network = model.network.with_threshold(setup.threshold)
            stable = server.off_loop(_stability, network, setup.tie)
            variant = self._live[key] = Model(model.patterns, model.stored, network, stable)
            network.cache["trained as"] = model  # keeps the shared weights counted while in use
        return variant

    def _cached(self, key: Key) -> Model | None:
        if key in self._recent:
            self._recent.move_to_end(key)
        return self._live.get(key)

    def _train(self, key: Key, setup: Setup, progress: Progress) -> Model:
        patterns = self.pattern_set(setup.patterns)
        off = set(setup.off)
        stored = [index for index in range(len(patterns)) if index not in off]
        if not stored or max(off, default=0) >= len(patterns):
            raise InputError("off must name patterns of the set, and leave at least one stored.")
        share, training = 0.0, True

        def note(done: float) -> None:
            nonlocal share
            share = done

        def learn() -> Model:
            cells, rule = patterns.cells[stored], setup.rule
            network = train(
                cells, rule, 0.0, setup.self_connections, degree=setup.degree, progress=note
            )
            return Model(patterns, stored, network, _stability(network, "keep"))

        def report() -> None:
            server.sleep(PROGRESS_SECONDS)
            while training:
                progress(share)
                server.sleep(PROGRESS_SECONDS)

        server.spawn(report)
        # Large networks queue apart, so that they neither exhaust memory nor delay small ones.
        large = patterns.cells[0].size > LARGE_CELLS or len(stored) > 100
        try:
            with self._turns[large]:
                if not (model := self._cached(key)):
                    if large:
                        self._check_room()
                    model = self._live[key] = self._recent[key] = server.off_loop(learn)
                    self._forget_oldest()
                return model
        finally:
            training = False

    def _check_room(self) -> None:
        weights = {id(each.network.patterns): each.network.nbytes for each in self._live.values()}
        if sum(weights.values()) > LIVE_BYTES:
            raise InputError(
                "The server has no room for another large network now. Try a smaller grid.",
                code="busy",
            )

    def _forget_oldest(self) -> None:
        sizes = [each.network.nbytes + each.patterns.cells.nbytes for each in self._recent.values()]
        while len(sizes) > 256 or sum(sizes) > IDLE_BYTES:
            self._recent.popitem(last=False)
            sizes.pop(0)


def _stability(network: Network, tie: str) -> str:
    return to_bits(np.count_nonzero(objections(network, tie), axis=1) == 0)
