"""Where tasks run their networks, without holding up anyone's stream."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from hopfield_lab.core.fast.batch import recall_many
from hopfield_lab.core.network import Network
from hopfield_lab.core.noise import perturb
from hopfield_lab.core.patterns import Cells, to_bits
from hopfield_lab.core.setup import Setup
from hopfield_lab.webapp.runs import links, payloads
from hopfield_lab.webapp.runs.networks import Networks
from hopfield_lab.webapp.runs.recipe import Edit, Recipe
from hopfield_lab.webapp.runs.timeline import Timeline
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.server.fair_share import give_way
from hopfield_lab.webapp.server.threads import Turns
from hopfield_lab.webapp.web.messages import Payload

T = TypeVar("T")

MOST_ENERGY_POINTS = 150


class _Fact:
    def __init__(self) -> None:
        self.lock = event_loop.lock()
        self.values: list[Any] = []
        """Empty until it is computed."""


class Simulator:
    def __init__(self, networks: Networks) -> None:
        self.networks = networks
        self._facts = WeakKeyDictionary[Network, dict[object, _Fact]]()
        # More threads would leave the event loop too small a share of the GIL.
        self._batch = Turns(2).run

    def replay(self, setup: Setup, edits: Sequence[Edit] = ()) -> Timeline:
        """The run, made here from its start to its end."""
        model = self.networks.get(setup)
        end = setup.max_sweeps * model.network.size
        return Timeline.replay(model, Recipe(setup=setup, edits=tuple(edits), time=end), give_way)

    def original(self, setup: Setup, name: str | None = None) -> Cells:
        """The cells of the named pattern, or else of the setup's start."""
        cells, _ = self.networks.get(setup).original(name or setup.start)
        assert cells is not None
        return cells

    def endings(self, setup: Setup, cues: Cells) -> Cells:
        """Where the setup's network ends from each cue, in orders that are the same for all."""
        network = self.networks.get(setup).network
        return self._batch(lambda: recall_many(network, cues, seed=0).states)

    def recall_rate(self, setup: Setup, trials: int) -> float:
        """The share of trials, each with fresh noise, that end on the setup's start."""
        network, original = self.networks.get(setup).network, self.original(setup)

        def measure() -> float:
            cues = perturb(original, setup.pmax1, setup.pmax2, setup.seed or 0, np.arange(trials))
            states = recall_many(network, cues, setup.seed).states
            return float((states == original).all(axis=1).mean())

        return self._batch(measure)

    def fact(self, setup: Setup, key: object, compute: Callable[[], T]) -> T:
        """What is true of a network for every student is computed once, and kept with it."""
        facts = self._facts.setdefault(self.networks.get(setup).network, {})
        fact = facts.setdefault(key, _Fact())
        with fact.lock:
            if not fact.values:
                fact.values.append(compute())
        known: T = fact.values[0]
        return known


def energy_jumps(timeline: Timeline) -> dict[int, tuple[float, float]]:
    """For each flip after which cells were changed by hand, the energy before and after that."""
    energies = [timeline.first_energy, *timeline.flips.energies]
    after = zip(timeline.edits, timeline.edit_energies, strict=True)
    return {edit.seq: (energies[edit.seq], energy) for edit, energy in after}


def record_of(timeline: Timeline) -> Payload:
    """All that a report shows of a finished run, so that reports need no replays."""
    energies = [timeline.first_energy, *timeline.flips.energies]
    jumps = energy_jumps(timeline)
    stride = -(-len(energies) // MOST_ENERGY_POINTS)
    curve = []
    for seq, energy in enumerate(energies):
        if seq in jumps or seq % stride == 0 or seq == timeline.seq:
            curve += [(seq, round(each, 2)) for each in jumps.get(seq, [energy])]
    setup, model, original = timeline.setup, timeline.model, timeline.stored_original
    rows, cols = model.patterns.shape
    return {
        "query": links.to_query(setup, timeline.edits),
        "rows": rows,
        "cols": cols,
        "original": None if original is None else to_bits(original),
        "cue": to_bits(timeline.cue),
        "state": to_bits(timeline.run.state),
        "verdict": payloads.verdict(timeline),
        "energy": curve,
        "noise": None if setup.cue else [1 - setup.pmax1, 1 - setup.pmax2],
        "rule": setup.rule,
        "stored": len(model.stored),
    }
