"""The trials behind a row. None was kept: each is run again from its number."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.experiments.endings import Ending, endings, outcome
from hopfield_lab.core.experiments.experiment import Experiment, Pick
from hopfield_lab.core.experiments.starts import NO_ORIGINAL
from hopfield_lab.core.patterns import Cells, Numbers
from hopfield_lab.core.setup import SHARED_FIELDS
from hopfield_lab.core.verdict import Verdict, judge

FEWEST_TO_SEARCH = 64


@dataclass(frozen=True)
class Trial:
    """`setup` has the fields of a link to the lab. `names` are those that the verdict refers to."""

    setup: dict[str, Any]
    cue: Cells
    state: Cells
    verdict: Verdict
    names: list[str]
    flips: int


def find_trials(
    experiment: Experiment, pick: Pick, after: int = 0, most: int = 12
) -> tuple[list[Trial], int | None]:
    """Up to `most` of the picked trials, and the `after` for the next ones, or None at the end.

    A call runs about one chunk, so it may find none. An outcome is a verdict's kind, "inverse:3",
    an ending's name, or "failed" for all that did not end on their original.
    """
    plan = experiment.plan(experiment.settings["trials"])
    blocks = [plan[at] for at in pick.blocks if 0 <= at < len(plan)]
    points = range(pick.first, pick.first + pick.count)
    if not (blocks and points and all(0 <= points[0] <= points[-1] < b.points for b in blocks)):
        raise InputError("pick names no trials of this experiment.")
    place = after = max(after, pick.skip)
    for block in blocks:
        if place < block.rounds * pick.count:
            break
        place -= block.rounds * pick.count
    else:
        return [], None

    span = max(experiment.chunk_size(block), FEWEST_TO_SEARCH) if pick.outcome else most
    turns = np.arange(place, min(place + span, block.rounds * pick.count))
    trials = turns // pick.count * block.points + pick.first + turns % pick.count
    starts = experiment.starts(block, trials)
    network, runs = block.network(), block.recall(starts.cues, trials)

    def matching(ending: Ending) -> Numbers:
        originals = starts.originals[ending.runs]
        fitting = [each for each in set(originals.tolist()) if _fits(pick.outcome, ending, each)]
        return ending.runs[np.isin(originals, fitting)]

    matches = [matching(ending) for ending in endings(network.patterns, runs)]
    rows = np.sort(np.concatenate(matches))[:most].tolist()
    found = []
    shared = {name: getattr(block.setup, name) for name in (*SHARED_FIELDS, "seed")}
    for row in rows:
        original = None if starts.originals[row] == NO_ORIGINAL else int(starts.originals[row])
        verdict = judge(network.patterns, runs.states[row], original, str(runs.stops[row]))
        setup = {**shared, "trial": int(trials[row]), **starts.setup(row, block.names)}
        cue, state = (each[row].reshape(network.shape) for each in (starts.cues, runs.states))
        found.append(Trial(setup, cue, state, verdict, block.names, int(runs.flips[row])))
    after += rows[-1] + 1 if len(rows) == most else len(trials)
    return found, after if after < sum(each.rounds for each in blocks) * pick.count else None


def _fits(wanted: str, ending: Ending, original: int) -> bool:
    if not wanted:
        return True
    if wanted == "failed":
        return not ending.recalls(original)
    verdict = ending.verdict_from(original)
    return wanted in (verdict.kind, outcome(verdict), ending.name)
