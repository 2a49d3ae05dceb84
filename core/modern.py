"""Modern Hopfield networks. They have no weights: the energy depends on the overlaps x · y."""

from abc import abstractmethod
from typing import Any

import numpy as np

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.network import TOLERANCE, Field, Network
from hopfield_lab.core.patterns import Cells, Floats, Numbers


class OverlapNetwork(Network):
    """A flip moves each overlap by ±2: down if the memory agreed with the neuron, else up.

    So what a flip of neuron j costs depends on j only through y_j · Σ_μ vote_μ · x_j^μ. Each rule
    says how the overlaps become votes, and how their total becomes a sum.
    """

    def __init__(self, patterns: Cells, scale: float, tolerance: float) -> None:
        super().__init__(patterns, scale, tolerance)
        self.columns: Floats = np.ascontiguousarray(self.patterns.T, dtype=np.float64)
        """Row j holds what each memory says of neuron j."""

    @abstractmethod
    def votes(self, overlaps: Floats) -> tuple[Floats, Any]:
        """Each memory's vote, and the part of a flip's cost that is the same for every neuron."""

    @abstractmethod
    def sum_from(self, total: Any, common: Any, value: Any) -> Any:
        """The sum of a neuron that holds `value`, given the total of the votes on it."""

    def sums(self, states: Cells) -> Numbers:
        return self.sums_from(states @ self.columns, states)

    def sums_from(self, overlaps: Floats, states: Cells) -> Floats:
        votes, common = self.votes(overlaps)
        sums: Floats = self.sum_from(votes @ self.columns.T, np.asarray(common)[..., None], states)
        return sums

    def field(self, state: Cells) -> Field:
        return OverlapField(self, state)

    def _overlaps_without(self, state: Cells, neuron: int) -> Floats:
        overlaps: Floats = state @ self.columns - state[neuron] * self.columns[neuron]
        return overlaps


class DenseNetwork(OverlapNetwork):
    """E = −Σ_μ F(x^μ · y) / (n · N^(n−1)), F(a) = max(a, 0)ⁿ (Krotov and Hopfield 2016).

    The divisor makes the net input at a stored pattern about ±1, as under Hebb's rule.
    """

    def __init__(self, patterns: Cells, degree: int) -> None:
        size = patterns[0].size
        if 4 * len(patterns) * (size + 2) ** degree >= 2**53:
            raise InputError(
                "The power n (degree) of {degree} is too high to compute exactly on {size} "
                "neurons. Lower it.",
                degree=degree,
                size=size,
            )
        # Sums are whole numbers, so the tolerance has only a threshold's rounding to absorb.
        super().__init__(patterns, scale=4 * degree * size ** (degree - 1), tolerance=0.25)
        self.degree = degree
        self._powers = (np.maximum(np.arange(-size - 2, size + 3), 0) ** degree).astype(np.float64)

    def _f(self, overlaps: Floats) -> Floats:
        return self._powers[overlaps.astype(np.intp) + (self.size + 2)]

    def votes(self, overlaps: Floats) -> tuple[Floats, Any]:
        up, level, down = self._f(overlaps + 2), self._f(overlaps), self._f(overlaps - 2)
        return up - down, (up - 2 * level + down).sum(axis=-1)

    def sum_from(self, total: Any, common: Any, value: Any) -> Any:
        return total - common * value

    def pushes(self, state: Cells, neuron: int) -> Floats:
        rest, said = self._overlaps_without(state, neuron), self.columns[neuron]
        return 2 * (self._f(rest + said) - self._f(rest - said)) / self.scale

    def _memory_energy(self, states: Cells) -> Any:
        return -4 * self._f(states @ self.columns).sum(axis=-1) / self.scale


class ExponentialNetwork(OverlapNetwork):
    """E = −log Σ_μ exp(x^μ · y) (Demircigil et al. 2017). The votes are a softmax: attention."""

    def __init__(self, patterns: Cells) -> None:
        super().__init__(patterns, scale=1, tolerance=TOLERANCE)

    def votes(self, overlaps: Floats) -> tuple[Floats, Any]:
        return _softmax(overlaps) * np.sinh(2), np.cosh(2)

    def sum_from(self, total: Any, common: Any, value: Any) -> Any:
        return -0.5 * value * np.log(common - value * total)

    def pushes(self, state: Cells, neuron: int) -> Floats:
        """The logarithm has no terms, so the net input is shared out by each memory's attention."""
        shares = _softmax(self._overlaps_without(state, neuron)) * self.columns[neuron]
        # The net input is atanh(t · tanh 1), where t is the total of the shares.
        total = shares.sum()
        gain = np.arctanh(total * np.tanh(1)) / total if abs(total) > TOLERANCE else np.tanh(1)
        pushes: Floats = shares * gain
        return pushes

    def _memory_energy(self, states: Cells) -> Any:
        return -np.logaddexp.reduce(states @ self.columns, axis=-1)


def _softmax(overlaps: Floats) -> Floats:
    # The floor keeps exp from underflowing, which is slow and changes nothing that can be seen.
    shares = np.exp(np.maximum(overlaps - overlaps.max(axis=-1, keepdims=True), -100))
    softmax: Floats = shares / shares.sum(axis=-1, keepdims=True)
    return softmax


class OverlapField:
    """Keeps the overlaps, and works out a neuron's sum only when it is asked for."""

    def __init__(self, network: OverlapNetwork, state: Cells) -> None:
        self._network = network
        self._state = state
        self._values = state.data
        self._overlaps: Floats = state @ network.columns
        self._votes, self._common = network.votes(self._overlaps)

    @property
    def sums(self) -> Any:
        return self

    def __getitem__(self, neuron: int) -> float:
        total = self._votes.dot(self._network.columns[neuron])
        return float(self._network.sum_from(total, self._common, self._values[neuron]))

    def flip(self, neuron: int, value: int) -> None:
        self._overlaps += 2 * value * self._network.columns[neuron]
        self._votes, self._common = self._network.votes(self._overlaps)

    def all_sums(self) -> Numbers:
        return self._network.sums_from(self._overlaps, self._state)
