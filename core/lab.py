"""The two functions of the original MATLAB lab."""

from numpy.typing import ArrayLike

from hopfield_lab.core import hopfield
from hopfield_lab.core.dynamics import MAX_SWEEPS
from hopfield_lab.core.errors import check_whole
from hopfield_lab.core.network import WeightNetwork
from hopfield_lab.core.noise import perturb
from hopfield_lab.core.patterns import Cells
from hopfield_lab.core.presets import preset
from hopfield_lab.core.randomness import check_seed, shuffled
from hopfield_lab.core.rules import train


def hinit() -> tuple[Cells, ...]:
    """zero, unu, doi, trei, patru, sase, punct, noua (each 12×10), and y, which stacks them."""
    y = preset("lab").cells.copy()
    return (*y.copy(), y)


def hrec(
    y: ArrayLike, pmax1: float, pmax2: float, n: int, it: int = 100, seed: int | None = None
) -> tuple[Cells, Cells, Cells]:
    """Store y, damage its n-th pattern (from 1) and run for at most `it` sweeps.

    Returns the recognised, the original and the perturbed pattern.
    """
    network = train(y, "hebb")
    assert isinstance(network, WeightNetwork)
    index = check_whole("n", n, 1, len(network.patterns)) - 1
    seed = check_seed(seed)
    original = network.patterns[index].reshape(network.shape).copy()
    perturbed = perturb(original, pmax1, pmax2, seed)
    sweeps = range(check_whole("it", it, 1, MAX_SWEEPS))
    orders = (shuffled(seed, 0, sweep, network.size).tolist() for sweep in sweeps)
    recognised = hopfield.settle(network.matrix, network.threshold, perturbed.ravel(), orders)
    return recognised.reshape(network.shape), original, perturbed
