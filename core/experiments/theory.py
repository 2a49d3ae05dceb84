"""What theory says of Hebb's rule on random patterns, in a large network."""

from math import erf, erfc, exp, pi, sqrt, tanh

MIXTURES_MELT = 0.46


def one_step_error(load: float, diagonal: bool = False, threshold: float = 0) -> float:
    """The chance that a cell of a stored pattern wants to flip. The load is P/N.

    The cell's own pattern gives it a signal of 1, and a self-connection adds P/N to that.
    """
    return _outvoted(1 + diagonal * load, load, threshold)


def stable_share(load: float, size: int, diagonal: bool = False, threshold: float = 0) -> float:
    """The chance that none does, were the cells independent.

    The power magnifies any error, so the crosstalk is counted as that of P − 1 patterns.
    """
    crosstalk = max(load - 1 / size, 1e-12) * (1 - 1 / size)
    return (1 - _outvoted(1 + diagonal * load, crosstalk, threshold)) ** size


def _outvoted(signal: float, variance: float, threshold: float) -> float:
    """The chance that crosstalk beats a signal. A threshold helps one sign and hurts the other."""
    return sum(erfc((signal + each) / sqrt(2 * variance)) for each in (threshold, -threshold)) / 4


def retrieval_overlap(load: float) -> float:
    """The overlap of the fixed point next to a pattern, or 0 past the capacity of 0.138.

    It is erf(y), for the largest root of y · (√(2·load) + 2·exp(−y²)/√π) = erf(y)
    (Amit, Gutfreund and Sompolinsky 1985).
    """

    def load_at(y: float) -> float:
        return (erf(y) / y - 2 * exp(-y * y) / sqrt(pi)) ** 2 / 2

    # load_at peaks at the low end, at the capacity, and falls from there on.
    low, high = 1.511, 10.0
    if round(load, 3) > round(load_at(low), 3):
        return 0.0
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if load_at(middle) > load else (low, middle)
    return erf(low)


def _mean_field(temperature: float, mixed: bool) -> float:
    low, high = 0.0, 1.0
    for _ in range(30):
        m = (low + high) / 2
        pull = tanh(m / temperature)
        if mixed:
            pull = (tanh(3 * m / temperature) + pull) / 4
        low, high = (m, high) if pull > m else (low, m)
    return low


def thermal_overlap(temperature: float) -> float:
    """The largest root of m = tanh(m/T), for a few patterns."""
    return _mean_field(max(temperature, 1e-3), False)


def mixture_overlap(temperature: float) -> float:
    """The root of m = (tanh(3m/T) + tanh(m/T)) / 4, while a mixture of three is stable."""
    return _mean_field(max(temperature, 1e-3), True) if temperature <= MIXTURES_MELT else 0.0
