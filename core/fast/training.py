"""Storkey's rule and the perceptron rule, rearranged so that large networks train in seconds."""

from collections.abc import Callable

import numpy as np

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.patterns import Floats

Progress = Callable[[float], None]
"""Hears the share of the work that is done."""

PERCEPTRON_MARGIN = 1
PERCEPTRON_EPOCHS = 500
# An epoch costs P²·N. Larger sets get fewer epochs, and past the limit they are refused.
PERCEPTRON_BUDGET = 2**33
PERCEPTRON_LIMIT = 2**28


def storkey_weights(patterns: Floats, progress: Progress) -> Floats:
    """One pattern's step is W ← (1 + 2/N) W + x uᵀ + u xᵀ, with u = (x/2 − W x) / N.

    The diagonal is then zeroed. Rewriting W for each pattern is slow, so the terms of a block of
    patterns are added together.
    """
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
        progress((first + len(xs)) / count)
    return weights


def perceptron_weights(patterns: Floats, progress: Progress) -> tuple[Floats, bool]:
    """The weights, and whether they reached the margin.

    N·W stays AᵀX + XᵀA, where A counts the corrections. A is much smaller than W while P is small.
    """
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
        progress((epoch + 1) / epochs)
    weights = np.vstack([tally, patterns]).T @ np.vstack([patterns, tally])
    np.fill_diagonal(weights, 0)
    weights /= size
    return weights, finished
