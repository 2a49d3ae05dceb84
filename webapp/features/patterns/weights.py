"""A look inside a network. Large matrices are averaged down, so every answer stays small."""

from base64 import b64encode

import numpy as np

from hopfield_lab.core.errors import InputError, check_choice
from hopfield_lab.core.fast.hebb import HebbNetwork
from hopfield_lab.core.modern import OverlapNetwork
from hopfield_lab.core.network import Network, WeightNetwork
from hopfield_lab.core.network_cache import Model
from hopfield_lab.core.patterns import Cells, Floats, Numbers, to_bits
from hopfield_lab.core.stability import overlaps
from hopfield_lab.webapp.web.messages import Payload

MOST_PIXELS = 256
"""A picture's side. Past it, a pixel is the mean of a square of entries."""
MOST_NUMBERS = 12
"""Matrices up to this side are also sent as exact numbers."""
TILE = 64
MOST_LISTED = 8
LISTED_VOTES = 4


def matrix(network: Network, upto: int | None, around: tuple[int, int] | None) -> Payload:
    """All the weights, or the tile that holds the entry `around`.

    `upto` asks for Hebb's matrix as it was after that many patterns.
    """
    weighted = _with_weights(network, upto)
    rows = cols = slice(0, network.size)
    if around:
        rows, cols = (slice(at - at % TILE, at - at % TILE + TILE) for at in around)
    pixel = 1 if around else -(-network.size // MOST_PIXELS)
    counts = _block_sums(np.ones(network.size)[rows], pixel)
    areas = np.outer(counts, _block_sums(np.ones(network.size)[cols], pixel))
    if isinstance(weighted, HebbNetwork):
        # The sums of XᵀX over blocks come from the sums of X, which has far fewer entries.
        x = weighted.compact.memories[:upto]
        sums = _block_sums(x[:, rows], pixel).T @ _block_sums(x[:, cols], pixel)
        if weighted.compact.missing_diagonal and rows == cols:
            sums -= np.diag(counts * len(x))
        sums /= network.size
    else:
        sums = _square_sums(weighted.matrix[rows, cols], pixel)
    return _picture(sums / areas, pixel) | {"top": rows.start, "left": cols.start}


def weights_of(network: Network, neuron: int, upto: int | None) -> Payload:
    weighted = _with_weights(network, upto)
    weights = weighted.matrix[neuron]
    if isinstance(weighted, HebbNetwork) and upto:
        later = weighted.compact.memories[upto:]
        weights = weights - (later[:, neuron] @ later).astype(np.float64) / network.size
        weights[neuron] = 0 if weighted.compact.missing_diagonal else upto / network.size
    return {"neuron": neuron, "weights": weights.round(7).tolist()}


def memory_overlaps(model: Model) -> Payload:
    """The overlap of each memory with each other, and the pairs that are most alike."""
    patterns, names = model.network.patterns, model.names
    table = overlaps(patterns, patterns)
    pixel = -(-len(table) // MOST_PIXELS)
    counts = _block_sums(np.ones(len(table)), pixel)
    firsts, seconds = np.triu_indices(len(table), k=1)
    shares = table[firsts, seconds]
    pairs = [
        {"names": [names[firsts[at]], names[seconds[at]]], "overlap": float(shares[at])}
        for at in _strongest(shares, 3)
    ]
    mean = float(np.abs(shares).mean()) if pairs else 0.0
    means = _square_sums(table, pixel) / np.outer(counts, counts)
    return _picture(means, pixel) | {"pairs": pairs, "mean": mean}


def memory_shares(model: Model, state: Cells) -> Payload:
    """With no weights, how much of the pull on `state` comes from each memory."""
    network, names = model.network, model.names
    if not isinstance(network, OverlapNetwork):
        raise InputError("The {rule} rule has weights, not shares.", rule=network.rule)
    products = state @ network.columns
    votes, _ = network.votes(products)
    shares = votes / (votes.sum() or 1)
    nearest = np.argsort(-products, kind="stable")[:MOST_LISTED]
    listed = [
        {"name": names[at], "overlap": products[at].item() / state.size, "share": shares[at].item()}
        for at in nearest
    ]
    return {"state": to_bits(state), "shares": listed}


def hebb_votes(model: Model, name: str) -> Payload:
    """The net input of a memory's weakest cell, split into one vote for each memory.

    Votes are signed so that a positive one is for the value that the memory has there.
    """
    network, names = model.network, model.names
    if not isinstance(network, HebbNetwork):
        raise InputError("Only Hebb’s rule adds up one term for each pattern.")
    place = names.index(check_choice("name", name, names))
    pattern = network.patterns[place]
    neuron = int((network.net(pattern) * pattern).round(9).argmin())
    agree = network.patterns[:, neuron] * pattern[neuron]
    own_cell = bool(network.compact.missing_diagonal) / network.size
    votes = agree * overlaps(network.patterns, pattern) - own_cell
    others = [at for at in _strongest(votes, LISTED_VOTES + 1) if at != place][:LISTED_VOTES]
    return {
        "neuron": neuron,
        "votes": [{"name": names[at], "vote": float(votes[at])} for at in [place, *others]],
        "rest": float(np.delete(votes, [place, *others]).sum()),
        "threshold": float(-network.threshold[neuron] * pattern[neuron]),
    }


def _with_weights(network: Network, upto: int | None) -> WeightNetwork:
    if not isinstance(network, WeightNetwork):
        raise InputError("The {rule} rule has no weight matrix.", rule=network.rule)
    if upto and not isinstance(network, HebbNetwork):
        raise InputError("Only Hebb’s rule adds up one term for each pattern.")
    return network


def _strongest(values: Floats, most: int) -> list[int]:
    """The places of the values that are furthest from 0, furthest first."""
    found = np.argpartition(-np.abs(values), most)[:most] if len(values) > most else None
    places = range(len(values)) if found is None else sorted(found.tolist())
    return sorted(places, key=lambda at: -abs(values[at]))


def _block_sums(values: Numbers, side: int) -> Floats:
    """Add up each `side` neighbours along the last axis."""
    return np.add.reduceat(values, np.arange(0, values.shape[-1], side), axis=-1, dtype=np.float64)


def _square_sums(table: Numbers, side: int) -> Floats:
    bands = [table[top : top + side].sum(axis=0) for top in range(0, len(table), side)]
    return _block_sums(np.array(bands), side)


def _picture(values: Floats, pixel: int) -> Payload:
    """`levels` has a signed byte for each pixel, where 127 stands for `limit`."""
    limit = float(np.abs(values).max())
    levels = np.rint(values / (limit or 1) * 127).astype(np.int8)
    return {
        "rows": values.shape[0],
        "cols": values.shape[1],
        "pixel": pixel,
        "limit": limit,
        "levels": b64encode(levels.tobytes()).decode(),
        "numbers": values.round(7).tolist() if max(values.shape) <= MOST_NUMBERS else None,
    }
