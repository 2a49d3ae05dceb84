"""recall_many against hopfieldkit, in microseconds of CPU time for each recall, on one core.

Both get the same patterns and the same cues at 25% noise, and run in random order until stable.
hopfieldkit takes the first few of the cues, since it runs them one by one. The two are timed in
turn, and each figure is the best of three. Training is not timed. hopfieldkit's other rule is
not the same as any here, so the other five rules are set beside its time for Hebb's.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from hopfieldkit import HopfieldNetwork

from hopfield_lab.core import perturb, preset, train
from hopfield_lab.core.fast.batch import recall_many
from hopfield_lab.core.noise import random_patterns
from hopfield_lab.core.patterns import Cells
from hopfield_lab.core.rules import RULES

# Patterns, cues for Hebb's rule, cues for the other rules, cues for hopfieldkit.
CASES = [
    (preset("lab").cells.reshape(8, -1), 40_000, 8_000, 200),
    (random_patterns(60, (1024,), 1), 2_400, 300, 30),
    (random_patterns(200, (4096,), 1), 500, 60, 5),
]


def cpu_microseconds(work: Callable[[], object], count: int) -> float:
    start = time.process_time()
    work()
    return (time.process_time() - start) / count * 1e6


def one_by_one(peer: HopfieldNetwork, cues: Cells) -> list[object]:
    return [peer.recall(cue, seed=trial) for trial, cue in enumerate(cues)]


def main(rules: list[str]) -> None:
    print(f"{'N':>5} {'P':>4} {'rule':<12} {'µs':>9} {'hopfieldkit':>12} {'ratio':>7} recalled")
    for patterns, many, fewer, few in CASES:
        count, size = patterns.shape
        originals = patterns[np.arange(many) % count]
        cues = np.array([perturb(each, 0.75, 0.75, 1, k) for k, each in enumerate(originals)])
        peer = partial(one_by_one, HopfieldNetwork(size).fit(patterns), cues[:few])
        for rule in rules:
            used = many if rule == "hebb" else fewer
            ours = partial(recall_many, train(patterns, rule), cues[:used], 1)
            recalled = (ours().states == originals[:used]).all(axis=1).mean()
            times = [(cpu_microseconds(ours, used), cpu_microseconds(peer, few)) for _ in range(3)]
            mine, theirs = np.min(times, axis=0)
            print(
                f"{size:>5} {count:>4} {rule:<12} {mine:>9.1f} {theirs:>12.0f} "
                f"{theirs / mine:>6.0f}× {recalled:>8.3f}",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:] or list(RULES))
