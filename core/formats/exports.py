"""A network's weights and a run's flips, as files."""

from collections.abc import Sequence

import numpy as np

from hopfield_lab.core.errors import N_, InputError, check_choice
from hopfield_lab.core.formats.matlab import save_mat
from hopfield_lab.core.formats.registry import MAT_TYPE, Writer
from hopfield_lab.core.network import Network
from hopfield_lab.core.patterns import Cells, Floats
from hopfield_lab.core.run import Flips
from hopfield_lab.core.spreadsheet import spreadsheet

MAX_CSV_NEURONS = 2048


def _weights_of(network: Network) -> Floats:
    if (weights := network.weights) is None:
        raise InputError("The {rule} rule has no weight matrix.", rule=network.rule)
    return weights


def _weights_csv(network: Network) -> bytes:
    """Bare numbers with no byte-order mark, so that loadtxt and readmatrix take them too."""
    if network.size > MAX_CSV_NEURONS:
        raise InputError(
            "Weights go to CSV for up to {most} neurons. Export a .mat file instead.",
            code="too_large",
            most=MAX_CSV_NEURONS,
        )
    lines = []
    for row in _weights_of(network):
        # Spelling a number is the slow part, and Hebb's rule has few different ones.
        values, places = np.unique(row + 0.0, return_inverse=True)
        spelt = np.array([repr(value) for value in values.tolist()], dtype=object)
        lines.append(",".join(spelt[places].tolist()).encode() + b"\r\n")
    return b"".join(lines)


def _weights_mat(network: Network) -> bytes:
    """Neurons are numbered row by row, so X has the patterns in that order, one a column."""
    return save_mat(
        {
            "W": _weights_of(network),
            "threshold": network.threshold[:, None],
            "X": network.patterns.T.astype(np.float64),
            "shape": np.array(network.shape, dtype=np.float64),
        }
    )


WEIGHT_FORMATS = {
    "csv": Writer(N_("CSV table"), ".csv", "text/csv", _weights_csv),
    "mat": Writer(N_("MATLAB file"), ".mat", MAT_TYPE, _weights_mat),
}


def write_weights(network: Network, format: str) -> bytes:
    return WEIGHT_FORMATS[check_choice("format", format, WEIGHT_FORMATS)].write(network)


def write_flips(
    cue: Cells,
    flips: Flips,
    by_hand: Sequence[bool] = (),
    *,
    first: int = 1,
    decimal_comma: bool = False,
) -> bytes:
    """A CSV line for each change to a (rows, cols) cue, numbered from `first`.

    An edit is no flip, so it repeats the last one's number. Neurons, rows and columns count from 1.
    """
    state, edits = cue.ravel().tolist(), list(by_hand) or [False] * len(flips)
    rows: list[Sequence[object]] = [
        ("flip", "update", "neuron", "row", "column", "value", "energy", "cause")
    ]
    changes = zip(flips.neurons, flips.times, flips.energies, edits, strict=True)
    number = first - 1
    for neuron, time, energy, is_edit in changes:
        number += not is_edit
        state[neuron] *= -1
        row, col = divmod(neuron, cue.shape[-1])
        cause = "edit" if is_edit else "update"
        rows.append((number, time, neuron + 1, row + 1, col + 1, state[neuron], energy, cause))
    return spreadsheet(rows, decimal_comma=decimal_comma)
