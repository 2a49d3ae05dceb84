"""Tasks in which the student looks for a start that makes the network end somewhere odd."""

from contextlib import suppress
from itertools import product
from typing import ClassVar

import numpy as np

from hopfield_lab.core import recall_many, train
from hopfield_lab.core.errors import N_, InputError
from hopfield_lab.core.patterns import Cells, to_bits
from hopfield_lab.core.randomness import shuffled
from hopfield_lab.core.setup import Setup
from hopfield_lab.core.stability import objections
from hopfield_lab.webapp.features.worksheet.tasks.base import (
    Answer,
    Mistake,
    Options,
    Problem,
    Right,
    SetOptions,
    SetProblem,
    Words,
    distinct_memories,
    ending,
    kept,
    run_answer,
    unsolvable,
)


class NoiseHunt(SetProblem[SetOptions]):
    """The start comes from the student's own noise, so a copied picture is of no use."""

    takes_run = True
    shows = ("noise", "charts")
    free = ("seed", "pmax1", "pmax2")
    useful_pmax: ClassVar[float]

    def choose_start(self) -> str:
        name = self.random.pick(self.characters())
        self.setup = self.setup.changed(start=name, pmax1=0.9, pmax2=0.9)
        return name

    def solve(self) -> list[Answer]:
        setup = self.setup.changed(pmax1=self.useful_pmax, pmax2=self.useful_pmax)
        for seed in self.draws():
            answer = run_answer(setup.changed(seed=seed))
            with suppress(Mistake):
                self.check(answer)
                break
        return [answer]


class Inverse(NoiseHunt):
    useful_pmax = 0.15

    def pose(self) -> None:
        self.steps = [
            Words(
                N_("Use noise to make a run end in the inverse of “{name}”."),
                name=self.choose_start(),
            ),
            Words(N_("The start must not be that inverse already.")),
        ]

    def check(self, answer: Answer) -> Right:
        timeline = self.replay(answer)
        inverse = -self.simulator.original(self.setup)
        if (timeline.cue == inverse).all():
            raise Mistake(N_("That start is the inverse already. Leave the network some work."))
        if (timeline.run.state == inverse).all():
            praise = N_("Right. The weights hold every memory’s negative, for free.")
            return Right(Words(praise), kept(timeline))
        kind, name = ending(timeline)
        if kind == "inverse":
            raise Mistake(N_("That is the inverse of “{name}”, another character."), name=name)
        if kind == "recalled":
            raise Mistake(
                N_("It was repaired. How many cells must be wrong to favour the inverse?")
            )
        raise Mistake(N_("It lost its way. Make the start look more like the inverse."))


class Spurious(NoiseHunt):
    useful_pmax = 0.5

    def pose(self) -> None:
        self.steps = [
            Words(
                N_("Add noise to “{name}” until a run ends in a state that nobody stored."),
                name=self.choose_start(),
            ),
            Words(N_("A mixture counts. An inverse does not.")),
        ]

    def check(self, answer: Answer) -> Right:
        timeline = self.replay(answer)
        kind, name = ending(timeline)
        if kind in ("spurious", "mixture"):
            praise = N_("Right. It is a valley of the energy that no memory asked for.")
            return Right(Words(praise), kept(timeline))
        if kind == "inverse":
            raise Mistake(N_("That is an inverse. Try a start that resembles nothing at all."))
        raise Mistake(
            N_("It ended on the memory “{name}”. Which noise leaves no trace of the original?"),
            name=name,
        )


ATTEMPTS = 40
MOST_GIVEN = 8


class Morph(SetProblem[SetOptions]):
    """The pass mark is a number of clicks with which half of some random attempts succeed.

    The first few clicks are given, and must stay. So a classmate's picture is of no use.
    """

    takes_run = True
    shows = ("drawing", "steps", "charts")
    free = ("cue", "drawn")

    def pose(self) -> None:
        names = self.random.shuffled(self.characters())
        if len(names) < 2:
            raise unsolvable()
        source, self.target = names[:2]
        self.setup = self.setup.changed(start=source)
        self.source_cells = self.simulator.original(self.setup)
        self.target_cells = self.simulator.original(self.setup, self.target)
        if (self.source_cells == self.target_cells).all():
            raise unsolvable()
        self.most = self.simulator.fact(self.setup, (source, self.target), self._pass_mark)
        given_clicks = min(self.most // 3, MOST_GIVEN)
        [self.start] = self._attempts(self.source_cells, given_clicks, self.random.below(10**9), 1)
        self.setup = self.setup.changed(cue=to_bits(self.start))
        # The pass mark is the same for all, so make sure of it in this student's order of updates.
        left = self.most - given_clicks
        cues = (to_bits(self._attempts(self.start, left, seed, 1)) for seed in self.draws())
        self.solution = next(filter(self._arrives, (self.setup.changed(cue=cue) for cue in cues)))
        self.given = {"target": self.picture(self.target), "most": self.most}
        self.given["source"] = self.picture(source) | {"start": to_bits(self.start)}
        self.steps = [
            Words(
                N_("Click cells of “{source}” so that the run ends on “{target}”."),
                source=source,
                target=self.target,
            ),
            Words(N_("Change as few as you can. The pass mark is {most}."), most=self.most),
            Words(N_("A few cells are changed already. They count, and they must stay.")),
            Words(N_("After a run, a click changes its start again.")),
        ]

    def _attempts(self, start: Cells, clicks: int, seed: int, count: int) -> Cells:
        """Copies of `start` that each take `clicks` more of the target's cells, at random."""
        differing = np.flatnonzero(start != self.target_cells)
        chosen = differing[shuffled(seed, np.arange(count), 0, differing.size)[:, :clicks]]
        cues = np.tile(start, (count, 1))
        cues[np.arange(count)[:, None], chosen] *= -1
        return cues

    def _pass_mark(self) -> int:
        low, high = 0, int((self.source_cells != self.target_cells).sum())
        while high - low > 1:
            clicks = (low + high) // 2
            cues = self._attempts(self.source_cells, clicks, 0, ATTEMPTS)
            endings = self.simulator.endings(self.setup, cues)
            enough = (endings == self.target_cells).all(axis=1).mean() >= 0.5
            low, high = (low, clicks) if enough else (clicks, high)
        return high

    def _arrives(self, setup: Setup) -> bool:
        return bool((self.simulator.replay(setup).run.state == self.target_cells).all())

    def check(self, answer: Answer) -> Right:
        timeline = self.replay(answer)
        changed = timeline.cue != self.source_cells
        if (~changed & (self.start != self.source_cells)).any():
            raise InputError("Keep the cells that were changed already. Press “Reset the lab”.")
        clicks = int(changed.sum())
        if (timeline.run.state != self.target_cells).any():
            if (changed & (self.source_cells == self.target_cells)).any():
                raise Mistake(N_("Some clicks are wasted: change only cells where the two differ."))
            raise Mistake(N_("Not there yet. Watch the overlaps: the target must take the lead."))
        if clicks > self.most:
            raise Mistake(
                N_("It arrives, but with {clicks} changed and a pass mark of {most}. Undo a few."),
                clicks=clicks,
                most=self.most,
            )
        best = min(clicks, answer.runs.get("run", {}).get("clicks", clicks))
        praise = Words(N_("Passed. Your fewest clicks so far: {best}."), best=best)
        return Right(praise, kept(timeline, clicks=clicks) if clicks == best else {})

    def solve(self) -> list[Answer]:
        return [run_answer(self.solution)]


EVERY_START = np.array(list(product((-1, 1), repeat=6)), dtype=np.int8)


class Cycle(Problem[Options]):
    takes_run = True
    shows = ("drawing", "steps", "inspector")
    free = ("cue", "drawn")

    def pose(self) -> None:
        for seed in self.draws():
            memories = distinct_memories(4, 6, seed)
            if memories is None or objections(network := train(memories)).any():
                continue
            self.cycles = recall_many(network, EVERY_START, 0, "synchronous").stops == "cycle"
            # Rare enough to need a search, and common enough to end it.
            if 0.1 <= self.cycles.mean() <= 0.4:
                break
        name, cue = f"random-2x3-4-{seed}", to_bits(network.patterns[0])
        self.setup = self.setup.changed(patterns=name, start="", cue=cue, order="synchronous")
        self.steps = [
            Words(N_("This network has six neurons, and they all update at once.")),
            Words(N_("Click cells to find a start from which it never comes to rest.")),
        ]

    def check(self, answer: Answer) -> Right:
        timeline = self.replay(answer)
        if timeline.run.stop == "cycle":
            praise = N_("Right. Updating one neuron at a time would have ended this quarrel.")
            return Right(Words(praise), kept(timeline))
        if not timeline.seq:
            raise Mistake(N_("That start is a fixed point. Change a cell or two."))
        raise Mistake(N_("It came to rest. Look for a start where several neurons want to flip."))

    def solve(self) -> list[Answer]:
        return [run_answer(self.setup.changed(cue=to_bits(EVERY_START[self.cycles.argmax()])))]
