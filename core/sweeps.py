"""One asynchronous sweep of many runs, each in its own order.

A sweep visits a neuron once, so until then it holds the value y that it began with. Equation (3)
then comes down to one comparison: it flips if its *support*, y · sum, is under what it *needs*.

There are two ways through a sweep, with the same result. If many neurons will flip, all the runs
make their first visit together, then their second, and so on. If few will, each run jumps from
one flip straight to its next.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from hopfield_lab.core.activation import Bars
from hopfield_lab.core.modern import OverlapNetwork
from hopfield_lab.core.network import HebbNetwork, Network, WeightNetwork
from hopfield_lab.core.patterns import Cells, Numbers
from hopfield_lab.core.randomness import Words

Mask = NDArray[np.bool_]
Visit = tuple[Numbers, Cells, Numbers, Mask]
"""For each run: the neuron visited, its value, its need, and a place to say if it flipped."""


def needed_support(network: Network, states: Cells, bars: Bars) -> Numbers:
    """What each neuron needs to keep its value: (K, N), or one number if that serves for all."""
    as_plus, as_minus = bars.falls_below, -bars.rises_above
    if isinstance(network, HebbNetwork):
        # Its sums are whole numbers in float32, which compares twice as fast with its own kind.
        as_plus, as_minus = (np.ceil(bar).astype(np.float32) for bar in (as_plus, as_minus))
    if as_plus.ndim == 1 and (as_plus == as_plus[0]).all() and (as_minus == as_plus[0]).all():
        return np.asarray(as_plus[0])
    return np.where(states > 0, as_plus, as_minus)


def sweep_in_turn(
    network: Network, states: Cells, sums: Numbers, need: Numbers, order: Words, unstable: int
) -> Mask:
    """The neurons that flip in this sweep. `unstable` counts those that want to at its start."""
    runs, size = states.shape
    # Rough nanoseconds for each neuron of each run. NumPy's calls weigh most on a few runs.
    jumping = unstable / runs * (0.7 + 15_000 / states.size)
    visiting = 8 + 0.3 * len(network.patterns) + 6_000 / runs
    if jumping < visiting:
        return _jump_between_flips(network, states, sums, need, order)

    places = np.ascontiguousarray((order + np.arange(0, states.size, size)[:, None]).T)
    flipped = np.empty((size, runs), dtype=np.bool_)
    needs = need.take(places) if need.ndim else np.broadcast_to(need, size)
    neurons = np.ascontiguousarray(order.T)
    visits = zip(neurons, states.take(places), needs, flipped, strict=True)
    if isinstance(network, HebbNetwork):
        _visit_by_overlaps(network, states, visits)
    elif isinstance(network, WeightNetwork):
        _visit_by_weights(network, sums, visits)
    else:
        assert isinstance(network, OverlapNetwork)
        _visit_by_votes(network, states, visits)
    step = np.empty(states.size, dtype=np.bool_)
    step[places] = flipped
    return step.reshape(states.shape)


def _visit_by_overlaps(network: HebbNetwork, states: Cells, visits: Iterator[Visit]) -> None:
    """Under Hebb's rule a run needs only its P overlaps, and not its N sums."""
    columns = np.ascontiguousarray(network.memories.T)
    overlaps = states.astype(np.float32) @ columns
    for neurons, values, need, flipped in visits:
        said = columns.take(neurons, axis=0)
        support = np.einsum("kp,kp->k", said, overlaps) * values - network.missing_diagonal
        runs = np.less(support, need, out=flipped).nonzero()[0]
        overlaps[runs] -= said[runs] * (2 * values[runs, None])


def _visit_by_weights(network: WeightNetwork, sums: Numbers, visits: Iterator[Visit]) -> None:
    starts = np.arange(0, sums.size, network.size)
    for neurons, values, need, flipped in visits:
        runs = np.less(sums.take(starts + neurons) * values, need, out=flipped).nonzero()[0]
        sums[runs] -= network.steps[neurons[runs]] * values[runs, None]


def _visit_by_votes(network: OverlapNetwork, states: Cells, visits: Iterator[Visit]) -> None:
    overlaps = states @ network.columns
    votes, common = network.votes(overlaps)
    common = np.full(len(states), common)
    for neurons, values, need, flipped in visits:
        said = network.columns.take(neurons, axis=0)
        sums = network.sum_from(np.einsum("kp,kp->k", said, votes), common, values)
        runs = np.less(sums * values, need, out=flipped).nonzero()[0]
        if runs.size:
            overlaps[runs] = moved = overlaps[runs] - said[runs] * (2 * values[runs, None])
            votes[runs], common[runs] = network.votes(moved)


def _jump_between_flips(
    network: Network, states: Cells, sums: Numbers, need: Numbers, order: Words
) -> Mask:
    size = network.size
    step = np.zeros(states.shape, dtype=np.bool_)
    runs = np.arange(len(states))
    # A neuron's urgency is N if it is visited first, 1 if last, and 0 once its turn has passed.
    urgency = np.empty(states.shape, dtype=np.int16)
    urgency.ravel()[order + size * runs[:, None]] = np.arange(size, 0, -1, dtype=np.int16)
    while True:
        waiting = urgency * (sums * states < need)
        neurons = waiting.argmax(axis=1)
        now = waiting[np.arange(len(runs)), neurons]
        going = now.nonzero()[0]
        if not going.size:
            return step
        runs, neurons, now = runs[going], neurons[going], now[going]
        states, urgency = states[going], urgency[going]
        need = need[going] if need.ndim else need
        urgency *= urgency < now[:, None]
        step[runs, neurons] = True
        flips = np.arange(len(runs)), neurons
        states[flips] *= -1
        if isinstance(network, WeightNetwork):
            sums = sums[going] + network.steps[neurons] * states[flips][:, None]
        else:
            sums = network.sums(states)
