"""How a neuron decides, and in what order neurons do. Both drivers of a run share this file.

(2)  y_j ← f(net_j)
(3)  f is +1 if net_j > 0 and −1 if net_j < 0. If net_j = 0 the neuron keeps its value.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hopfield_lab.core import randomness
from hopfield_lab.core.errors import check_choice, check_number, check_whole
from hopfield_lab.core.network import Network
from hopfield_lab.core.patterns import Cells, Floats, Numbers
from hopfield_lab.core.randomness import Trials, Words

ORDERS = ("random", "sequential", "synchronous")
TIES = ("keep", "plus")
MAX_SWEEPS = 10**9
MAX_TEMPERATURE = 100


@dataclass
class Bars:
    """Equation (3) as two bars for each neuron's sum. Between them it keeps its value."""

    falls_below: Floats
    rises_above: Floats
    _lists: tuple[list[float], list[float]] | None = None

    def as_lists(self) -> tuple[list[float], list[float]]:
        self._lists = self._lists or (self.falls_below.tolist(), self.rises_above.tolist())
        return self._lists

    def would_flip(self, sums: Numbers, states: Cells) -> NDArray[np.bool_]:
        return np.where(states > 0, sums < self.falls_below, sums > self.rises_above)


def cold_bars(network: Network, tie: str = "keep") -> Bars:
    """The bars at temperature 0. With tie="plus" they meet just below the threshold."""
    if tie not in network.cache:
        below = network.scaled_threshold - network.tolerance
        above = network.scaled_threshold + network.tolerance
        network.cache[tie] = Bars(below, above if tie == "keep" else below)
    bars: Bars = network.cache[tie]
    return bars


@dataclass(frozen=True, slots=True)
class Dynamics:
    """How a run proceeds. From sweep `cool_from`, T falls to 0 over `cool_down` sweeps."""

    order: str = "random"
    tie: str = "keep"
    temperature: float = 0.0
    max_sweeps: int = 100
    cool_down: int = 0
    cool_from: int = 0

    def __post_init__(self) -> None:
        check_choice("order", self.order, ORDERS)
        check_choice("tie", self.tie, TIES)
        numbers = {
            "temperature": check_number("temperature", self.temperature, 0, MAX_TEMPERATURE),
            "max_sweeps": check_whole("max_sweeps", self.max_sweeps, 1, MAX_SWEEPS),
            "cool_down": check_whole("cool_down", self.cool_down, 0, MAX_SWEEPS),
            "cool_from": check_whole("cool_from", self.cool_from, 0, MAX_SWEEPS),
        }
        for name, number in numbers.items():
            object.__setattr__(self, name, number)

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

    def bars(self, network: Network, seed: int, trial: Trials, sweep: int) -> Bars:
        """The bars of one sweep. Heat moves each by a random amount."""
        temperature = self.temperature_at(sweep)
        if temperature == 0:
            return cold_bars(network, self.tie)
        # u < 1 / (1 + exp(−2 net / T)) says the same as net > (T/2) · log(u / (1 − u)).
        u = randomness.uniform(randomness.HEAT, seed, trial, sweep, network.size)
        bar = network.scaled_threshold + network.scale * temperature / 2 * np.log(u / (1 - u))
        return Bars(bar, bar)
