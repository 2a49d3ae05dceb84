"""The choices that equations (2) and (3) leave open: the order of updates, ties, and heat."""

from dataclasses import dataclass

import numpy as np

from hopfield_lab.core import randomness
from hopfield_lab.core.errors import N_
from hopfield_lab.core.fields import Checked, choice, number, whole
from hopfield_lab.core.hopfield import Activation, activation
from hopfield_lab.core.patterns import Floats
from hopfield_lab.core.randomness import Trials, Words

ORDERS = ("random", "sequential", "synchronous")
TIES: dict[str, Activation] = {
    "keep": activation,
    "plus": lambda net, old: activation(net, +1),
}
MAX_SWEEPS = 10**9
MAX_TEMPERATURE = 100


@dataclass(frozen=True, kw_only=True)
class Dynamics(Checked):
    """How a run proceeds. From sweep `cool_from`, T falls to 0 over `cool_down` sweeps."""

    order: str = choice("random", ORDERS)
    tie: str = choice("keep", TIES)
    temperature: float = number(0.0, 0, MAX_TEMPERATURE, N_("Temperature"))
    cool_down: int = whole(0, 0, MAX_SWEEPS, N_("Sweeps to cool to 0"))
    cool_from: int = whole(0, 0, MAX_SWEEPS)
    max_sweeps: int = whole(100, 1, MAX_SWEEPS, N_("Sweep limit (it)"))

    def temperature_at(self, sweep: int) -> float:
        if not self.cool_down:
            return self.temperature
        cooling_for = max(sweep - self.cool_from, 0)
        return self.temperature * max(0.0, 1 - cooling_for / self.cool_down)

    def visiting_order(self, size: int, seed: int, trial: Trials, sweep: int) -> Words:
        """The neurons in the order of one asynchronous sweep."""
        if self.order == "random":
            return randomness.shuffled(seed, trial, sweep, size)
        return np.broadcast_to(np.arange(size, dtype=np.uint32), (*np.shape(trial), size))

    def heat(self, size: int, seed: int, trial: Trials, sweep: int) -> Floats | None:
        """The random amount that is taken from each net input in this sweep. None at T = 0.

        A neuron must become +1 with probability 1 / (1 + exp(−2 net / T)). For u drawn between
        0 and 1, u is under that probability exactly when net − (T/2) log(u / (1 − u)) > 0.
        """
        temperature = self.temperature_at(sweep)
        if temperature == 0:
            return None
        u = randomness.uniform(randomness.HEAT, seed, trial, sweep, size)
        return temperature / 2 * np.log(u / (1 - u))
