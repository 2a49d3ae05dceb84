"""Hebb's weights are whole numbers over N, which makes them small to keep and quick to add up."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from hopfield_lab.core import hopfield
from hopfield_lab.core.hopfield import Activation
from hopfield_lab.core.network import Updater, WeightNetwork, WeightUpdater
from hopfield_lab.core.patterns import Cells, Floats, Numbers

LARGEST_PLAIN = 256
"""Up to this many neurons, the plain matrix is small, and the quicker one for a single run."""


class HebbMatrix:
    """Acts as `hopfield.hebb(patterns)` does in `y @ w` and `w[j]`, in a quarter of the memory."""

    __array_ufunc__ = None  # makes NumPy leave `y @ w` to this class

    def __init__(self, patterns: Cells, self_connections: bool) -> None:
        # float32 counts exactly up to 2²⁴, and a sum is at most P·N ≤ 2²².
        self.memories = patterns.astype(np.float32)
        self.missing_diagonal = 0 if self_connections else len(patterns)
        self.counts = (self.memories.T @ self.memories).astype(np.int16)
        """N times the weights."""
        np.fill_diagonal(self.counts, len(patterns) - self.missing_diagonal)
        self.nbytes = self.memories.nbytes + self.counts.nbytes

    def whole_sums(self, states: Cells) -> Numbers:
        """N times `states @ w`, exactly. The P overlaps are a shorter way than the N weights."""
        y = states.astype(np.float32)
        sums: Numbers = y.dot(self.memories.T).dot(self.memories)
        y *= self.missing_diagonal
        sums -= y
        return sums

    def __rmatmul__(self, states: Cells) -> Floats:
        return np.divide(self.whole_sums(states), len(self.counts), dtype=np.float64)

    def __getitem__(self, index: Any) -> Floats:
        weights: Floats = self.counts[index] / len(self.counts)
        return weights

    def diagonal(self) -> Floats:
        return self.counts.diagonal() / len(self.counts)


class HebbNetwork(WeightNetwork):
    def __init__(self, patterns: Cells, self_connections: bool) -> None:
        rows = patterns.reshape(len(patterns), -1)
        self.compact = HebbMatrix(rows, self_connections)
        is_small = rows.shape[1] <= LARGEST_PLAIN
        matrix = hopfield.hebb(rows, self_connections) if is_small else self.compact
        super().__init__(matrix, patterns)

    @property
    def nbytes(self) -> int:
        return super().nbytes - (self.compact.nbytes if self.matrix is self.compact else 0)

    def net(self, states: Cells) -> Floats:
        net: Floats = states @ self.compact - self.threshold
        return net

    def _energy(self, states: Cells) -> Any:
        """Before θ it is a whole number over 2N, so equal energies can be made exactly equal."""
        halves = np.rint(hopfield.energy(self.compact, 0, states) * (2 * self.size))
        return halves / (2 * self.size) + states @ self.threshold

    def updater(self, state: Cells) -> Updater:
        return (CountsUpdater if self.matrix is self.compact else WeightUpdater)(self, state)


class CountsUpdater:
    """Runs the plain sweep on N times the weights, and N times the net inputs."""

    def __init__(self, network: HebbNetwork, state: Cells) -> None:
        self._network = network
        self._state = state
        self._net: Floats = network.compact.whole_sums(state) - network.threshold * network.size

    def sweep(self, order: Iterable[int], f: Activation) -> Iterator[tuple[int, float]]:
        network, size, y, net = self._network, self._network.size, self._state.data, self._net.data

        def scaled_f(scaled_net: float, old: int) -> int:
            return f(hopfield.rounded(scaled_net / size), old)

        if f is hopfield.activation:
            # It would leave the other neurons as they are, and it needs only the sign.
            tie = -hopfield.ROUNDING * size
            order = (j for j in order if y[j] * net[j] < tie)
        decide = f if f is hopfield.activation else scaled_f
        for j in hopfield.sweep(network.compact.counts, self._net, y, order, decide):
            yield j, 2 * (network.diagonal[j] - y[j] * net[j] / size)

    def net(self) -> Floats:
        return self._net / self._network.size

    def energy(self) -> float:
        size = self._network.size
        return float((self._network.threshold * size - self._net).dot(self._state)) / (2 * size)
