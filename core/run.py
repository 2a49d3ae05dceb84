"""A run of the network, which can advance by as little as one neuron's update."""

import sys
from dataclasses import dataclass, field
from operator import length_hint
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from hopfield_lab.core.dynamics import TIES, Dynamics
from hopfield_lab.core.errors import InputError
from hopfield_lab.core.hopfield import Activation, activation
from hopfield_lab.core.network import Network
from hopfield_lab.core.patterns import Cells, Mask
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
        self._updater = network.updater(self.state)
        self.energy = self._updater.energy()
        self._changed = time % network.size != 0
        self._order: list[int] = []
        self._heat: list[float] = []

    @property
    def sweeps(self) -> int:
        """The sweeps begun so far."""
        return -(-self.time // self.network.size)

    def unstable(self) -> Mask:
        """Which neurons want to flip: those that would if updated now, without heat."""
        return self.network.would_flip(self._updater.net(), self.state, self.dynamics.tie)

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
                self._update_one_by_one(made, flips, end - self.time)
            if self.time % size == 0:
                self._end_sweep()
        return made

    def _is_at_rest(self) -> bool:
        """Whether the sweep that begins now will change nothing, and so need not be walked."""
        sweep, place = divmod(self.time, self.network.size)
        if place or not sweep or self.dynamics.temperature_at(sweep):
            return False
        return not np.count_nonzero(self.unstable())

    def _update_one_by_one(self, made: Flips, most_flips: int, most_updates: int) -> None:
        """Update neurons one at a time, at most to the end of this sweep."""
        sweep, place = divmod(self.time, self.network.size)
        if not self._order:
            self._begin_sweep(sweep)
        visits = slice(place, place + most_updates)
        order = self._order[visits]
        f = _with_heat(self._heat[visits]) if self._heat else TIES[self.dynamics.tie]
        # The sweep takes neurons from `waiting`, so the number left in it tells the time.
        waiting, end = iter(order), self.time + len(order)
        for neuron, change in self._updater.sweep(waiting, f):
            self._changed = True
            self.energy += change
            made.neurons.append(neuron)
            made.energies.append(self.energy)
            made.times.append(end - length_hint(waiting))
            if len(made.neurons) == most_flips:
                break
        left = length_hint(waiting)
        self.time, self.last_updated = end - left, order[-1 - left]

    def _begin_sweep(self, sweep: int) -> None:
        which = self.network.size, self.seed, self.trial, sweep
        order, heat = self.dynamics.visiting_order(*which), self.dynamics.heat(*which)
        self._order = order.tolist()
        self._heat = [] if heat is None else heat[order].tolist()

    def _update_together(self, made: Flips) -> None:
        """Every neuron decides from the same old state."""
        network = self.network
        sweep = self.time // network.size
        heat = self.dynamics.heat(network.size, self.seed, self.trial, sweep)
        flipping = (
            self.unstable() if heat is None else (self._updater.net() - heat) * self.state < 0
        )
        step = flipping.nonzero()[0].tolist()
        self.state[step] *= -1
        self._updater = network.updater(self.state)
        self.energy = self._updater.energy()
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


def _with_heat(amounts: list[float]) -> Activation:
    """Equation (3), with the next of these amounts taken from each net input."""
    heat = iter(amounts)
    return lambda net, old: activation(net - next(heat), old)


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
    dynamics = Dynamics(
        order=order, tie=tie, temperature=temperature, cool_down=cool_down, max_sweeps=max_sweeps
    )
    run = Run(network, state, dynamics, check_seed(seed), check_trial(trial))
    flips = run.advance()
    assert run.stop is not None
    final = run.state.reshape(np.asarray(cue).shape)
    return Recall(final, flips.neurons, flips.energies, run.stop, run.sweeps, run.seed)
