"""An answer in the student's own words, which the teacher marks."""

from hopfield_lab.core.errors import N_
from hopfield_lab.webapp.features.worksheet.tasks.base import (
    Answer,
    Field,
    Right,
    SetOptions,
    SetProblem,
    Words,
)


class Writing(SetProblem[SetOptions]):
    by_teacher = True
    shows = ("noise", "drawing", "steps")

    def pose(self) -> None:
        setup = self.setup.changed(patterns=self.options.patterns, pmax1=0.75, pmax2=0.75)
        names = self.options.characters or self.simulator.networks.get(setup).names
        self.setup = setup.changed(start=self.random.pick(names))
        self.steps = []
        self.fields = (Field("text", Words(N_("Your answer")), "text"),)

    def check(self, answer: Answer) -> Right:
        return Right(Words(N_("Handed in. You can change it until it is marked.")))

    def solve(self) -> list[Answer]:
        return []
