"""One run's history: an ordered log of flips and edits, with a cursor that can move along it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable

import numpy as np

from hopfield_lab.core.dynamics import Dynamics
from hopfield_lab.core.errors import InputError
from hopfield_lab.core.network_cache import Model
from hopfield_lab.core.noise import perturb
from hopfield_lab.core.patterns import Cells, from_bits, to_bits
from hopfield_lab.core.randomness import check_seed
from hopfield_lab.core.run import UNLIMITED, Flips, Run, Stop
from hopfield_lab.core.setup import Checkpoint, Setup
from hopfield_lab.core.verdict import Verdict, judge
from hopfield_lab.webapp.runs.recipe import MAX_EDITED_CELLS, MAX_EDITS, Edit, Recipe

# Past either of these a run forgets its log and goes on from a checkpoint,
# so an endless one has bounded memory.
MAX_FLIPS = 20_000
MAX_UPDATES = 500_000
SLICE_UPDATES = 128


class Timeline:
    """The cursor `seq` stands after that many logged flips, and the edits made before the next.

    `cue` is the run's own start. The log begins at `log_start`, after `flips_before` flips.
    """

    def __init__(self, model: Model, setup: Setup) -> None:
        self.model = model
        self.seed = check_seed(setup.seed)
        start = model.patterns.names[0] if setup.start is None else setup.start
        if setup.seed is None or setup.start is None:
            setup = setup.changed(seed=self.seed, start=start)
        self.setup = setup
        self.original, self.original_place = model.original(start)
        if setup.cue is not None:
            self.cue = from_bits(setup.cue, model.network.size, "cue")
        else:
            blank = np.full(model.network.size, -1, dtype=np.int8)
            clean = blank if self.original is None else self.original
            noise_seed = self.seed if setup.noise_seed is None else setup.noise_seed
            self.cue = perturb(clean, setup.pmax1, setup.pmax2, noise_seed, setup.trial)
        self.log_start, self.flips_before = self.cue, 0
        if setup.checkpoint:
            self.log_start = from_bits(setup.checkpoint.state, self.cue.size, "checkpoint")
            self.flips_before = setup.checkpoint.flips
        if setup.order == "synchronous" and setup.since % model.network.size:
            raise InputError("since must be a whole number of sweeps in a synchronous run.")
        self.flips = Flips()
        self.edits: list[Edit] = []
        self.edit_energies: list[float] = []
        """The energy after each edit."""
        self.seq = 0
        self.furthest_time = setup.since
        self.ending: Stop | None = None
        self.run = self._run_from(self.log_start, setup.since)
        self.first_energy = self.run.energy

    @classmethod
    def replay(cls, model: Model, recipe: Recipe, give_way: Callable[[], None]) -> "Timeline":
        """Rebuild a run. It may be long, so `give_way` is called between slices of it."""
        timeline = cls(model, recipe.setup)

        def run_until(time: int) -> None:
            timeline.play_out(give_way, until=time, slack=2)
            if timeline.run.time < time and not timeline.run.stop:
                raise InputError("time is later than any run is kept for.")

        for edit in recipe.edits:
            run_until(edit.time)
            if timeline.run.time != edit.time or timeline.run.stop or timeline.is_at_start:
                raise InputError("edits do not fit this run.")
            timeline.edit(edit.cells, edit.temperature, edit.cool_down)
            give_way()
        run_until(recipe.time)
        if recipe.seq is None:
            return timeline
        seq = min(recipe.seq, timeline.seq)
        if recipe.cursor_time is not None and recipe.cursor_time < timeline.run.time:
            timeline.rewind(seq)
            run_until(recipe.cursor_time)
        elif seq < timeline.seq or not recipe.time:
            timeline.seek(seq)
        return timeline

    def play_out(
        self, give_way: Callable[[], None], until: int = UNLIMITED, slack: int = 1
    ) -> None:
        """Go on until the run ends, reaches that time or fills its log."""
        while not (self.run.stop or self.run.time >= until or self.is_full(slack)):
            self.advance(updates=min(until - self.run.time, SLICE_UPDATES))
            if self.run.time < until:
                give_way()

    def recipe(self) -> Recipe:
        return Recipe(
            setup=self.setup,
            edits=tuple(self.edits),
            time=self.furthest_time,
            seq=self.seq,
            cursor_time=self.run.time,
        )

    @property
    def is_at_start(self) -> bool:
        return self.run.time == self.setup.since

    @property
    def stored_original(self) -> Cells | None:
        """What the run should end on. A pattern that is not stored is only a cue."""
        return None if self.original_place is None else self.original

    @property
    def has_just_flipped(self) -> bool:
        """Whether the last update was a flip. In a finished run, the last flip counts as that."""
        run = self.run
        return self.seq > 0 and (run.stop is not None or self.flips.times[self.seq - 1] == run.time)

    @property
    def last_stayed(self) -> int | None:
        """The neuron that was updated last, if it kept its value."""
        return None if self.has_just_flipped or self.run.stop else self.run.last_updated

    def is_full(self, slack: int = 1) -> bool:
        updates = self.run.time - self.setup.since
        return self.seq >= MAX_FLIPS * slack or updates >= MAX_UPDATES * slack

    def room(self) -> tuple[int, int]:
        """How many more flips and updates would fill the log. Never 0, so a run can go on."""
        updates = self.run.time - self.setup.since
        return max(MAX_FLIPS - self.seq, 1), max(MAX_UPDATES - updates, 1)

    def has_room_for(self, cells: int) -> bool:
        edited = sum(len(edit.cells) for edit in self.edits)
        return len(self.edits) < MAX_EDITS and edited + cells <= MAX_EDITED_CELLS

    def advance(self, flips: int = UNLIMITED, updates: int = UNLIMITED) -> Flips:
        """Move forward. After a seek, the same flips and edits come again."""
        next_edit = next((edit.seq for edit in self.edits if edit.seq > self.seq), UNLIMITED)
        made = self.run.advance(min(flips, next_edit - self.seq), updates)
        known = len(self.flips) - self.seq
        self.flips.extend(made[known:] if known else made)
        self.seq += len(made)
        self.furthest_time = max(self.furthest_time, self.run.time)
        self.ending = self.ending or self.run.stop
        if self.seq == next_edit:
            self.seek(self.seq)
        return made

    def seek(self, seq: int) -> None:
        if seq > len(self.flips):
            raise InputError("seq is past the {length} flips so far.", length=len(self.flips))
        self.rewind(seq)
        if self.ending and seq == len(self.flips) and seq:
            self.run.time, self.run.stop = self.furthest_time, self.ending

    def rewind(self, seq: int) -> None:
        """Stand just after that flip, even if it was the run's last."""
        self.seq = seq = self.step_start(seq) if seq < len(self.flips) else seq
        flipped_at = self.flips.times[seq - 1] if seq else self.setup.since
        edited_at = [edit.time for edit in self.edits if edit.seq == seq]
        last_step = self.flips.neurons[self.step_start(seq - 1) : seq] if seq else []
        time = max([flipped_at, *edited_at])
        self.run = self._run_from(self.state_at(seq), time, [] if edited_at else last_step)
        if seq and not edited_at and self.setup.order != "synchronous":
            self.run.last_updated = last_step[-1]

    def step_start(self, index: int) -> int:
        """The first of the flips that happened together with flip `index` (from 0)."""
        return bisect_left(self.flips.times, self.flips.times[index])

    def state_at(self, seq: int) -> Cells:
        edited = [cell for edit in self.edits if edit.seq <= seq for cell in edit.cells]
        inverted = np.array(self.flips.neurons[:seq] + edited, dtype=np.intp)
        odd = np.bincount(inverted, minlength=self.cue.size) % 2
        return np.where(odd, -self.log_start, self.log_start)

    def dynamics_at(self, time: int) -> Dynamics:
        dynamics = self.setup
        for edit in self.edits[: bisect_right(self.edits, time, key=lambda edit: edit.time)]:
            if edit.temperature is not None:
                sweep = edit.time // self.cue.size
                heat, cool_down = edit.temperature, edit.cool_down
                dynamics = dynamics.changed(temperature=heat, cool_down=cool_down, cool_from=sweep)
        return dynamics

    def edit(self, cells: tuple[int, ...], temperature: float | None, cool_down: int) -> None:
        """Invert cells or change the heat, here and now. What had come after is forgotten."""
        check_neurons(cells, self.cue.size)
        time, seq = self.run.time, self.seq
        edit = Edit(time=time, seq=seq, cells=cells, temperature=temperature, cool_down=cool_down)
        self.edits = [*(each for each in self.edits if each.seq <= seq), edit]
        self.flips = self.flips[:seq]
        self.furthest_time, self.ending = time, None
        self.seek(seq)
        self.edit_energies = [*self.edit_energies[: len(self.edits) - 1], self.run.energy]

    def setup_again(self) -> Setup:
        """A setup for the run's own start, with the present heat."""
        return self._with_present_heat().from_start()

    def setup_from_here(self, inverted: tuple[int, ...] | None = None) -> Setup:
        """A setup that goes on from the cursor with an empty log.

        `inverted` is for an edit that the log has no room for. One of the heat has no cells.
        """
        so_far = Recipe(setup=self.setup, edits=tuple(e for e in self.edits if e.seq <= self.seq))
        checkpoint = Checkpoint(
            state=self.bits_with(inverted or ()),
            flips=self.flips_before + self.seq,
            since=(self.setup.checkpoint or self.setup).since,
            edits=so_far.edit_count + (inverted is not None),
            by_hand=so_far.is_edited or bool(inverted),
        )
        return self._with_present_heat().changed(checkpoint=checkpoint, since=self.run.time)

    def bits_with(self, inverted: tuple[int, ...]) -> str:
        """The present state, with these cells inverted."""
        state = self.run.state.copy()
        state[list(inverted)] *= -1
        return to_bits(state)

    def _with_present_heat(self) -> Setup:
        heat = self.run.dynamics
        if heat is self.setup:
            return self.setup
        return self.setup.changed(
            temperature=heat.temperature, cool_down=heat.cool_down, cool_from=heat.cool_from
        )

    def verdict(self) -> Verdict | None:
        if self.run.stop is None:
            return None
        stored = self.model.network.patterns
        return judge(stored, self.run.state, self.original_place, self.run.stop)

    def _run_from(self, state: Cells, time: int, last_step: list[int] | None = None) -> Run:
        dynamics = self.dynamics_at(time)
        network = self.model.network
        return Run(network, state, dynamics, self.seed, self.setup.trial, time, last_step)


def check_neurons(neurons: tuple[int, ...], size: int, field: str = "cells") -> None:
    if max(neurons, default=0) >= size:
        raise InputError("{field} must be from 0 to {last}.", field=field, last=size - 1)
