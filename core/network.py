"""A network is its weights and thresholds. Training on patterns is one way to get them.

The modern networks in modern.py have no weights, and share the class `Network` with this kind.
In every network, a neuron's net input is half the energy that it saves by being +1 rather than −1.
"""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from hopfield_lab.core import hopfield
from hopfield_lab.core.errors import InputError
from hopfield_lab.core.hopfield import Activation
from hopfield_lab.core.patterns import Cells, Floats, Mask, as_cells, read_only


class Updater(Protocol):
    """Updates the neurons of one state, and keeps what makes the next update quick."""

    def sweep(self, order: Iterable[int], f: Activation) -> Iterator[tuple[int, float]]:
        """Yield each neuron that flips, and the change in energy."""

    def net(self) -> Floats: ...

    def energy(self) -> float: ...


class Network(ABC):
    """Students share networks, so `with_threshold` and `train` return frozen ones."""

    rule = ""
    finished = True
    """False if the rule gave up before it had learnt every pattern."""
    rounding = hopfield.ROUNDING
    """A net input this close to 0 is a tie."""
    threshold: Floats
    _frozen = False

    def __init__(self, patterns: Cells) -> None:
        self.shape: tuple[int, ...] = patterns.shape[1:]
        self.size = int(np.prod(self.shape))
        self.patterns = patterns.reshape(len(patterns), self.size)
        self.threshold = np.zeros(self.size)

    def __setattr__(self, name: str, value: object) -> None:
        if self._frozen:
            raise AttributeError(f"A trained network's {name} cannot be set. Train another.")
        super().__setattr__(name, value)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy is frozen too, though NumPy makes the copies of its arrays writeable."""
        vars(self).update(state, _frozen=True)
        for value in state.values():
            if isinstance(value, np.ndarray):
                read_only(value)

    def with_threshold(self, threshold: ArrayLike) -> Self:
        """A frozen copy with other thresholds: one number, or one for each neuron."""
        given = np.asarray(threshold)
        fits = given.shape in ((), (self.size,), self.shape)
        if given.dtype.kind not in "iuf" or not fits or not np.isfinite(given).all():
            raise InputError(
                "threshold must be one finite number, or one for each of the {size} neurons.",
                size=self.size,
            )
        other = copy.copy(self)
        each = np.broadcast_to(given.ravel(), self.size).astype(np.float64)
        vars(other)["threshold"] = read_only(each)
        return other

    def flat(self, states: ArrayLike, field: str = "state") -> Cells:
        """A checked copy with neurons along the last axis: (N,) for one state, (K, N) for many."""
        cells = as_cells(states, field)
        if cells.shape in (self.shape, (self.size,)):
            return cells.reshape(self.size)
        if cells.shape[1:] in (self.shape, (self.size,)):
            return cells.reshape(-1, self.size)
        if len(self.shape) == 1 and cells.size == self.size:
            return cells.reshape(self.size)
        if len(self.shape) == 1 and cells.ndim == 3 and cells[0].size == self.size:
            return cells.reshape(-1, self.size)
        raise InputError(
            "{field} has shape {shape}, but this network's patterns have shape {expected}.",
            field=field,
            shape=cells.shape,
            expected=self.shape,
        )

    def net_input(self, states: ArrayLike) -> Floats:
        """Equation (1) for every neuron, shaped as the state is."""
        return self.rounded(self.net(self.flat(states))).reshape(np.asarray(states).shape)

    def energy(self, states: ArrayLike) -> Any:
        """A float for one state, an array for many."""
        cells = self.flat(states)
        return float(self._energy(cells)) if cells.ndim == 1 else self._energy(cells)

    def rounded(self, net: Floats) -> Floats:
        return np.where(np.abs(net) > self.rounding, net, 0.0)

    def would_flip(self, net: Floats, states: Cells, tie: str) -> Mask:
        """Equation (3) for many neurons at once: which of them disagree with their net input."""
        if tie == "plus":
            differs: Mask = (net >= -self.rounding) != (states > 0)
            return differs
        return net * states < -self.rounding

    @property
    def weights(self) -> Floats | None:
        """The N×N weight matrix, read-only, or None if the rule has none."""
        return None

    @property
    def nbytes(self) -> int:
        return sum(getattr(value, "nbytes", 0) for value in vars(self).values())

    @abstractmethod
    def net(self, states: Cells) -> Floats:
        """`net_input` for flat states, (N,) or (K, N), with no checks. Ties may be inexact."""

    @abstractmethod
    def updater(self, state: Cells) -> Updater:
        """What updates this flat state, in place."""

    @abstractmethod
    def pushes(self, state: Cells, neuron: int) -> Floats:
        """The terms of a neuron's net input: one for each neuron, or else for each memory."""

    @abstractmethod
    def _energy(self, states: Cells) -> Any: ...


class WeightNetwork(Network):
    """The network of hopfield.py. Its patterns, if it has any, only serve to name its endings.

    `matrix` must be a symmetric array of floats, as every rule makes it. It is not checked.
    """

    def __init__(self, matrix: hopfield.Array, patterns: Cells | None = None) -> None:
        super().__init__(np.empty((0, len(matrix)), np.int8) if patterns is None else patterns)
        self.matrix = matrix
        self.diagonal = tuple(matrix.diagonal().tolist())

    @property
    def weights(self) -> Floats:
        return read_only(self.matrix[:])

    def net(self, states: Cells) -> Floats:
        net: Floats = hopfield.net_input(self.matrix, self.threshold, states)
        return net

    def updater(self, state: Cells) -> Updater:
        return WeightUpdater(self, state)

    def pushes(self, state: Cells, neuron: int) -> Floats:
        terms: Floats = self.matrix[neuron] * state  # w_ij = w_ji, and a row is quicker to read
        return terms

    def _energy(self, states: Cells) -> Any:
        return hopfield.energy(self.matrix, self.threshold, states)


class WeightUpdater:
    def __init__(self, network: WeightNetwork, state: Cells) -> None:
        self._network = network
        self._state = state
        self._net = network.net(state)

    def sweep(self, order: Iterable[int], f: Activation) -> Iterator[tuple[int, float]]:
        net, diagonal = self._net, self._network.diagonal
        y = self._state.data  # the same cells, but read as Python's numbers, which is quicker
        for j in hopfield.sweep(self._network.matrix, net, y, order, f):
            yield j, 2 * (diagonal[j] - y[j] * net.item(j))

    def net(self) -> Floats:
        return self._net

    def energy(self) -> float:
        """The energy's formula, with the sums that are already known."""
        return float((self._network.threshold - self._net).dot(self._state)) / 2
