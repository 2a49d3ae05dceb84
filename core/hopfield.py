"""The Hopfield network, as the lab teaches it. Read this file first.

There are N neurons. Neuron j has a value y[j], which is +1 (ink) or −1 (background), and a
threshold θ[j]. weights[i, j] is w_ij, the strength of the connection from neuron i to neuron j.

    (1)  net_j = Σ_i w_ij · y_i − θ_j
    (2)  y_j ← f(net_j)
    (3)  f is +1 if net_j > 0, and −1 if net_j < 0. If net_j = 0, the neuron keeps its value.

`hrec` and the page both run this code, whenever weights update one neuron at a time.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

Array = Any
"""A NumPy array of numbers."""
Activation = Callable[[float, int], int]
"""A function like `activation`: from a neuron's net input and old value to its new value."""

ROUNDING = 1e-9
"""A computer makes 0.1 + 0.2 − 0.3 slightly more than 0. So a sum this small counts as 0."""


def hebb(patterns: Array, self_connections: bool = False) -> Array:
    """Hebb's rule: w_ij = (1/N) Σ x_i x_j, summed over the patterns x.

    Two neurons that agree in most patterns get a positive weight, and so pull each other along.
    """
    x = np.reshape(patterns, (len(patterns), -1)).astype(float)  # one pattern in each row
    N = x.shape[1]
    weights = x.T @ x / N
    if not self_connections:
        np.fill_diagonal(weights, 0)  # w_jj = 0: no neuron feeds itself
    return weights


def net_input(weights: Array, threshold: Array, y: Array) -> Array:
    """Equation (1), for every neuron at once."""
    net = y @ weights - threshold
    return np.where(abs(net) > ROUNDING, net, 0.0)


def activation(net: float, old: int) -> int:
    """Equation (3): the sign of the net input. At exactly 0 the neuron keeps its value."""
    if net > 0:
        return +1
    if net < 0:
        return -1
    return old


def rounded(net: float) -> float:
    """One net input, or 0 if only a rounding error is left of it."""
    return net if abs(net) > ROUNDING else 0.0


def energy(weights: Array, threshold: Array, y: Array) -> Array:
    """E = −½ Σ_ij w_ij y_i y_j + Σ_j θ_j y_j.

    If w_ij = w_ji and w_jj = 0, a flip of neuron j lowers E by 2 |net_j|. There are only so many
    states, so E cannot fall for ever, and the network must come to rest.
    """
    return -0.5 * np.vecdot(y @ weights, y) + np.multiply(threshold, y).sum(axis=-1)


def sweep(
    weights: Array, net: Array, y: Array, order: Iterable[int], f: Activation = activation
) -> Iterator[int]:
    """Update the neurons in `order`, one at a time, and yield each one that flips.

    This changes `y` and `net`, so each neuron sees what those before it have done.
    """
    for j in order:
        old = y[j]
        new = f(rounded(net.item(j)), old)  # (2) and (3)
        if new != old:
            y[j] = new
            net += (new - old) * weights[j]  # one term of (1) has changed, in every neuron's sum
            yield j


def settle(weights: Array, threshold: Array, cue: Array, orders: Iterable[Iterable[int]]) -> Array:
    """The state that the network reaches from `cue`, with one sweep for each of the `orders`.

    Each order lists all the neurons. So when a sweep changes nothing, no later one would.
    """
    y = np.array(cue)
    net = net_input(weights, threshold, y)  # (1)
    for order in orders:
        flips = list(sweep(weights, net, y, order))
        if not flips:
            break
    return y
