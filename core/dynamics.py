"""A run of the network, which can advance by as little as one neuron's update."""

import sys
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hopfield_lab.core.activation import Dynamics, cold_bars
from hopfield_lab.core.errors import InputError
from hopfield_lab.core.network import Network
from hopfield_lab.core.patterns import Cells
from hopfield_lab.core.randomness import check_seed, check_trial

Stop = Literal["stable", "cycle", "limit"]
UNLIMITED = sys.maxsize


@dataclass(slots=True)
class Flips:
    """Consecutive flips: the neuron, the energy after it, and the updates made up to it."""

    neurons: list[int] = field(default_factory=list)
    energies: list[float] = field(default_factory=list)
    times: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.neurons)

    def __getitem__(self, span: slice) -> "Flips":
        return Flips(self.neurons[span], self.energies[span], self.times[span])

    def extend(self, more: "Flips") -> None:
        self.neurons += more.neurons
        self.energies += more.energies
        self.times += more.times


class Run:
    """A state on its way to rest. `time` counts updates, so a sweep takes N of them.

    Starting at a later `time` carries on a run that had just changed to `state` then. For a
    synchronous run, `last_step` names the neurons of that change.
    """

    def __init__(
        self,
        network: Network,
        state: Cells,
        dynamics: Dynamics,
        seed: int,
        trial: int = 0,
        time: int = 0,
        last_step: list[int] | None = None,
    ) -> None:
        self.network = network
        self.dynamics = dynamics
        self.seed = seed
        self.trial = trial
        self.time = time
        self.state = state.flatten()
        self.last_updated: int | None = None
        self.last_step = last_step or []
        self.stop: Stop | None = "limit" if time >= dynamics.max_sweeps * network.size else None
        self._field = network.field(self.state)
        self.energy = network.energy_from(self.state, self._field.all_sums())
        self._changed = time % network.size != 0
        self._order: list[int] = []

    @property
    def sweeps(self) -> int:
        """The sweeps begun so far."""
        return -(-self.time // self.network.size)

    def unstable(self) -> NDArray[np.bool_]:
        """Which neurons want to flip: those that would if updated now, without heat."""
        bars = cold_bars(self.network, self.dynamics.tie)
        return bars.would_flip(self._field.all_sums(), self.state)

    def advance(self, flips: int = UNLIMITED, updates: int = UNLIMITED) -> Flips:
        """Go on until the run stops or has made that many flips or updates.

        A synchronous step is never cut short, so it may exceed either.
        """
        made = Flips()
        size = self.network.size
        end = self.time + updates
        while self.stop is None and len(made.neurons) < flips and self.time < end:
            if self.dynamics.order == "synchronous":
                self._update_together(made)
            elif end - self.time >= size and self._is_at_rest():
                self.time += size
            else:
                self._update_in_turn(made, flips, end - self.time)
            if self.time % size == 0:
                self._end_sweep()
        return made

    def _is_at_rest(self) -> bool:
        """Whether the sweep that begins now will change nothing, and so need not be walked."""
        sweep, place = divmod(self.time, self.network.size)
        if place or not sweep or self.dynamics.temperature_at(sweep):
            return False
        return not np.count_nonzero(self.unstable())

    def _update_in_turn(self, made: Flips, most_flips: int, most_updates: int) -> None:
        """Update neurons one at a time, at most to the end of this sweep."""
        network = self.network
        sweep, place = divmod(self.time, network.size)
        if not self._order:
            order = self.dynamics.visiting_order(network.size, self.seed, self.trial, sweep)
            self._order = order.tolist()
            self._bars = self.dynamics.bars(network, self.seed, self.trial, sweep).as_lists()

        # Plain lists and local names are several times as quick as NumPy for single numbers.
        y, sums, flip = self.state.tolist(), self._field.sums, self._field.flip
        falls_below, rises_above = self._bars
        neurons, energies, times = made.neurons, made.energies, made.times
        state, threshold = self.state.data, network.scaled_threshold.data
        own_votes, step = network.own_votes, 2 / network.scale
        time, energy, flips_before = self.time, self.energy, len(neurons)
        for j in self._order[place : place + most_updates]:
            time += 1
            total = sums[j]
            # Equations (2) and (3). Between its bars a neuron keeps its value.
            if total < falls_below[j] if y[j] > 0 else total > rises_above[j]:
                state[j] = value = -y[j]
                flip(j, value)
                energy -= step * ((total - threshold[j]) * value + own_votes[j])
                neurons.append(j)
                energies.append(energy)
                times.append(time)
                if len(neurons) == most_flips:
                    break
        self.time, self.energy, self.last_updated = time, energy, j
        self._changed |= len(neurons) > flips_before

    def _update_together(self, made: Flips) -> None:
        """Every neuron decides from the same old state."""
        network = self.network
        sweep = self.time // network.size
        bars = self.dynamics.bars(network, self.seed, self.trial, sweep)
        step = bars.would_flip(self._field.all_sums(), self.state).nonzero()[0].tolist()
        self.state[step] *= -1
        self._field = network.field(self.state)
        self.energy = network.energy_from(self.state, self._field.all_sums())
        self.time += network.size
        made.extend(Flips(step, [self.energy] * len(step), [self.time] * len(step)))
        self._changed = bool(step)
        # Flipping the same neurons twice leads back, and without heat it always will.
        cold = self.dynamics.temperature_at(max(sweep - 1, 0)) == 0
        if step and step == self.last_step and cold:
            self.stop = "cycle"
        self.last_step = step

    def _end_sweep(self) -> None:
        sweeps = self.time // self.network.size
        if not self._changed and self.dynamics.temperature_at(sweeps - 1) == 0:
            self.stop = "stable"
        elif self.stop is None and sweeps >= self.dynamics.max_sweeps:
            self.stop = "limit"
        self._changed = False
        self._order = []


@dataclass(frozen=True, slots=True)
class Recall:
    """A finished run. `energies` has the energy after each flip."""

    state: Cells
    flips: list[int]
    energies: list[float]
    stop: Stop
    sweeps: int
    seed: int


def recall(
    network: Network,
    cue: ArrayLike,
    seed: int | None = None,
    order: str = "random",
    tie: str = "keep",
    temperature: float = 0.0,
    max_sweeps: int = 100,
    *,
    cool_down: int = 0,
    trial: int = 0,
) -> Recall:
    """Run from `cue` until a whole sweep changes nothing, or for `max_sweeps`."""
    state = network.flat(cue, "cue")
    if state.ndim != 1:
        raise InputError("cue must be one pattern. For many, use recall_many.")
    dynamics = Dynamics(order, tie, temperature, max_sweeps, cool_down)
    run = Run(network, state, dynamics, check_seed(seed), check_trial(trial))
    flips = run.advance()
    assert run.stop is not None
    final = run.state.reshape(np.asarray(cue).shape)
    return Recall(final, flips.neurons, flips.energies, run.stop, run.sweeps, run.seed)
