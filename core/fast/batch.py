"""Many runs at once. Each is exactly the run that `recall` makes with the same trial number."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hopfield_lab.core.dynamics import Dynamics
from hopfield_lab.core.errors import InputError
from hopfield_lab.core.fast.sweeps import asynchronous_sweep, sums_and_needs
from hopfield_lab.core.network import Network
from hopfield_lab.core.patterns import Cells, Numbers, from_mask
from hopfield_lab.core.randomness import check_seed, check_trials

# A group's working arrays stay near the processor's cache, however many cues there are.
CELLS_IN_A_GROUP = 2**18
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
    dynamics = Dynamics(
        order=order, tie=tie, temperature=temperature, cool_down=cool_down, max_sweeps=max_sweeps
    )
    return run_many(network, cues, dynamics, check_seed(seed), trials)


def run_many(
    network: Network, cues: ArrayLike, dynamics: Dynamics, seed: int, trials: ArrayLike | None
) -> Recalls:
    states = network.flat(cues, "cues")
    shape = np.asarray(cues).shape
    if states.ndim == 1 and shape[0] == 1 and len(shape) > 1:
        states = states[None]
    if states.ndim != 2:
        raise InputError("cues must be a stack of patterns. For one, use recall.")
    numbers = np.arange(len(states)) if trials is None else check_trials(trials, len(states))

    batch = _Batch(network, states, dynamics, seed, numbers)
    running: Numbers = np.arange(len(states))
    group = max(CELLS_IN_A_GROUP // network.size, FEWEST_IN_A_GROUP)
    for sweep in range(dynamics.max_sweeps):
        # Groups are formed anew for each sweep, so that the few slow runs end up together.
        groups = np.array_split(running, -(-len(running) // group))
        running = np.concatenate([batch.sweep(runs, sweep) for runs in groups])
        if not running.size:
            break
    return Recalls(states.reshape(shape), batch.stops, batch.flips, batch.sweeps, seed)


class _Batch:
    """The runs of one call. Their `states` change in place."""

    def __init__(
        self, network: Network, states: Cells, dynamics: Dynamics, seed: int, trials: Numbers
    ) -> None:
        self.network = network
        self.states = states
        self.dynamics = dynamics
        self.seed = seed
        self.trials = trials
        self.stops = np.full(len(states), "limit", dtype="U6")
        self.flips = np.zeros(len(states), dtype=np.int64)
        self.sweeps = np.zeros(len(states), dtype=np.int64)
        self.last_step = np.zeros(states.shape, dtype=np.bool_)

    def sweep(self, runs: Numbers, sweep: int) -> Numbers:
        """Take these runs through one sweep. Returns those that have not stopped."""
        network, dynamics = self.network, self.dynamics
        self.sweeps[runs] = sweep + 1
        states = self.states.take(runs, axis=0)
        heat = dynamics.heat(network.size, self.seed, self.trials[runs], sweep)
        sums, need = sums_and_needs(network, states, dynamics.tie, heat)
        step = sums * states < need

        # A cold sweep changes nothing exactly when no neuron wants to flip at its start.
        if heat is None and not (moving := step.any(axis=1)).all():
            self.stops[runs[~moving]] = "stable"
            runs, states, sums, step = runs[moving], states[moving], sums[moving], step[moving]
            need = need[moving] if need.ndim else need
            if not runs.size:
                return runs

        if dynamics.order != "synchronous":
            order = dynamics.visiting_order(network.size, self.seed, self.trials[runs], sweep)
            step = asynchronous_sweep(
                network, states, sums, need, order, int(np.count_nonzero(step))
            )
        self.states[runs] = states * from_mask(~step)
        self.flips[runs] += step.view(np.uint8).sum(axis=1, dtype=np.uint16)
        if dynamics.order != "synchronous":
            return runs

        # Flipping the same neurons twice leads back, and without heat it always will.
        cold = dynamics.temperature_at(max(sweep - 1, 0)) == 0
        back = (step == self.last_step[runs]).all(axis=1) & cold
        self.last_step[runs] = step
        self.stops[runs[back]] = "cycle"
        going: Numbers = runs[~back]
        return going
