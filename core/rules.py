"""The learning rules. To add one, write a function here and give it an entry in RULES."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hopfield_lab.core.errors import N_, InputError, check_choice, check_whole
from hopfield_lab.core.fast.hebb import HebbNetwork
from hopfield_lab.core.fast.training import perceptron_weights, storkey_weights
from hopfield_lab.core.modern import DenseNetwork, ExponentialNetwork
from hopfield_lab.core.network import Network, WeightNetwork
from hopfield_lab.core.patterns import MAX_NEURONS, MAX_PATTERNS, Cells, Floats, as_cells

MAX_DEGREE = 8


@dataclass(frozen=True)
class Training:
    """What a rule is given. `progress` hears the share of the work that is done."""

    patterns: Cells
    self_connections: bool
    degree: int
    progress: Callable[[float], None]

    def rows(self) -> Floats:
        """The P×N matrix X, with one pattern in each row."""
        return self.patterns.reshape(len(self.patterns), -1).astype(np.float64)


def hebb(training: Training) -> Network:
    """w_ij = (1/N) Σ x_i x_j (Hopfield 1982). It is written out in hopfield.py."""
    return HebbNetwork(training.patterns, training.self_connections)


def storkey(training: Training) -> Network:
    """For each pattern in turn, w_ij += (x_i x_j − x_i h_ji − h_ij x_j) / N (Storkey 1997).

    h_ij = Σ_{k≠i,j} w_ik x_k is what the weights so far say of neuron i.
    """
    return WeightNetwork(storkey_weights(training.rows(), training.progress), training.patterns)


def perceptron(training: Training) -> Network:
    """For each pattern in turn, wherever x_i · net_i < 1, add x_i x_j / N to w_ij and w_ji.

    This is repeated until nothing needs it, or a limit is reached. Thresholds count as 0.
    """
    weights, finished = perceptron_weights(training.rows(), training.progress)
    network = WeightNetwork(weights, training.patterns)
    network.finished = finished
    return network


def projection(training: Training) -> Network:
    """W = X⁺X, the projection onto the span of the patterns (Personnaz et al. 1985)."""
    x = training.rows()
    _, lengths, directions = np.linalg.svd(x, full_matrices=False)
    training.progress(0.7)
    # A duplicate or dependent pattern adds a direction of length 0.
    basis = directions[lengths > 1e-10 * lengths[0]]
    weights = basis.T @ basis
    if not training.self_connections:
        np.fill_diagonal(weights, 0)
    return WeightNetwork(weights, training.patterns)


@dataclass(frozen=True)
class Rule:
    title: str
    summary: str
    learn: Callable[[Training], Network]
    has_weights: bool = True
    allows_self_connections: bool = False
    takes_degree: bool = False
    energy: str = "E = −½ Σ w·y·y"
    most_load: float = 0.3
    """Roughly the P/N past which runs wander. Experiments estimate their time from it."""
    is_remedy: bool = True
    """Whether to try it, while the student waits, on a pattern that is not a fixed point."""


RULES = {
    "hebb": Rule(
        N_("Hebb"),
        N_("Neurons that agree in a pattern are tied together. Similar patterns interfere."),
        hebb,
        allows_self_connections=True,
        most_load=0.12,
        is_remedy=False,
    ),
    "storkey": Rule(
        N_("Storkey"),
        N_("Hebb's rule, less what the weights already know. It holds more patterns."),
        storkey,
    ),
    "projection": Rule(
        N_("Projection"),
        N_("Solves for weights that hold every pattern, however similar they are."),
        projection,
        allows_self_connections=True,
    ),
    "perceptron": Rule(
        N_("Perceptron"),
        N_("Corrects the weights again and again, until every cell of every pattern holds."),
        perceptron,
        is_remedy=False,
    ),
    "dense": Rule(
        N_("Dense"),
        N_("No weights: each memory pulls with a power of its overlap, so the nearest wins."),
        lambda training: DenseNetwork(training.patterns, training.degree),
        has_weights=False,
        takes_degree=True,
        energy="E ∝ −Σ max(x·y, 0)ⁿ",
        most_load=10,
    ),
    "exponential": Rule(
        N_("Exponential"),
        N_("No weights: each memory pulls with the exponential of its overlap, like attention."),
        lambda training: ExponentialNetwork(training.patterns),
        has_weights=False,
        energy="E = −log Σ exp(x·y)",
        most_load=1000,
    ),
}


def check_rule(name: str, self_connections: bool, degree: int) -> Rule:
    rule = RULES[check_choice("rule", name, RULES)]
    if self_connections and not rule.allows_self_connections:
        raise InputError("self_connections cannot be used with the {rule} rule.", rule=name)
    check_whole("degree", degree, 2, MAX_DEGREE)
    return rule


def train(
    patterns: ArrayLike,
    rule: str = "hebb",
    threshold: ArrayLike = 0.0,
    self_connections: bool = False,
    *,
    degree: int = 3,
    progress: Callable[[float], None] = lambda share: None,
) -> Network:
    """Store patterns shaped (P, N) or (P, rows, cols). `degree` is the dense rule's n."""
    cells = as_cells(patterns, "patterns")
    if cells.ndim not in (2, 3):
        raise InputError(
            "patterns must have shape (P, N) or (P, rows, cols), not {shape}.", shape=cells.shape
        )
    if len(cells) > MAX_PATTERNS or cells[0].size > MAX_NEURONS:
        raise InputError(
            "A network holds at most {patterns} patterns of {neurons} neurons.",
            patterns=MAX_PATTERNS,
            neurons=MAX_NEURONS,
        )
    chosen = check_rule(rule, self_connections, degree)
    network = chosen.learn(Training(cells, bool(self_connections), int(degree), progress))
    network.rule = rule
    return network.with_threshold(threshold)
