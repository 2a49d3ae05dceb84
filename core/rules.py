"""The learning rules. To add one, write a function here and give it an entry in RULES."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hopfield_lab.core.errors import N_, InputError, check_choice, check_whole
from hopfield_lab.core.modern import DenseNetwork, ExponentialNetwork
from hopfield_lab.core.network import HebbNetwork, Network, WeightNetwork
from hopfield_lab.core.patterns import MAX_NEURONS, MAX_PATTERNS, Cells, Numbers, as_cells

MAX_DEGREE = 8
PERCEPTRON_MARGIN = 1
PERCEPTRON_EPOCHS = 500
# An epoch costs P²·N. Larger sets get fewer epochs, and past the limit they are refused.
PERCEPTRON_BUDGET = 2**33
PERCEPTRON_LIMIT = 2**28


@dataclass(frozen=True)
class Training:
    """What a rule is given. `progress` hears the share of the work that is done."""

    patterns: Cells
    self_connections: bool
    degree: int
    progress: Callable[[float], None]

    def rows(self, dtype: type) -> Numbers:
        """The P×N matrix X, with one pattern in each row."""
        return self.patterns.reshape(len(self.patterns), -1).astype(dtype)


def hebb(training: Training) -> Network:
    """w_ij = (1/N) Σ_μ x_i x_j (Hopfield 1982)."""
    x = training.rows(np.float32)
    couplings = x.T @ x
    if not training.self_connections:
        np.fill_diagonal(couplings, 0)
    # A sum is Σ_μ x_j (x · y), and no overlap exceeds N. The narrow type flips faster.
    fits_16_bits = x.size <= np.iinfo(np.int16).max // 2
    return HebbNetwork(training.patterns, couplings.astype(np.int16 if fits_16_bits else np.int32))


def storkey(training: Training) -> Network:
    """w_ij += (x_i x_j − x_i h_ji − h_ij x_j) / N, with h_ij = Σ_{k≠i,j} w_ik x_k (Storkey 1997).

    In matrices that is W ← (1 + 2/N) W + x uᵀ + u xᵀ, with u = (x/2 − W x) / N and the diagonal
    zeroed. Rewriting W for each pattern is slow, so the terms of a block are added together.
    """
    patterns = training.rows(np.float64)
    count, size = patterns.shape
    growth = 1 + 2 / size
    block = max(1, min(128, size // 4))
    weights = np.zeros((size, size))
    for first in range(0, count, block):
        xs = patterns[first : first + block]
        from_earlier_blocks = xs @ weights
        us = np.zeros_like(xs)
        diagonal = np.zeros(size)
        for k, x in enumerate(xs):
            # Everything is kept divided by growthᵏ, which is restored below.
            from_this_block = (us[:k] @ x) @ xs[:k] + (xs[:k] @ x) @ us[:k] - diagonal * x
            h = growth**k * (from_earlier_blocks[k] + from_this_block)
            us[k] = (x / 2 - h) / size / growth ** (k + 1)
            diagonal += 2 * x * us[k]
        weights += np.vstack([xs, us]).T @ np.vstack([us, xs])
        weights *= growth ** len(xs)
        np.fill_diagonal(weights, 0)
        if max(weights.max(), -weights.min()) > 1e4:
            raise InputError(
                "Storkey's weights grow without bound on {count} patterns of {size} neurons. "
                "Store fewer patterns, or use another rule.",
                count=count,
                size=size,
            )
        training.progress((first + len(xs)) / count)
    return WeightNetwork(training.patterns, weights)


def projection(training: Training) -> Network:
    """W = X⁺X, the projection onto the span of the patterns (Personnaz et al. 1985)."""
    x = training.rows(np.float64)
    _, lengths, directions = np.linalg.svd(x, full_matrices=False)
    training.progress(0.7)
    # A duplicate or dependent pattern adds a direction of length 0.
    basis = directions[lengths > 1e-10 * lengths[0]]
    weights = basis.T @ basis
    if not training.self_connections:
        np.fill_diagonal(weights, 0)
    return WeightNetwork(training.patterns, weights)


def perceptron(training: Training) -> Network:
    """For each pattern in turn, wherever x_i · net_i < margin, add x_i x_j / N to w_ij and w_ji.

    Thresholds count as 0 here. The weights stay N·W = AᵀX + XᵀA, where A tallies the corrections,
    and working on A is much quicker while P is small.
    """
    patterns = training.rows(np.float64)
    count, size = patterns.shape
    epoch_cost = count * count * size
    if epoch_cost > PERCEPTRON_LIMIT:
        raise InputError(
            "On {size} neurons the perceptron rule takes at most {most} patterns, not {count}.",
            size=size,
            most=int((PERCEPTRON_LIMIT / size) ** 0.5),
            count=count,
        )
    epochs = min(PERCEPTRON_EPOCHS, PERCEPTRON_BUDGET // epoch_cost)
    overlaps = patterns @ patterns.T
    tally = np.zeros_like(patterns)
    diagonal = np.zeros(size)
    finished = False
    for epoch in range(epochs):
        finished = True
        for x, x_overlaps, x_tally in zip(patterns, overlaps, tally, strict=True):
            sums = x_overlaps.dot(tally) + tally.dot(x).dot(patterns)
            weak = x * sums - diagonal < PERCEPTRON_MARGIN * size
            if np.count_nonzero(weak):
                finished = False
                x_tally += weak * x
                diagonal += 2 * weak
        if finished:
            break
        training.progress((epoch + 1) / epochs)
    couplings = np.vstack([tally, patterns]).T @ np.vstack([patterns, tally])
    np.fill_diagonal(couplings, 0)
    # These float64 values are whole numbers far below 2⁵³, so their sums are exact.
    network = WeightNetwork(training.patterns, couplings, scale=size)
    network.finished = finished
    return network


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
        N_("Neurons that agree in a pattern are tied together. Alike patterns interfere."),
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
        N_("Solves for weights that hold every pattern, however alike they are."),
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
