"""The server's trained networks: shared between students, with a fair part of memory for each."""

from collections.abc import Callable
from dataclasses import replace
from weakref import WeakValueDictionary

from hopfield_lab.core.errors import InputError, shown
from hopfield_lab.core.fast.training import Progress
from hopfield_lab.core.network_cache import Key, Model, NetworkCache, key_of, train_model
from hopfield_lab.core.patterns import PatternSet
from hopfield_lab.core.presets import PRESETS, is_preset, preset
from hopfield_lab.core.rules import check_rule
from hopfield_lab.core.setup import Setup
from hopfield_lab.core.stability import fixed_points
from hopfield_lab.webapp.server import event_loop, fair_share
from hopfield_lab.webapp.server.fair_share import Person
from hopfield_lab.webapp.server.threads import Turns, in_thread, in_turn

PERSON_BYTES = 450_000_000
"""For the networks that one person is using: three of the largest."""
COMMON_BYTES = 1_000_000_000
"""For all that are in use."""
RESERVE_BYTES = 150_000_000
"""Those who use little have this much more, and teachers twice this."""
LITTLE_BYTES = 12_000_000
LARGE_CELLS = 1024
PROGRESS_SECONDS = 0.1


class Networks:
    def __init__(self, find_stored: Callable[[str], PatternSet | None]) -> None:
        """`find_stored` looks up a set that a user stored."""
        self.find_stored = find_stored
        self.cache = NetworkCache()
        self._held: WeakValueDictionary[tuple[Person, Key], Model] = WeakValueDictionary()
        """Each person's copies, which last while a run uses them."""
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
        learnt = key_of(setup)
        shared = self.cache.find(learnt) or self._train(learnt, setup, progress)
        holder = fair_share.current().person, learnt
        model = self._held.get(holder) or self._held.setdefault(
            holder, replace(shared, keeps=(shared,))
        )
        if (setup.threshold, setup.tie) == (0, "keep"):
            return model
        # Other thresholds share the weights, and change only what is stable.
        key = (*learnt, setup.threshold, setup.tie)
        if not (variant := self.cache.in_memory.get(key)):
            network = model.network.with_threshold(setup.threshold)
            stable = in_turn(fixed_points, network, setup.tie)
            variant = self.cache.in_memory[key] = Model(
                model.patterns, model.stored, network, stable
            )
        return replace(
            model, network=variant.network, stable=variant.stable, keeps=(model, variant)
        )

    def sets_in_memory(self) -> list[str]:
        return [str(key[0]) for key in list(self.cache.in_memory)]

    def _train(self, key: Key, setup: Setup, progress: Progress) -> Model:
        patterns = self.pattern_set(setup.patterns)
        stored = setup.stored(len(patterns))
        size = patterns.cells[0].size
        has_weights = check_rule(setup.rule, setup.self_connections, setup.degree).has_weights
        at_most = 8 * size * (size * has_weights + len(patterns))
        share, training, gone, requester = 0.0, True, False, fair_share.current()

        def note(done: float) -> None:
            nonlocal share
            share = done
            if gone:
                raise InputError("The work was cancelled.", code="cancelled")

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
                if model := self.cache.find(key):
                    return model
                self._check_room(requester.person, at_most)
                return self.cache.add(key, in_thread(train_model, setup, patterns, note))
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
