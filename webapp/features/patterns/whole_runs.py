"""Runs made in one go, to compare the rules or to go into a file."""

from collections.abc import Iterator
from itertools import groupby

from hopfield_lab.core.patterns import to_bits
from hopfield_lab.core.run import Flips
from hopfield_lab.webapp.runs import payloads
from hopfield_lab.webapp.runs.recipe import Edit
from hopfield_lab.webapp.runs.timeline import Timeline
from hopfield_lab.webapp.web.messages import Payload


def outcome(timeline: Timeline) -> Payload:
    """The verdict is None if the run was still going when its log was full."""
    return {
        "stable": timeline.model.stable,
        "cue": to_bits(timeline.log_start),
        "neurons": timeline.flips.neurons,
        "times": timeline.flips.times,
        "verdict": payloads.verdict(timeline),
    }


def changes(timeline: Timeline) -> tuple[Flips, list[bool]]:
    """Every change to `timeline.log_start` in order, and whether each was made by hand."""
    log, by_hand = Flips(), []
    state, done = timeline.log_start.copy(), 0
    for edit in [*timeline.edits, Edit(time=0, seq=len(timeline.flips))]:
        made = timeline.flips[done : edit.seq]
        log.extend(made)
        by_hand += [False] * len(made) + [True] * len(edit.cells)
        done = edit.seq
        for neuron in [*made.neurons, *edit.cells]:
            state[neuron] *= -1
        if count := len(edit.cells):
            energy = timeline.model.network.energy(state)
            log.extend(Flips(list(edit.cells), [energy] * count, [edit.time] * count))
    return log, by_hand


def steps(log: Flips, by_hand: list[bool]) -> Iterator[list[int]]:
    """The neurons that changed together: one flip, a synchronous step or a stroke."""
    for _, places in groupby(range(len(log)), lambda at: (log.times[at], by_hand[at])):
        yield [log.neurons[at] for at in places]
