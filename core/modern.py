"""Modern Hopfield networks. They have no weights: the energy depends on the overlaps x · y."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.hopfield import ROUNDING, Activation
from hopfield_lab.core.network import Network, Updater
from hopfield_lab.core.patterns import Cells, Floats


class OverlapNetwork(Network):
    """A flip moves each overlap by ±2: down if the memory agreed with the neuron, else up.

    So what a flip of neuron j costs depends on j only through y_j · Σ_μ vote_μ · x_j^μ. Each rule
    says how the overlaps become votes, and how their total becomes the neuron's input.
    """

    def __init__(self, patterns: Cells) -> None:
        super().__init__(patterns)
        self.columns: Floats = np.ascontiguousarray(self.patterns.T, dtype=np.float64)
        """Row j holds what each memory says of neuron j."""

    @abstractmethod
    def votes(self, overlaps: Floats) -> tuple[Floats, Any]:
        """Each memory's vote, and the part of a flip's cost that is the same for every neuron."""

    @abstractmethod
    def input_from(self, total: Any, common: Any, value: Any) -> Any:
        """The net input, before θ, of a neuron that holds `value` and gets this total of votes."""

    @abstractmethod
    def energy_from(self, overlaps: Floats) -> Any:
        """The energy without the thresholds' part."""

    def net_from(self, overlaps: Floats, states: Cells) -> Floats:
        votes, common = self.votes(overlaps)
        net: Floats = self.input_from(votes @ self.columns.T, np.asarray(common)[..., None], states)
        net -= self.threshold
        return net

    def net(self, states: Cells) -> Floats:
        return self.net_from(states @ self.columns, states)

    def updater(self, state: Cells) -> Updater:
        return OverlapUpdater(self, state)

    def _energy(self, states: Cells) -> Any:
        return self.energy_from(states @ self.columns) + states @ self.threshold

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
        super().__init__(patterns)
        self.divisor = 4 * degree * size ** (degree - 1)
        # An input is a whole number over the divisor, and even the smallest of those is no tie.
        self.rounding = 0.25 / self.divisor
        self.degree = degree
        self._powers = (np.maximum(np.arange(-size - 2, size + 3), 0) ** degree).astype(np.float64)

    def _f(self, overlaps: Floats) -> Floats:
        return self._powers[overlaps.astype(np.intp) + (self.size + 2)]

    def votes(self, overlaps: Floats) -> tuple[Floats, Any]:
        up, level, down = self._f(overlaps + 2), self._f(overlaps), self._f(overlaps - 2)
        return up - down, (up - 2 * level + down).sum(axis=-1)

    def input_from(self, total: Any, common: Any, value: Any) -> Any:
        return (total - common * value) / self.divisor

    def pushes(self, state: Cells, neuron: int) -> Floats:
        rest, said = self._overlaps_without(state, neuron), self.columns[neuron]
        terms: Floats = 2 * (self._f(rest + said) - self._f(rest - said)) / self.divisor
        return terms

    def energy_from(self, overlaps: Floats) -> Any:
        return -4 * self._f(overlaps).sum(axis=-1) / self.divisor


class ExponentialNetwork(OverlapNetwork):
    """E = −log Σ_μ exp(x^μ · y) (Demircigil et al. 2017). The votes are a softmax: attention."""

    def votes(self, overlaps: Floats) -> tuple[Floats, Any]:
        return _softmax(overlaps) * np.sinh(2), np.cosh(2)

    def input_from(self, total: Any, common: Any, value: Any) -> Any:
        return -0.5 * value * np.log(common - value * total)

    def pushes(self, state: Cells, neuron: int) -> Floats:
        """The logarithm has no terms, so the net input is shared out by each memory's attention."""
        shares = _softmax(self._overlaps_without(state, neuron)) * self.columns[neuron]
        # The net input is atanh(t · tanh 1), where t is the total of the shares.
        total = shares.sum()
        gain = np.arctanh(total * np.tanh(1)) / total if abs(total) > ROUNDING else np.tanh(1)
        pushes: Floats = shares * gain
        return pushes

    def energy_from(self, overlaps: Floats) -> Any:
        return -np.logaddexp.reduce(overlaps, axis=-1)


def _softmax(overlaps: Floats) -> Floats:
    # The floor keeps exp from underflowing, which is slow and changes nothing that can be seen.
    shares = np.exp(np.maximum(overlaps - overlaps.max(axis=-1, keepdims=True), -100))
    softmax: Floats = shares / shares.sum(axis=-1, keepdims=True)
    return softmax


class OverlapUpdater:
    """Keeps the overlaps, and works out a neuron's net input only when its turn comes."""

    def __init__(self, network: OverlapNetwork, state: Cells) -> None:
        self._network = network
        self._state = state
        self._overlaps: Floats = state @ network.columns

    def sweep(self, order: Iterable[int], f: Activation) -> Iterator[tuple[int, float]]:
        network, y = self._network, self._state.data
        votes, common = network.votes(self._overlaps)
        for j in order:
            old, total = y[j], votes.dot(network.columns[j])
            net = float(network.input_from(total, common, old)) - network.threshold.item(j)
            new = f(net if abs(net) > network.rounding else 0.0, old)
            if new != old:
                y[j] = new
                self._overlaps += 2 * new * network.columns[j]
                votes, common = network.votes(self._overlaps)
                yield j, -2 * new * net

    def net(self) -> Floats:
        return self._network.net_from(self._overlaps, self._state)

    def energy(self) -> float:
        network = self._network
        return float(network.energy_from(self._overlaps) + network.threshold.dot(self._state))
