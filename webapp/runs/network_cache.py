"""Trained networks, shared between students and kept within a memory bound."""

import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

import numpy as np

from hopfield_lab.core.errors import InputError, check_choice, shown
from hopfield_lab.core.network import Network
from hopfield_lab.core.patterns import Cells, PatternSet, to_bits
from hopfield_lab.core.presets import PRESETS, is_preset, preset
from hopfield_lab.core.rules import check_rule, train
from hopfield_lab.core.stability import objections
from hopfield_lab.webapp.runs.setup import Setup
from hopfield_lab.webapp.server import event_loop, fair_share
from hopfield_lab.webapp.server.fair_share import Person
from hopfield_lab.webapp.server.threads import Turns, in_thread, in_turn

Progress = Callable[[float], None]
Key = tuple[object, ...]

PERSON_BYTES = 450_000_000
"""For the networks that one person is using: three of the largest."""
COMMON_BYTES = 1_000_000_000
"""For all that are in use."""
RESERVE_BYTES = 150_000_000
"""Those who use little have this much more, and teachers twice this."""
LITTLE_BYTES = 12_000_000
IDLE_BYTES = 300_000_000
"""The latest networks are kept up to this much, whether or not they are in use."""
IDLE_SECONDS = 60
"""A large one is kept for this long."""
LARGE_CELLS = 1024
LARGE_BYTES = 10_000_000
PROGRESS_SECONDS = 0.1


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


class NetworkCache:
    def __init__(self) -> None:
        self.find_stored: Callable[[str], PatternSet | None] = lambda name: None
        """Looks up a set that a user stored. The library provides it."""
        self._live: WeakValueDictionary[Key, Model] = WeakValueDictionary()
        self._held: WeakValueDictionary[tuple[Person, Key], Model] = WeakValueDictionary()
        """Each person's copies, which last while a run uses them."""
        self._recent: OrderedDict[Key, tuple[Model, float]] = OrderedDict()
        self._turns = {False: Turns(4), True: Turns(1)}

    def pattern_set(self, name: str) -> PatternSet:
        if name in PRESETS:
            return preset(name)
        # A large random set takes tens of milliseconds to draw.
        found = in_turn(preset, name) if is_preset(name) else self.find_stored(name)
        if found is None:
            raise InputError(
                "patterns names no set on this server: {name}.", code="missing", name=shown(name)
            )
        return found

    def get(self, setup: Setup, progress: Progress = lambda share: None) -> Model:
        """The setup's network. Training waits off the loop, and reports while it does."""
        setup.dynamics()
        learnt = (setup.patterns, setup.off, setup.rule, setup.degree, setup.self_connections)
        shared = self._cached(learnt) or self._train(learnt, setup, progress)
        holder = fair_share.current().person, learnt
        model = self._held.get(holder) or self._held.setdefault(
            holder, replace(shared, keeps=(shared,))
        )
        if (setup.threshold, setup.tie) == (0, "keep"):
            return model
        # Other thresholds share the weights, and change only what is stable.
        key = (*learnt, setup.threshold, setup.tie)
        if not (variant := self._live.get(key)):
            network = model.network.with_threshold(setup.threshold)
            stable = in_turn(_stability, network, setup.tie)
            variant = self._live[key] = Model(model.patterns, model.stored, network, stable)
        return replace(
            model, network=variant.network, stable=variant.stable, keeps=(model, variant)
        )

    def sets_in_memory(self) -> list[str]:
        return [str(key[0]) for key in list(self._live)]

    def forget_idle(self) -> None:
        long_ago = time.monotonic() - IDLE_SECONDS
        for key, (model, used) in tuple(self._recent.items()):
            if model.nbytes > LARGE_BYTES and used < long_ago:
                del self._recent[key]

    def _cached(self, key: Key) -> Model | None:
        if recent := self._recent.pop(key, None):
            self._recent[key] = recent[0], time.monotonic()
        return self._live.get(key)

    def _train(self, key: Key, setup: Setup, progress: Progress) -> Model:
        patterns = self.pattern_set(setup.patterns)
        off = set(setup.off)
        stored = [index for index in range(len(patterns)) if index not in off]
        if not stored or max(off, default=0) >= len(patterns):
            raise InputError("off must name patterns of the set, and leave at least one stored.")
        size = patterns.cells[0].size
        has_weights = check_rule(setup.rule, setup.self_connections, setup.degree).has_weights
        at_most = 8 * size * (size * has_weights + len(patterns))
        share, training, gone, requester = 0.0, True, False, fair_share.current()

        def note(done: float) -> None:
            nonlocal share
            share = done
            if gone:
                raise InputError("The work was cancelled.", code="cancelled")

        def learn() -> Model:
            cells, rule = patterns.cells[stored], setup.rule
            network = train(
                cells, rule, 0.0, setup.self_connections, degree=setup.degree, progress=note
            )
            nbytes = network.nbytes + patterns.cells.nbytes
            return Model(patterns, stored, network, _stability(network, "keep"), nbytes)

        def report() -> None:
            nonlocal gone
            event_loop.sleep(PROGRESS_SECONDS)
            while training:
                gone = requester.has_left()
                progress(share)
                event_loop.sleep(PROGRESS_SECONDS)

        event_loop.spawn(report)
        # Large networks queue apart, so that they neither exhaust memory nor delay small ones.
        large = size > LARGE_CELLS or len(stored) > 100
        try:
            with self._turns[large].take():
                if not (model := self._cached(key)):
                    self._check_room(requester.person, at_most)
                    model = self._live[key] = in_thread(learn)
                    self._recent[key] = model, time.monotonic()
                    self._forget_oldest()
                return model
        finally:
            training = False

    def _check_room(self, person: Person, nbytes: int) -> None:
        held = [(who, key, model.nbytes) for (who, key), model in self._held.items()]
        theirs = nbytes + sum(size for who, _, size in held if who is person)
        in_all = nbytes + sum({key: size for _, key, size in held}.values())
        if theirs > PERSON_BYTES:
            raise InputError(
                "Your open tabs hold as many large networks as one person may. Close one.",
                code="busy",
            )
        over = in_all - COMMON_BYTES
        if over > (RESERVE_BYTES if theirs <= LITTLE_BYTES else 0) and not (
            over <= 2 * RESERVE_BYTES and person.is_teacher()
        ):
            raise InputError(
                "The server has no room for another large network now. Try a smaller grid.",
                code="busy",
            )

    def _forget_oldest(self) -> None:
        sizes = [model.nbytes for model, _ in self._recent.values()]
        while len(sizes) > 256 or sum(sizes) > IDLE_BYTES:
            self._recent.popitem(last=False)
            sizes.pop(0)


def _stability(network: Network, tie: str) -> str:
    return to_bits(np.count_nonzero(objections(network, tie), axis=1) == 0)
