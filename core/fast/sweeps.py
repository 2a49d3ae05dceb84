"""One asynchronous sweep of many runs, each in its own order.

A sweep visits a neuron once, so until then it holds the value y that it began with. Equation (3)
then comes down to one comparison: it flips if its *support*, y · sum, is under what it *needs*.
A *sum* is the net input, except under Hebb's rule, where it is the whole number N Σ w·y.

There are two ways through a sweep, with the same result. If many neurons will flip, all the runs
make their first visit together, then their second, and so on. If few will, each run jumps from
one flip straight to its next.
"""

from collections.abc import Iterator

import numpy as np

from hopfield_lab.core.fast.hebb import HebbNetwork
from hopfield_lab.core.modern import OverlapNetwork
from hopfield_lab.core.network import Network, WeightNetwork
from hopfield_lab.core.patterns import Cells, Floats, Mask, Numbers
from hopfield_lab.core.randomness import Words

Visit = tuple[Numbers, Numbers, Mask]
"""For each run: the neuron's *code*, its need, and a place to say whether it flipped.

The code of neuron j is 2j + 1 if it holds −1 and 2j + 2 if it holds +1, so that one look-up in a
table made by `_by_code` gives its row times y. Code 0 gives zeros.
"""

_ONES = np.ones(100, dtype=np.float32)

FEW_PATTERNS = 64
"""Up to this many, subtracting zeros from the other runs costs less than leaving them out."""
LONG_ROW = 600
"""From this length on, a Python loop over rows costs less than gathering copies of them."""


def sums_and_needs(
    network: Network, states: Cells, tie: str, heat: Floats | None
) -> tuple[Numbers, Numbers]:
    """Both are (K, N), except that a need which is the same for all is one number."""
    as_plus = np.asarray(-network.rounding if heat is None else heat)
    as_minus = as_plus if heat is None and tie == "keep" else -as_plus
    if isinstance(network, HebbNetwork):
        # These sums leave θ out, and narrow integers are several times as quick as floats.
        whole = np.int16 if network.patterns.size < 2**14 else np.int32
        most = np.iinfo(whole).max
        needs = (as_plus + network.threshold, as_minus - network.threshold)
        as_plus, as_minus = (
            np.ceil(n * network.size).clip(-most, most).astype(whole) for n in needs
        )
        sums = network.compact.whole_sums(states).astype(whole)
    elif isinstance(network, WeightNetwork):
        sums = states @ network.matrix
        sums -= network.threshold
    else:
        sums = network.net(states)
    first = as_plus.flat[0]
    if heat is None and (as_plus == first).all() and (as_minus == first).all():
        return sums, np.asarray(first)
    return sums, np.where(states > 0, as_plus, as_minus)


def asynchronous_sweep(
    network: Network, states: Cells, sums: Numbers, need: Numbers, order: Words, unstable: int
) -> Mask:
    """The neurons that flip in this sweep. `unstable` counts those that want to at its start."""
    runs, size = states.shape
    places = order + np.arange(0, states.size, size)[:, None]
    # Rough nanoseconds for each neuron of each run. NumPy's calls weigh most on a few runs.
    count = len(network.patterns)
    if isinstance(network, WeightNetwork):
        a_jump, visiting = 0.4 * sums.itemsize, 10 + 0.6 * count + 8_000 / runs
    else:
        a_jump, visiting = 10 + count * (0.05 + 0.5 / runs), 30 + 3 * count + 25_000 / runs
    jumping = unstable / runs * (a_jump + 30_000 / states.size)
    if jumping < visiting:
        return _jump_between_flips(network, states, sums, need, places)

    codes = 2 * order.astype(np.uint16) + 1 + (states.take(places) > 0)
    needs = need.take(places.T) if need.ndim else np.broadcast_to(need, size)
    flipped = np.empty((size, runs), dtype=np.bool_)
    visits = zip(np.ascontiguousarray(codes.T), needs, flipped, strict=True)
    if isinstance(network, HebbNetwork):
        _visit_by_overlaps(network, states, visits)
    elif isinstance(network, WeightNetwork):
        _visit_by_weights(network, sums, visits)
    else:
        assert isinstance(network, OverlapNetwork)
        _visit_by_votes(network, states, visits)
    step = np.empty(states.size, dtype=np.bool_)
    step[places] = np.ascontiguousarray(flipped.T)
    return step.reshape(states.shape)


def _by_code(rows: Numbers) -> Numbers:
    table = np.zeros((2 * len(rows) + 1, rows.shape[1]), dtype=rows.dtype)
    table[1::2], table[2::2] = -rows, rows
    return table


def _row_dots(left: Numbers, right: Numbers) -> Numbers:
    """vecdot pays for each row that it starts, which only long rows make up for."""
    width = left.shape[1]
    dots: Numbers = np.vecdot(left, right) if width > 100 else (left * right).dot(_ONES[:width])
    return dots


def _visit_by_overlaps(network: HebbNetwork, states: Cells, visits: Iterator[Visit]) -> None:
    """Under Hebb's rule a run needs only its P overlaps, and not its N sums."""
    agreements = _by_code(network.compact.memories.T)
    # A flip takes twice the agreement from each overlap, so halves are simpler to keep.
    halves = states.astype(np.float32) @ network.compact.memories.T / 2
    diagonal, few = np.float32(network.compact.missing_diagonal), halves.shape[1] <= FEW_PATTERNS
    for codes, need, flipped in visits:
        agree = agreements.take(codes, axis=0)
        # The support is the agreements times the overlaps, less the missing diagonal.
        np.less(_row_dots(agree, halves), (need + diagonal) / 2, out=flipped)
        if few:
            halves -= agreements.take(codes * flipped, axis=0)
        else:
            runs = flipped.nonzero()[0]
            _subtract_rows(halves, runs, agree.take(runs, axis=0))


def _visit_by_weights(network: WeightNetwork, sums: Numbers, visits: Iterator[Visit]) -> None:
    # A flip moves a sum by twice a weight, so halves are simpler to keep.
    halves, starts = sums / 2, np.arange(0, sums.size, network.size)
    for codes, need, flipped in visits:
        neurons, values = (codes - 1) >> 1, 1 - 2.0 * (codes & 1)
        runs = np.less(halves.take(starts + neurons) * values, need / 2, out=flipped).nonzero()[0]
        if network.size < LONG_ROW:
            steps = network.matrix.take(neurons[runs], axis=0)
            steps *= values[runs, None]
            _subtract_rows(halves, runs, steps)
            continue
        for run, neuron, value in zip(runs.tolist(), neurons[runs], values[runs], strict=True):
            row = halves[run]
            (np.subtract if value > 0 else np.add)(row, network.matrix[neuron], out=row)


def _visit_by_votes(network: OverlapNetwork, states: Cells, visits: Iterator[Visit]) -> None:
    agreements = _by_code(network.columns)
    thresholds = _by_code(network.threshold[:, None]).ravel()
    overlaps = states @ network.columns
    votes, common = network.votes(overlaps)
    common = np.full(len(states), common)
    for codes, need, flipped in visits:
        agree = agreements.take(codes, axis=0)
        # Seen from the neuron's own side its value is +1, and its net input is its support.
        support = network.input_from(_row_dots(agree, votes), common, 1) - thresholds.take(codes)
        np.less(support, need, out=flipped)
        if (runs := flipped.nonzero()[0]).size:
            moved = _subtract_rows(overlaps, runs, 2 * agree.take(runs, axis=0))
            votes[runs], common[runs] = network.votes(moved)


def _subtract_rows(table: Numbers, rows: Numbers, amounts: Numbers) -> Numbers:
    """table[rows] -= amounts, with each row moved as one item, which is much quicker."""
    left = table.take(rows, axis=0)
    left -= amounts
    row = np.dtype((np.void, table.strides[0]))
    table.view(row).put(rows, left.view(row))
    return left


def _jump_between_flips(
    network: Network, states: Cells, sums: Numbers, need: Numbers, places: Numbers
) -> Mask:
    step = np.zeros(states.shape, dtype=np.bool_)
    runs: Numbers = np.arange(len(states))
    # A neuron's urgency is N if it is visited first, 1 if last, and 0 once its turn has passed.
    urgency = np.empty(states.shape, dtype=np.int16)
    urgency.ravel()[places] = np.arange(network.size, 0, -1, dtype=np.int16)
    while True:
        waiting = urgency * (sums * states < need)
        neurons = waiting.argmax(axis=1)
        now = waiting[np.arange(len(runs)), neurons]
        going = now.nonzero()[0]
        if not going.size:
            return step
        runs, neurons, now = runs[going], neurons[going], now[going]
        states, urgency = states.take(going, axis=0), urgency.take(going, axis=0)
        need = need.take(going, axis=0) if need.ndim else need
        urgency *= urgency < now[:, None]
        step[runs, neurons] = True
        flips = np.arange(len(runs)), neurons
        states[flips] *= -1
        if isinstance(network, WeightNetwork):
            matrix = network.compact.counts if isinstance(network, HebbNetwork) else network.matrix
            sums, steps = sums.take(going, axis=0), matrix.take(neurons, axis=0)
            steps *= 2 * states[flips].astype(steps.dtype)[:, None]
            sums += steps
        else:
            sums = network.net(states)
