"""Experiments of many trials. To add one, subclass Experiment and give it an entry here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hopfield_lab.core.errors import InputError, check_choice, plain
from hopfield_lab.core.experiments.capacity import Capacity
from hopfield_lab.core.experiments.experiment import Experiment, ExperimentSetup, Tally
from hopfield_lab.core.experiments.landscape import Landscape
from hopfield_lab.core.experiments.listing import Trial, find_trials
from hopfield_lab.core.experiments.outcomes import Attractors, Confusion
from hopfield_lab.core.experiments.recognition import Noise, Thresholds
from hopfield_lab.core.experiments.temperature import Temperature
from hopfield_lab.core.patterns import PatternSet
from hopfield_lab.core.presets import preset
from hopfield_lab.core.setup import SHARED_FIELDS

EXPERIMENTS: dict[str, type[Experiment]] = {
    "noise": Noise,
    "thresholds": Thresholds,
    "confusion": Confusion,
    "capacity": Capacity,
    "attractors": Attractors,
    "temperature": Temperature,
    "landscape": Landscape,
}
BUDGET = 3600
"""Estimated seconds of one core, for Python and the command. The page has a smaller one."""


@dataclass(frozen=True)
class Result:
    """`rows` has a dictionary for each line of the CSV."""

    experiment: Experiment
    tally: Tally
    rows: list[dict[str, Any]]

    def trials(self, row: int, failed: bool = False) -> Iterator[Trial]:
        """The trials behind rows[row], or only those that did not end on their original."""
        pick = self.experiment.table(self.tally)[row].pick
        after: int | None = 0
        while pick and after is not None:
            wanted = replace(pick, outcome=pick.outcome or ("failed" if failed else ""))
            found, after = find_trials(self.experiment, wanted, after, 256)
            yield from (each for each in found if not failed or each.verdict.kind != "recalled")


def run_experiment(
    name: str,
    patterns: str | PatternSet = "lab",
    *,
    budget: float = BUDGET,
    chunk_size: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    **options: Any,
) -> Result:
    """`options` are the experiment's settings, and a Setup's fields such as rule and seed."""
    chosen = {key: plain(options.pop(key)) for key in {*SHARED_FIELDS, "seed"} & options.keys()}
    chosen["off"] = tuple(np.ravel(chosen.get("off", ())).tolist())
    set_name, given = (patterns, preset(patterns)) if isinstance(patterns, str) else ("", patterns)
    if not isinstance(given, PatternSet):
        raise InputError("patterns must be a preset's name, or a PatternSet(cells, names).")
    kind = EXPERIMENTS[check_choice("experiment", name, EXPERIMENTS)]
    experiment = kind(ExperimentSetup(patterns=set_name, **chosen), options, given)
    experiment.check_budget(plain(budget))
    tally: Tally = {}
    done, total = 0, experiment.total
    for chunk in experiment.chunks(plain(chunk_size)):
        experiment.add(tally, experiment.run(chunk))
        done += len(chunk.trials)
        progress(done, total)
    return Result(experiment, tally, [row.values for row in experiment.table(tally)])
