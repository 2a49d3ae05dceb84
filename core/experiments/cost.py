"""Rough seconds of one core, fitted to benchmarks/batch.py. They set budgets and chunk sizes.

A rule that is not named here is costed by whether it has weights.
"""

from hopfield_lab.core.experiments.block import Block
from hopfield_lab.core.fast.training import PERCEPTRON_BUDGET, PERCEPTRON_EPOCHS
from hopfield_lab.core.rules import RULES

NANOSECOND = 1e-9
VERDICT = 3e-4
"""Naming one state that is not a stored pattern."""


def is_overloaded(block: Block) -> bool:
    count, size = block.dimensions
    return count > size * RULES[block.setup.rule].most_load


def sweeps(block: Block) -> float:
    """A run's work, in first sweeps. Later sweeps are cheap, unless it is hot or overloaded."""
    count, size = block.dimensions
    # Far from every memory, a run in a large Hebb network wanders for a long time.
    wandering = min((count * size) ** 0.5 / 50, 18) if block.setup.rule == "hebb" else 1
    cold = min(1.5 + max(wandering, 5 * is_overloaded(block)), block.setup.max_sweeps)
    if not block.setup.temperature:
        return cold
    return cold + 2 * min(block.setup.cool_down or block.setup.max_sweeps, block.setup.max_sweeps)


def trial(block: Block) -> float:
    count, size = block.dimensions
    if block.setup.rule == "hebb":
        visit = 25 + 0.9 * count
    else:
        visit = 50 + (0.45 * size if RULES[block.setup.rule].has_weights else 5 * count)
    return sweeps(block) * size * visit * NANOSECOND


def chunk(block: Block) -> float:
    """What a batch costs however few trials it has."""
    visit = 3000 if RULES[block.setup.rule].has_weights else 15_000
    return 1e-3 + sweeps(block) * block.dimensions[1] * visit * NANOSECOND


def energy(block: Block) -> float:
    """Drawing one state of the landscape, and finding its energy."""
    count, size = block.dimensions
    by_weights = block.setup.rule != "hebb" and RULES[block.setup.rule].has_weights
    return size * (80 + 0.1 * (size if by_weights else count)) * NANOSECOND


def training(block: Block) -> float:
    count, size = block.dimensions
    if not RULES[block.setup.rule].has_weights:
        return 20 * count * size * NANOSECOND
    if block.setup.rule == "hebb":
        return size**2 * (3 + 0.03 * count) * NANOSECOND
    epoch = count * count * size
    work = size**2 * (10 + 0.2 * count) + 2 * epoch
    if block.setup.rule == "perceptron":
        epochs = min(10 + PERCEPTRON_EPOCHS * count / size, PERCEPTRON_BUDGET / epoch)
        work += epochs * (epoch + 15_000 * count)
    return work * NANOSECOND
