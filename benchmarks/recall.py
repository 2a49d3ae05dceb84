"""One recall, against hopfieldkit.

Both get the same random patterns and the same cues at 25% noise, on one BLAS thread. They take
turns for several rounds, and the best CPU time of each is kept. Training is not timed.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import time
from collections.abc import Callable
from functools import partial

from hopfieldkit import HopfieldNetwork

from hopfield_lab.core import perturb, recall, train
from hopfield_lab.core.noise import random_patterns
from hopfield_lab.core.patterns import Cells

SIZES = [(120, 8, 400), (1024, 60, 40), (4096, 200, 8)]
ROUNDS = 7


def seconds_each(run: Callable[..., object], cues: list[Cells]) -> float:
    began = time.process_time()
    for seed, cue in enumerate(cues):
        run(cue, seed=seed)
    return (time.process_time() - began) / len(cues)


def main() -> None:
    print(f"{'N':>6} {'P':>4} {'ours, µs':>10} {'hopfieldkit, µs':>16} {'ratio':>6}")
    for size, count, trials in SIZES:
        patterns = random_patterns(count, (size,), seed=size)
        cues = [perturb(patterns[trial % count], 0.75, 0.75, trial) for trial in range(trials)]
        rivals = partial(recall, train(patterns)), HopfieldNetwork(size).fit(patterns * 1.0).recall
        rounds = [[seconds_each(run, cues) for run in rivals] for _ in range(ROUNDS)]
        ours, theirs = map(min, zip(*rounds, strict=True))
        print(
            f"{size:>6} {count:>4} {ours * 1e6:>10.0f} {theirs * 1e6:>16.0f} {theirs / ours:>6.1f}"
        )


if __name__ == "__main__":
    main()
