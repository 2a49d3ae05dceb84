"""Store patterns until Hebb's rule fails, then find a rule that holds them all."""

import hashlib
from urllib.parse import parse_qsl

from hopfield_lab.core.errors import N_, InputError
from hopfield_lab.core.patterns import to_bits
from hopfield_lab.core.setup import Setup
from hopfield_lab.webapp.features.worksheet.tasks.base import (
    Answer,
    Mistake,
    Options,
    Problem,
    Right,
    Words,
    ending,
    kept,
    run_answer,
    unsolvable,
)
from hopfield_lab.webapp.runs import links
from hopfield_lab.webapp.runs.timeline import Timeline
from hopfield_lab.webapp.web.messages import Payload


class OverloadOptions(Options, frozen=True, kw_only=True):
    patterns: str = "alphabet"


class Overload(Problem[OverloadOptions]):
    """Each student begins with two patterns of their own, which must stay stored."""

    options_type = OverloadOptions
    takes_run = True
    parts = 2
    shows = ("memories", "drawing")
    free = ("patterns", "off", "rule", "degree", "start", "seed", "pmax1", "pmax2", "cue", "drawn")

    def pose(self) -> None:
        self.pool = self.simulator.networks.pattern_set(self.options.patterns)
        if len(self.pool) < 3:
            raise unsolvable()
        self.order = self.random.shuffled(range(len(self.pool)))
        first, second = (self.pool.names[index] for index in self.order[:2])
        self.setup = self.setup.changed(patterns=self.options.patterns, start=first)
        self.setup = self._storing(2)
        self.given = {"store": [first, second]}
        self.steps = [
            Words(
                N_("“{first}” and “{second}” are stored. Add your own until one is marked ✕."),
                first=first,
                second=second,
            ),
            Words(N_("Choose that one among the memories, run it undamaged, and hand that in.")),
            Words(N_("Find a rule that holds them all. Run and hand in again.")),
        ]

    def _storing(self, count: int) -> Setup:
        return self.setup.changed(off=tuple(sorted(self.order[count:])))

    def starting_setup(self, runs: dict[str, Payload]) -> Setup:
        """It must be mended with the memories that broke it."""
        query = parse_qsl(runs.get("broken", {}).get("query", ""), keep_blank_values=True)
        broken = links.from_query(dict(query))
        return broken.setup if broken else self.setup

    def check(self, answer: Answer) -> Right:
        timeline = self.replay(answer)
        stored = sorted(to_bits(each) for each in timeline.model.network.patterns)
        if not all(to_bits(self.pool.cells[index]) in stored for index in self.order[:2]):
            first, second = self.given["store"]
            raise InputError("Keep “{first}” and “{second}” stored.", first=first, second=second)
        if timeline.original_place is None:
            raise InputError("Start from one of the stored patterns.")
        memories = hashlib.sha256(" ".join(stored).encode()).hexdigest()[:16]
        if timeline.setup.rule == "hebb":
            if "mended" in answer.runs:
                raise InputError("You have already broken it and mended it.")
            self._check_broken(timeline)
            praise = N_("Broken: Hebb’s rule cannot hold these. Now mend it with another rule.")
            return Right(Words(praise), kept(timeline, "broken", memories=memories))
        if "broken" not in answer.runs:
            raise Mistake(N_("First hand in a run that fails under Hebb’s rule."))
        if answer.runs["broken"]["memories"] != memories:
            raise Mistake(N_("Mend it with the same memories that broke it. Change only the rule."))
        if "0" in timeline.model.stable:
            raise Mistake(N_("This rule does not hold them all either. Try another."))
        if ending(timeline)[0] != "recalled":
            raise Mistake(N_("The rule holds them, but this run failed. Start undamaged."))
        praise = N_("Mended. This rule allows for how alike the patterns are.")
        return Right(Words(praise), kept(timeline, "mended"))

    def _check_broken(self, timeline: Timeline) -> None:
        if "0" not in timeline.model.stable:
            raise Mistake(
                N_("Every memory is still a fixed point. Store more, or more alike ones.")
            )
        if (timeline.cue != timeline.original).any():
            raise Mistake(N_("Start undamaged, so that the noise cannot be blamed."))
        if not timeline.seq:
            raise Mistake(N_("This one still holds. Start from a memory that is marked ✕."))

    def solve(self) -> list[Answer]:
        for count in range(3, len(self.pool) + 1):
            setup = self._storing(count)
            model = self.simulator.networks.get(setup)
            if "0" in model.stable:
                broken = setup.changed(start=model.names[model.stable.index("0")])
                return [run_answer(broken), run_answer(broken.changed(rule="projection"))]
        raise InputError("Hebb’s rule holds the whole set in patterns, so it cannot be broken.")
