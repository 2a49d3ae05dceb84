"""95% intervals. They take whole-number totals, so that the order of adding cannot matter."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean

Z = 1.959964
Estimate = tuple[float, float, float]
"""A value, and the low and high ends of its interval."""


def student(freedom: int) -> float:
    """Student's t at 97.5%, by its expansion in 1/freedom."""
    if freedom < 3:
        return (12.706, 4.303)[freedom - 1]
    return Z + 2.37227 / freedom + 2.8225 / freedom**2 + 2.5558 / freedom**3 + 2.2 / freedom**4


def share(successes: float, trials: float) -> Estimate:
    """Wilson's interval, which stays honest near 0 and 1."""
    centre = (successes + Z**2 / 2) / (trials + Z**2)
    half = Z * sqrt(successes * (trials - successes) / trials + Z**2 / 4) / (trials + Z**2)
    return _rounded(successes / trials, max(centre - half, 0), min(centre + half, 1))


def mean(total: int, squares: int, count: int, scale: float) -> Estimate:
    """Student's interval for a mean of whole numbers, each then divided by `scale` into ±1."""
    value = total / count / scale
    if count < 2:
        return _rounded(value, -1, 1)
    error = sqrt((count * squares - total**2) / (count - 1)) / count / scale
    half = student(count - 1) * error
    return _rounded(value, max(value - half, -1), min(value + half, 1))


def share_over_sets(shares: Sequence[float], trials: int) -> Estimate:
    """Trials on one set of patterns are alike, so together they count as fewer than they are.

    The spread between the sets says how many (the effective sample size of survey statistics).
    """
    value, sets = fmean(shares), len(shares)
    if sets < 2:
        return _rounded(value, 0, 1)
    variance = sum((each - value) ** 2 for each in shares) / (sets - 1) / sets
    effective = min(value * (1 - value) / variance, trials) if variance > 1e-18 else trials
    effective *= (Z / student(sets - 1)) ** 2
    return share(value * effective, effective)


def exact(value: float) -> Estimate:
    return _rounded(value, value, value)


def columns(name: str, estimate: Estimate) -> dict[str, float]:
    return dict(zip(column_names(name), estimate, strict=True))


def column_names(name: str) -> tuple[str, str, str]:
    return name, f"{name}_low", f"{name}_high"


def _rounded(value: float, low: float, high: float) -> Estimate:
    return round(float(value), 6), round(float(low), 6), round(float(high), 6)
