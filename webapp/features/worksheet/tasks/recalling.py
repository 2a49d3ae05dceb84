"""Tasks about ordinary recall: it repairs noise, and its energy only falls."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from hopfield_lab.core.errors import N_, InputError, check_choice
from hopfield_lab.core.patterns import Floats
from hopfield_lab.webapp.features.worksheet.simulator import energy_jumps
from hopfield_lab.webapp.features.worksheet.tasks.base import (
    Answer,
    Field,
    Mistake,
    Right,
    SetOptions,
    SetProblem,
    Words,
    ending,
    kept,
    run_answer,
)
from hopfield_lab.webapp.runs.recipe import Edit, Recipe

Percent = Annotated[int, Meta(ge=5, le=45)]


class NoiseOptions(SetOptions, frozen=True, kw_only=True):
    noise: Annotated[tuple[Percent, ...], Meta(min_length=1, max_length=41)] = (20, 22, 25, 28)
    """Each student gets one of these percentages."""


class NoisyProblem(SetProblem[NoiseOptions]):
    options_type = NoiseOptions
    takes_run = True

    def add_noise(self, start: str) -> None:
        self.noise = self.random.pick(self.options.noise)
        self.pmax = (100 - self.noise) / 100
        self.setup = self.setup.changed(start=start, pmax1=self.pmax, pmax2=self.pmax)


class Recover(NoisyProblem):
    shows = ("noise",)
    free = ("start", "seed", "pmax1", "pmax2")

    def pose(self) -> None:
        self.names = self.characters()
        self.parts = len(self.names)
        self.add_noise(self.names[0])
        self.given = {"choose": [self.picture(name) for name in self.names], "automatic": True}
        self.steps = [
            Words(
                N_("Choose a character and press Run. Keep the noise at {noise}% or more."),
                noise=self.noise,
            ),
            Words(N_("Recover every one. If a run fails, try new noise.")),
        ]

    def check(self, answer: Answer) -> Right:
        timeline = self.replay(answer)
        setup = timeline.setup
        name = check_choice("start", setup.start, self.names)
        if max(setup.pmax1, setup.pmax2) > self.pmax or not timeline.seq:
            raise Mistake(
                N_("Too little noise. Both sliders must be at {noise}% or more."), noise=self.noise
            )
        if ending(timeline)[0] != "recalled":
            raise Mistake(N_("That run did not end on its original. Try new noise, or less of it."))
        return Right(Words(N_("“{name}” is recovered."), name=name), kept(timeline, name))

    def solve(self) -> list[Answer]:
        return [self._recovery(name) for name in self.names]

    def _recovery(self, name: str) -> Answer:
        runs = (self.simulator.replay(self.setup.changed(start=name, seed=s)) for s in self.draws())
        return run_answer(
            next(run.setup for run in runs if run.seq and ending(run)[0] == "recalled")
        )


REASONS = {
    "hand": N_("My change raised it. The network’s own flips only lower it."),
    "uphill": N_("The network climbs now and then, to get out of a valley."),
    "learnt": N_("My change altered the weights, so the energy is another function."),
    "order": N_("The random order of updates makes it go up and down."),
}
REBUTTALS = {
    "uphill": N_("Step through the run: does any flip of the network’s own raise the energy?"),
    "learnt": N_("Clicking changes the state. The weights were set by training, and stay."),
    "order": N_("In any order, a neuron flips only to side with its net input. Can that raise E?"),
}
READING_ERROR = 0.06


class Energy(NoisyProblem):
    tries = 3
    shows = ("drawing", "steps", "charts", "inspector")

    def pose(self) -> None:
        self.add_noise(self.random.pick(self.characters()))
        for seed in self.draws():
            self.setup = self.setup.changed(seed=seed % 10**6)
            if self.simulator.replay(self.setup).seq >= 2:
                break
        self.steps = [
            Words(N_("Run or step part of the way, pause, and write down the energy.")),
            Words(N_("Click some cells that were right, and write down the energy again.")),
            Words(N_("Let the run finish, and look at the curve.")),
        ]
        # The letters, unlike the reasons' names, do not tell the page which one is right.
        self.reasons = dict(zip("abcd", self.random.shuffled(list(REASONS)), strict=True))
        choices = {letter: REASONS[reason] for letter, reason in self.reasons.items()}
        self.fields = (
            Field("before", Words(N_("Energy before"))),
            Field("after", Words(N_("Energy after"))),
            Field("why", Words(N_("Why does the curve go up there?")), "choice", choices),
        )

    def check(self, answer: Answer) -> Right:
        if answer.recipe and answer.recipe.setup.cue:
            raise InputError(
                "Cells were changed before or after the run, not during it. Press “Reset the lab”."
            )
        timeline = self.replay(answer, edits_allowed=True)
        jumps = energy_jumps(timeline).values()
        if not jumps:
            raise InputError("No cell was changed during this run. Pause it midway, then click.")
        rises = [jump for jump in jumps if jump[1] > jump[0]]
        if not rises:
            raise InputError("Your change did not raise the energy. Spoil cells that were right.")
        typed = np.array([answer.number("before"), answer.number("after")])

        def fits(pair: Floats) -> bool:
            return bool((np.abs(np.subtract(rises, pair)).max(axis=1) <= READING_ERROR).any())

        if not fits(typed):
            if fits(-np.abs(typed)):
                raise InputError("Keep the minus signs: these energies are negative.")
            if fits(typed[::-1]):
                raise Mistake(N_("The two energies are swapped. −30 is higher than −40."))
            raise Mistake(
                N_("Those are not this run’s energies. Read them before and after your clicks.")
            )
        if (reason := self.reasons[answer.values["why"]]) != "hand":
            raise Mistake(REBUTTALS[reason])
        return Right(Words(N_("Right. Only a push from outside goes uphill.")), kept(timeline))

    def solve(self) -> list[Answer]:
        # Undoing the first flip is sure to raise the energy, by what that flip had saved.
        flips = self.simulator.replay(self.setup).flips
        edits = (Edit(time=flips.times[0], seq=1, cells=(flips.neurons[0],)),)
        before, after = energy_jumps(self.simulator.replay(self.setup, edits))[1]
        why = next(letter for letter, reason in self.reasons.items() if reason == "hand")
        values = {"before": f"{before:.2f}", "after": f"{after:.2f}", "why": why}
        return [Answer(values, Recipe(setup=self.setup, edits=edits))]
