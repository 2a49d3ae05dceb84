"""A student's controls over a run: play, step, seek and edit."""

import math
import secrets
import time
from collections.abc import Sequence

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.randomness import MAX_SEED
from hopfield_lab.core.run import Flips
from hopfield_lab.core.setup import Setup
from hopfield_lab.webapp.runs import payloads
from hopfield_lab.webapp.runs.recipe import merged
from hopfield_lab.webapp.runs.timeline import SLICE_UPDATES, Timeline
from hopfield_lab.webapp.web.messages import Payload

News = list[tuple[str, Payload]]
"""Events for the run's owner and its watchers, in order."""

MAX_SPEED = 1_000_000
MOST_FLIPS_A_FRAME = 1000
MOST_SECONDS_A_FRAME = 0.004
MOST_SECONDS_OWED = 1.0


class Player:
    timeline: Timeline

    def __init__(self) -> None:
        self.run_id = ""
        """Empty until a run is loaded."""
        self.playing = False
        self.speed = 20.0
        self.next_flip_at: float | None = None

    def load(self, timeline: Timeline, *, keep_playing: bool = False) -> None:
        self.timeline = timeline
        self.run_id = secrets.token_urlsafe(6)
        self.playing = self.playing and keep_playing

    def restart(self, setup: Setup, *, keep_playing: bool = False) -> None:
        """A new run on the same network."""
        self.load(Timeline(self.timeline.model, setup), keep_playing=keep_playing)

    def go_to_start(self) -> None:
        """A new run from this one's own start."""
        self.restart(self.timeline.setup_again())

    def snapshot(self) -> Payload:
        state = {"run": self.run_id, "playing": self.playing, "speed": self.speed}
        return payloads.snapshot(self.timeline) | state

    def perturb(self, pmax1: float, pmax2: float, seed: int | None) -> None:
        """The first noise uses the setup's seed, as hrec would. Each later one takes the next."""
        setup = self.timeline.setup_again()
        if seed is None:
            used = (setup.pmax1, setup.pmax2) != (1, 1)
            seed = (self.timeline.seed + used) % (MAX_SEED + 1)
        self.restart(merged(setup, {"pmax1": pmax1, "pmax2": pmax2, "seed": seed, "cue": None}))

    def set_cells(self, cells: Sequence[int], value: int) -> None:
        state = self.timeline.run.state
        self.invert(tuple(cell for cell in sorted(set(cells)) if state[cell] != value))

    def invert(self, cells: tuple[int, ...]) -> None:
        """In mid-run this is an edit in the log. Before or after a run it makes a new cue."""
        timeline = self.timeline
        if not cells:
            return
        if self._can_log_edit(len(cells)):
            timeline.edit(cells, None, 0)
        elif self._is_mid_run():
            self.restart(timeline.setup_from_here(cells), keep_playing=True)
        else:
            setup = timeline.setup_again().changed(cue=timeline.bits_with(cells), drawn=True)
            self.restart(setup, keep_playing=True)

    def heat(self, temperature: float, cool_down: int) -> None:
        """After a run, its result is the cue of the next: heat is the way out of a false memory."""
        timeline = self.timeline
        if self._can_log_edit(0):
            timeline.edit((), temperature, cool_down)
            return
        setup = timeline.setup_from_here(()) if self._is_mid_run() else timeline.setup_again()
        if timeline.run.stop and (timeline.run.state != timeline.cue).any():
            setup = setup.changed(cue=timeline.bits_with(()), drawn=False)
        sweep = setup.since // timeline.cue.size
        heated = setup.changed(temperature=temperature, cool_down=cool_down, cool_from=sweep)
        self.restart(heated, keep_playing=True)

    def _is_mid_run(self) -> bool:
        timeline = self.timeline
        has_begun = timeline.setup.checkpoint is not None or not timeline.is_at_start
        return has_begun and not timeline.run.stop

    def _can_log_edit(self, cells: int) -> bool:
        timeline = self.timeline
        return self._is_mid_run() and not timeline.is_at_start and timeline.has_room_for(cells)

    def play(self, speed: float | None) -> None:
        """Play on, or from the beginning if the run is over."""
        if self.timeline.run.stop:
            earliest = self.timeline.recipe().rewound().setup
            if earliest == self.timeline.setup:
                self.timeline.seek(0)
            else:
                self.restart(earliest)
        self.playing, self.speed, self.next_flip_at = True, speed or self.speed, None

    def seek(self, seq: int, run_id: str | None) -> None:
        if run_id not in (None, self.run_id):
            raise InputError("That run has been replaced by a newer one.", code="stale")
        self.timeline.seek(seq)
        self.playing = False

    def go_back(self, seq: int, run_id: str | None) -> None:
        """To the flip that the student saw, unless that run has since been replaced."""
        if run_id in (None, self.run_id):
            self.timeline.rewind(min(seq, len(self.timeline.flips)))

    def step_flip(self) -> News:
        self.playing = False
        return self._advance(1)[1]

    def step_update(self) -> News:
        self.playing = False
        if self.timeline.run.stop:
            return []
        return self._news(self.timeline.advance(updates=1))

    def frame(self, now: float, ahead: float = 0) -> News:
        """Make the flips that are due by `now`, or within `ahead` seconds of it."""
        due_from = max(self.next_flip_at or now, now - MOST_SECONDS_OWED)
        # The small extra keeps rounding from costing a flip that is due exactly now.
        owed = math.floor((now + ahead - due_from) * self.speed + 1e-6) + 1
        if self.speed >= MAX_SPEED:
            owed = MOST_FLIPS_A_FRAME
        made, news = self._advance(min(owed, MOST_FLIPS_A_FRAME))
        # A synchronous step takes one flip's time, however many cells it changes.
        steps = len(set(made.times)) if self.timeline.setup.order == "synchronous" else len(made)
        self.next_flip_at = due_from + steps / self.speed
        return news

    def _advance(self, flips: int) -> tuple[Flips, News]:
        """Up to `flips`, but never for so long that other students would notice."""
        timeline, made = self.timeline, Flips()
        if timeline.run.stop and not self.playing:
            return made, []
        deadline = time.perf_counter() + MOST_SECONDS_A_FRAME
        while len(made) < flips and not timeline.run.stop:
            # Filling the log exactly gives every replay the same checkpoints.
            most_flips, most_updates = timeline.room()
            wanted = min(flips - len(made), 64, most_flips)
            made.extend(timeline.advance(wanted, min(SLICE_UPDATES, most_updates)))
            if timeline.is_full() or time.perf_counter() > deadline:
                break
        return made, self._news(made)

    def _news(self, made: Flips) -> News:
        timeline, news = self.timeline, []
        if made:
            news.append(("flips", payloads.flips(timeline, made, self.run_id)))
        if timeline.run.stop:
            self.playing = False
            news.append(("settled", payloads.settled(timeline, self.run_id)))
        elif timeline.is_full():
            self.restart(timeline.setup_from_here(), keep_playing=True)
            news.append(("snapshot", self.snapshot()))
        return news
