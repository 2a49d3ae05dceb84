"""Many runs at once. Each is exactly the run that `recall` makes with the same trial number."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hopfield_lab.core.activation import Dynamics
from hopfield_lab.core.errors import InputError
from hopfield_lab.core.network import Network
from hopfield_lab.core.patterns import Cells, Numbers
from hopfield_lab.core.randomness import MAX_TRIAL, check_seed
from hopfield_lab.core.sweeps import needed_support, sweep_in_turn

STOPS = np.array(["stable", "cycle", "limit"])
STABLE, CYCLE, LIMIT = range(3)

# A group's working arrays stay near the processor's cache, however many cues there are.
CELLS_IN_A_GROUP = 2**19
FEWEST_IN_A_GROUP = 512


@dataclass(frozen=True, slots=True)
class Recalls:
    """Finished runs, one row for each. `flips` and `sweeps` are counts."""

    states: Cells
    stops: NDArray[np.str_]
    flips: NDArray[np.int64]
    sweeps: NDArray[np.int64]
    seed: int


def recall_many(
    network: Network,
    cues: ArrayLike,
    seed: int | None = None,
    order: str = "random",
    tie: str = "keep",
    temperature: float = 0.0,
    max_sweeps: int = 100,
    *,
    cool_down: int = 0,
    trials: ArrayLike | None = None,
) -> Recalls:
    """Run from each cue. Row k is `recall(..., trial=k)`, or `trial=trials[k]` if given."""
    states = network.flat(cues, "cues")
    if states.ndim == 1 and np.shape(cues)[0] == 1 and np.ndim(cues) > 1:
        states = states[None]
    if states.ndim != 2:
        raise InputError("cues must be a stack of patterns. For one, use recall.")
    dynamics = Dynamics(order, tie, temperature, max_sweeps, cool_down)
    seed = check_seed(seed)
    numbers = _trial_numbers(trials, len(states))

    groups = -(-len(states) // max(CELLS_IN_A_GROUP // network.size, FEWEST_IN_A_GROUP))
    parts = zip(np.array_split(states, groups), np.array_split(numbers, groups), strict=True)
    tallies = [_run_group(network, part, dynamics, seed, its) for part, its in parts]
    stops, flips, sweeps = np.concatenate(tallies, axis=1)
    return Recalls(states.reshape(np.shape(cues)), STOPS[stops], flips, sweeps, seed)


def _trial_numbers(trials: ArrayLike | None, count: int) -> Numbers:
    numbers = np.arange(count) if trials is None else np.asarray(trials)
    whole = numbers.shape == (count,) and numbers.dtype.kind in "iu"
    if not whole or numbers.min() < 0 or numbers.max() > MAX_TRIAL:
        raise InputError(
            "trials must hold one whole number from 0 to {most} for each of the {count} cues.",
            most=MAX_TRIAL,
            count=count,
        )
    return numbers


def _run_group(
    network: Network, finals: Cells, dynamics: Dynamics, seed: int, trials: Numbers
) -> Numbers:
    """Turn the cues in `finals` into final states. Returns rows of stops, flips and sweeps."""
    stops, flips, sweeps = tally = np.zeros((3, len(finals)), dtype=np.int64)
    stops[:], sweeps[:] = LIMIT, dynamics.max_sweeps
    running, states = np.arange(len(finals)), finals.copy()
    last_step = np.zeros(finals.shape, dtype=np.bool_)

    for sweep in range(dynamics.max_sweeps):
        sums = network.sums(states)
        need = needed_support(network, states, dynamics.bars(network, seed, trials[running], sweep))
        support = sums * states
        step = support < need

        # A cold sweep changes nothing exactly when no neuron wants to flip at its start.
        if dynamics.temperature_at(sweep) == 0 and not (moving := step.any(axis=1)).all():
            rested = running[~moving]
            stops[rested], sweeps[rested], finals[rested] = STABLE, sweep + 1, states[~moving]
            running, states, sums, step = (a[moving] for a in (running, states, sums, step))
            need = need[moving] if need.ndim else need
        if not running.size:
            break

        if dynamics.order != "synchronous":
            order = dynamics.visiting_order(network.size, seed, trials[running], sweep)
            step = sweep_in_turn(network, states, sums, need, order, np.count_nonzero(step))
        states ^= step * np.int8(-2)  # in two's complement, 1 ^ −2 is −1 and −1 ^ −2 is 1
        flips[running] += step.view(np.uint8).sum(axis=1, dtype=np.uint16)

        if dynamics.order == "synchronous":
            cold = dynamics.temperature_at(max(sweep - 1, 0)) == 0
            back = (step == last_step[running]).all(axis=1) & cold
            last_step[running] = step
            cycled = running[back]
            stops[cycled], sweeps[cycled], finals[cycled] = CYCLE, sweep + 1, states[back]
            running, states = running[~back], states[~back]

    finals[running] = states
    return tally
