"""Rough seconds of one core, fitted to benchmarks/batch.py. They set budgets and chunk sizes.

A rule that is not named here is costed by whether it has weights.
"""

from hopfield_lab.core.experiments.subject import Subject
from hopfield_lab.core.rules import PERCEPTRON_BUDGET, PERCEPTRON_EPOCHS, RULES

NANOSECOND = 1e-9
VERDICT = 3e-4
"""Naming one state that is not a stored pattern."""


def is_overloaded(subject: Subject) -> bool:
    count, size = subject.dimensions
    return count > size * RULES[subject.rule].most_load


def sweeps(subject: Subject) -> float:
    """A run's work, in first sweeps. Later sweeps are cheap, unless it is hot or overloaded."""
    count, size = subject.dimensions
    # Far from every memory, a run in a large Hebb network wanders for a long time.
    wandering = min((count * size) ** 0.5 / 50, 18) if subject.rule == "hebb" else 1
    cold = min(1.5 + max(wandering, 5 * is_overloaded(subject)), subject.max_sweeps)
    if not subject.temperature:
        return cold
    return cold + 2 * min(subject.cool_down or subject.max_sweeps, subject.max_sweeps)


def trial(subject: Subject) -> float:
    count, size = subject.dimensions
    if subject.rule == "hebb":
        visit = 25 + 0.9 * count
    else:
        visit = 50 + (0.45 * size if RULES[subject.rule].has_weights else 5 * count)
    return sweeps(subject) * size * visit * NANOSECOND


def chunk(subject: Subject) -> float:
    """What a batch costs however few trials it has."""
    visit = 3000 if RULES[subject.rule].has_weights else 15_000
    return 1e-3 + sweeps(subject) * subject.dimensions[1] * visit * NANOSECOND


def energy(subject: Subject) -> float:
    """Drawing one state of the landscape, and finding its energy."""
    count, size = subject.dimensions
    by_weights = subject.rule != "hebb" and RULES[subject.rule].has_weights
    return size * (80 + 0.1 * (size if by_weights else count)) * NANOSECOND


def training(subject: Subject) -> float:
    count, size = subject.dimensions
    if not RULES[subject.rule].has_weights:
        return 20 * count * size * NANOSECOND
    if subject.rule == "hebb":
        return size**2 * (3 + 0.03 * count) * NANOSECOND
    epoch = count * count * size
    work = size**2 * (10 + 0.2 * count) + 2 * epoch
    if subject.rule == "perceptron":
        epochs = min(10 + PERCEPTRON_EPOCHS * count / size, PERCEPTRON_BUDGET / epoch)
        work += epochs * (epoch + 15_000 * count)
    return work * NANOSECOND
