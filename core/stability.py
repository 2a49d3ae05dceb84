"""Whether the stored patterns are fixed points. This is measured, since P/N cannot promise it."""

import numpy as np

from hopfield_lab.core.network import Network
from hopfield_lab.core.patterns import Cells, Floats, Mask, to_bits


def objections(network: Network, tie: str = "keep") -> Mask:
    """(P, N): the cells of each stored pattern that would flip. A fixed point has none."""
    return wanting_to_flip(network, network.patterns, tie)


def fixed_points(network: Network, tie: str = "keep") -> str:
    """For each stored pattern, "1" if it is a fixed point and "0" if not."""
    return to_bits(np.count_nonzero(objections(network, tie), axis=1) == 0)


def wanting_to_flip(network: Network, state: Cells, tie: str = "keep") -> Mask:
    """The cells of flat states that would flip."""
    return network.would_flip(network.net(state), state, tie)


def overlaps(patterns: Cells, states: Cells) -> Floats:
    """m = (x · y) / N between flat states and flat patterns: 1 is equal, −1 is the inverse."""
    products = states.astype(np.float32) @ patterns.astype(np.float32).T
    shares: Floats = products.astype(np.float64) / patterns.shape[1]
    return shares


def look_alikes(network: Network, index: int, most: int = 3) -> list[tuple[int, float]]:
    """The other patterns that overlap most with one, or with its inverse, and by how much."""
    shares = overlaps(network.patterns, network.patterns[index])
    ranked = [int(at) for at in np.argsort(-np.abs(shares), kind="stable") if at != index]
    return [(at, float(shares[at])) for at in ranked[:most]]
