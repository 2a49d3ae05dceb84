"""What every trained network offers, and the classic kind with a weight matrix.

A neuron's net input is half the energy that it saves by being +1 rather than −1. With a weight
matrix that is equation (1):  net_j = Σ_i w_ij · y_i − θ_j.

Inside, networks work with *sums*: the net input before the threshold, times `scale`. Where the
rule allows, sums are whole numbers, so that a tie is exact.
"""

import copy
from abc import ABC, abstractmethod
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.patterns import Cells, Floats, Numbers, as_cells, read_only

TOLERANCE = 1e-9
"""A real-valued net input this close to 0 is a tie."""


class Field(Protocol):
    """The sums of one changing state, kept up to date flip by flip."""

    @property
    def sums(self) -> Any:
        """sums[j] is neuron j's sum, as a plain number."""

    def flip(self, neuron: int, value: int) -> None:
        """Note that the neuron has just taken `value`."""

    def all_sums(self) -> Numbers: ...


class Network(ABC):
    """A trained network. Its parts are derived from one another, so `train` freezes them all."""

    rule = ""
    finished = True
    """False if the rule gave up before it had learnt every pattern."""
    threshold: Floats
    scaled_threshold: Floats
    cache: dict[object, Any]
    """For what other modules derive from the thresholds."""
    _frozen = False

    def __init__(self, patterns: Cells, scale: float, tolerance: float) -> None:
        self.shape: tuple[int, ...] = patterns.shape[1:]
        self.patterns = patterns.reshape(len(patterns), -1)
        self.size: int = self.patterns.shape[1]
        self.scale = scale
        self.tolerance = tolerance
        self.own_votes = (0.0,) * self.size
        """What each neuron adds to its own sum, if it feeds itself."""
        self._set_threshold(0.0)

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
        other = copy.copy(self)
        other._set_threshold(threshold)
        return other

    def _set_threshold(self, threshold: ArrayLike) -> None:
        given = np.asarray(threshold)
        fits = given.shape in ((), (self.size,), self.shape)
        if given.dtype.kind not in "iuf" or not fits or not np.isfinite(given).all():
            raise InputError(
                "threshold must be one finite number, or one for each of the {size} neurons.",
                size=self.size,
            )
        each = read_only(np.broadcast_to(given.ravel(), self.size).astype(np.float64))
        vars(self).update(threshold=each, scaled_threshold=read_only(each * self.scale), cache={})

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
        return self.net_from(self.sums(self.flat(states))).reshape(np.asarray(states).shape)

    def net_from(self, sums: Numbers) -> Floats:
        excess = sums - self.scaled_threshold
        return np.where(np.abs(excess) <= self.tolerance, 0.0, excess / self.scale)

    def energy(self, states: ArrayLike) -> Any:
        """A float for one state, an array for many."""
        cells = self.flat(states)
        energy = self._memory_energy(cells) + cells @ self.threshold
        return float(energy) if cells.ndim == 1 else energy

    def energy_from(self, state: Cells, sums: Numbers) -> float:
        """The energy of one flat state whose sums are already known."""
        return float(self._memory_energy(state) + self.threshold.dot(state))

    @property
    def weights(self) -> Floats | None:
        """The N×N weight matrix, read-only, or None if the rule has none."""
        return None

    @property
    def nbytes(self) -> int:
        return sum(value.nbytes for value in vars(self).values() if isinstance(value, np.ndarray))

    @abstractmethod
    def sums(self, states: Cells) -> Numbers:
        """The sums of flat states, (N,) or (K, N), which are not checked."""

    @abstractmethod
    def field(self, state: Cells) -> Field:
        """Follow the sums of `state`. The caller changes `state`, and calls Field.flip."""

    @abstractmethod
    def pushes(self, state: Cells, neuron: int) -> Floats:
        """The terms of a neuron's net input: one for each neuron, or else for each memory."""

    @abstractmethod
    def _memory_energy(self, states: Cells) -> Any:
        """The energy without the thresholds' part."""


class WeightNetwork(Network):
    """E = −½ Σ_ij w_ij y_i y_j + Σ_j θ_j y_j, with w = couplings / scale."""

    def __init__(self, patterns: Cells, couplings: Numbers, scale: float = 1) -> None:
        super().__init__(patterns, scale, TOLERANCE * scale)
        # A flip moves every sum by twice a coupling, so that is the matrix worth keeping.
        couplings *= 2
        self.steps = read_only(couplings)
        self._rows = list(self.steps)
        self.own_votes = tuple((self.steps.diagonal() / 2).tolist())

    @property
    def weights(self) -> Floats:
        return read_only(self.steps / (2.0 * self.scale))

    def weights_of(self, neuron: int) -> Floats:
        return read_only(self.steps[neuron] / (2.0 * self.scale))

    def sums(self, states: Cells) -> Numbers:
        sums: Numbers = states.astype(self.steps.dtype) @ self.steps / 2
        return sums

    def field(self, state: Cells) -> Field:
        return WeightField(self.sums(state).astype(self.steps.dtype), self._rows)

    def pushes(self, state: Cells, neuron: int) -> Floats:
        return self.weights_of(neuron) * state

    def energy_from(self, state: Cells, sums: Numbers) -> float:
        return float((self.scaled_threshold - sums / 2).dot(state)) / self.scale

    def _memory_energy(self, states: Cells) -> Any:
        return (self.sums(states) * states).sum(axis=-1, dtype=np.float64) / (-2 * self.scale)


class HebbNetwork(WeightNetwork):
    """Hebb's matrix has rank P, so a sum is quicker through the P overlaps than the N weights."""

    def __init__(self, patterns: Cells, couplings: Numbers) -> None:
        super().__init__(patterns, couplings, scale=len(couplings))
        # float32 counts exactly up to 2²⁴, and a sum is at most P·N ≤ 2²².
        self.memories = self.patterns.astype(np.float32)
        self.missing_diagonal = len(patterns) - self.own_votes[0]

    def sums(self, states: Cells) -> Numbers:
        y = states.astype(np.float32)
        sums: Numbers = y.dot(self.memories.T).dot(self.memories)
        y *= self.missing_diagonal
        sums -= y
        return sums


class WeightField:
    """Equation (1), kept true by adding one row of the matrix at each flip."""

    __slots__ = ("_array", "_rows", "sums")

    def __init__(self, sums: Numbers, rows: list[Numbers]) -> None:
        self._array = sums
        self._rows = rows
        self.sums: Any = sums.data  # reads an element four times as fast as NumPy's indexing

    def flip(self, neuron: int, value: int) -> None:
        if value > 0:
            self._array += self._rows[neuron]
        else:
            self._array -= self._rows[neuron]

    def all_sums(self) -> Numbers:
        return self._array
