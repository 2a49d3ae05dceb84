"""Random numbers addressed by (seed, trial, sweep), so that any moment of any run replays alone.

Shared links depend on every bit of this file, which is why it uses integer arithmetic and none
of NumPy's generators. `trial` may be an array; the result then has one row for each trial.
"""

from functools import lru_cache
from secrets import randbelow
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hopfield_lab.core.errors import InputError, check_whole
from hopfield_lab.core.patterns import Floats, Numbers

Words = NDArray[np.uint32]
Trials = int | NDArray[np.integer[Any]]

MAX_SEED = MAX_TRIAL = 2**32 - 1

# What the numbers are for. Each purpose has a stream of its own.
ORDER, NOISE, HEAT, PATTERNS = range(4)

_64_BITS = 2**64 - 1
_GOLDEN_RATIO = 0x9E3779B97F4A7C15
_HALF = np.array(16, dtype=np.uint32)
_MULTIPLIER = np.array(0x9E3779B1, dtype=np.uint32)


def check_seed(seed: object) -> int:
    """The given seed, or for None a new one that is short enough to read aloud."""
    return randbelow(1_000_000) if seed is None else check_whole("seed", seed, 0, MAX_SEED)


def check_trial(trial: object) -> int:
    return check_whole("trial", trial, 0, MAX_TRIAL)


def check_trials(trials: ArrayLike, count: int) -> Numbers:
    numbers = np.asarray(trials)
    whole = numbers.shape == (count,) and numbers.dtype.kind in "iu"
    if not whole or ((numbers < 0) | (numbers > MAX_TRIAL)).any():
        raise InputError(
            "trials must hold one whole number from 0 to {most} for each of the {count} cues.",
            most=MAX_TRIAL,
            count=count,
        )
    return numbers


def _scramble(x: Any) -> Any:
    """SplitMix64's output function (Steele, Lea and Flood 2014), for an int or a uint64 array."""
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9 & _64_BITS
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB & _64_BITS
    return x ^ (x >> 31)


@lru_cache(maxsize=32)
def _salts(size: int) -> Words:
    counters = np.arange(1, size + 1, dtype=np.uint64) * np.uint64(_GOLDEN_RATIO)
    salts: Words = (_scramble(counters) >> 32).astype(np.uint32)
    return salts


def words(purpose: int, seed: int, trial: Trials, sweep: int, size: int) -> Words:
    """One random 32-bit word for each neuron."""
    run: Any = trial if isinstance(trial, int) else trial.astype(np.uint64)
    counter = (4 * sweep + purpose + 1) * _GOLDEN_RATIO & _64_BITS
    key = _scramble((_scramble(run | seed << 32) + counter) & _64_BITS)
    low, high = key & 0xFFFFFFFF, key >> 32 | 1
    if not isinstance(trial, int):
        low, high = low.astype(np.uint32)[:, None], high.astype(np.uint32)[:, None]
    mixed: Words = _salts(size) ^ low
    mixed *= high
    mixed ^= mixed >> _HALF
    mixed *= _MULTIPLIER
    return mixed


def uniform(purpose: int, seed: int, trial: Trials, sweep: int, size: int) -> Floats:
    """One number for each neuron, strictly between 0 and 1."""
    return (words(purpose, seed, trial, sweep, size) + 0.5) / 2**32


@lru_cache(maxsize=32)
def _index_bits(size: int) -> tuple[Words, Words, Words]:
    mask = np.array(2 ** (size - 1).bit_length() - 1, dtype=np.uint32)
    return np.arange(size, dtype=np.uint32), mask, np.array(~mask)


def shuffled(seed: int, trial: Trials, sweep: int, size: int) -> Words:
    """The neurons in a random order."""
    neurons, low_bits, high_bits = _index_bits(size)
    keys = words(ORDER, seed, trial, sweep, size)
    # With its neuron in the low bits each key is unique, and a plain sort beats argsort.
    keys &= high_bits
    keys |= neurons
    keys.sort()
    keys &= low_bits
    return keys
