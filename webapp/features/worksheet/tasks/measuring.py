"""Tasks that are answered by measuring many trials. Only the student's own measurements count."""

from functools import partial
from itertools import product
from math import isclose
from typing import Annotated

from msgspec import Meta

from hopfield_lab.core.errors import N_, InputError, check_choice
from hopfield_lab.core.setup import Setup
from hopfield_lab.webapp.features.worksheet.numbers import read_number
from hopfield_lab.webapp.features.worksheet.tasks.base import (
    Answer,
    Field,
    Mistake,
    Right,
    SetOptions,
    SetProblem,
    SetSettings,
    Words,
    unsolvable,
)

TRIALS = 200
REFERENCE_TRIALS = 1000


class Measuring(SetProblem[SetSettings]):
    """A measurement is named "SERIES PERCENT", where the series is the cells that get noise."""

    series: tuple[str, ...]

    def offer(self, name: str, noise: int) -> None:
        self.setup = noisy(self.setup.changed(start=name), self.series[0], noise)
        self.given = {"measure": {"series": self.series, "trials": TRIALS, "noise": noise}}

    def measure(self, series: str, noise: int) -> dict[str, float]:
        setup = noisy(self.setup, check_choice("series", series, self.series), noise)
        return {f"{series} {noise}": self.simulator.recall_rate(setup, TRIALS)}

    def true_rate(self, name: str, series: str, noise: int) -> float:
        """The rate over many more trials, which is the same for every student."""
        setup = noisy(self.setup.changed(start=name, seed=0), series, noise)
        return self.simulator.fact(
            setup,
            (name, series, noise),
            lambda: self.simulator.recall_rate(setup, REFERENCE_TRIALS),
        )


def noisy(setup: Setup, series: str, noise: int) -> Setup:
    pmax = (100 - noise) / 100
    return setup.changed(
        pmax1=1.0 if series == "background" else pmax, pmax2=1.0 if series == "ink" else pmax
    )


class HalfOptions(SetOptions, frozen=True, kw_only=True):
    tolerance: Annotated[float, Meta(ge=2, le=10)] = 2.5
    """In percentage points of noise."""


WIDEST_BRACKET = 10
MOST_NOISE = {"both": 64, "ink": 90, "background": 90}
"""Where the search for the crossing ends."""
WHERE = {
    "both": N_("Measure how often “{name}” is recalled at several noises."),
    "ink": N_("Measure how often “{name}” is recalled with noise on its ink only."),
    "background": N_("Measure how often “{name}” is recalled with noise on its background only."),
}


class HalfNoise(Measuring[HalfOptions]):
    """Noise on all cells harms every character alike, so most students get it on only some."""

    options_type = HalfOptions
    marking_options = ("tolerance",)
    tries = 3

    def pose(self) -> None:
        for name, cells in self.random.shuffled(list(product(self.characters(), WHERE))):
            if self.true_rate(name, cells, MOST_NOISE[cells]) < 0.5:
                break
        else:
            raise unsolvable()
        self.name, self.cells, self.series = name, cells, (cells,)
        self.offer(name, 20)
        self.steps = [
            Words(WHERE[cells], name=name),
            Words(N_("Close in on the noise at which it is recalled half the time.")),
        ]
        self.fields = (Field("noise", Words(N_("Noise for 50% recall")), "share"),)

    def _crossing(self) -> float:
        """The percentage of noise at which the true rate passes one half, by bisection."""
        rate = partial(self.true_rate, self.name, self.cells)
        low, high = 0, MOST_NOISE[self.cells]
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if rate(middle) >= 0.5 else (low, middle)
        return low + (rate(low) - 0.5) / (rate(low) - rate(high))

    def check(self, answer: Answer) -> Right:
        rates = {int(name.split()[1]): rate for name, rate in answer.measured.items()}
        good = [noise for noise, rate in rates.items() if rate >= 0.5]
        poor = [noise for noise, rate in rates.items() if rate < 0.5]
        if not any(abs(one - other) <= WIDEST_BRACKET for one in good for other in poor):
            raise InputError(
                "Measure first: you need a point above 50% recall and one below it, "
                "whose noises differ by {gap}% or less.",
                gap=WIDEST_BRACKET,
            )
        typed, crossing = 100 * answer.number("noise", is_share=True), self._crossing()
        if abs(typed - crossing) <= self.options.tolerance:
            return Right(
                Words(N_("Right. Beyond this noise, other valleys win more often than not."))
            )
        if abs(100 - typed - crossing) <= self.options.tolerance:
            raise Mistake(N_("That is pmax. The noise is 1 − pmax."))
        if typed < crossing:
            raise Mistake(N_("At that noise it is recalled more than half the time. Go higher."))
        raise Mistake(N_("At that noise it is recalled less than half the time. Go lower."))

    def solve(self) -> list[Answer]:
        crossing = round(self._crossing())
        measured: dict[str, float] = {}
        for noise in (max(crossing - 5, 0), crossing + 5):
            measured |= self.measure(self.cells, noise)
        return [Answer({"noise": f"{crossing}%"}, measured=measured)]


CLEAR_GAP = 0.3
"""Six standard errors of the difference between two measurements, or more."""


class WhichNoise(Measuring[SetOptions]):
    tries = 2
    series = ("ink", "background")

    def pose(self) -> None:
        cases = [(name, noise) for name in self.characters() for noise in (40, 45, 50, 55, 60)]
        for name, noise in self.random.shuffled(cases):
            ink, background = (self.true_rate(name, each, noise) for each in self.series)
            if abs(ink - background) >= CLEAR_GAP:
                break
        else:
            raise unsolvable()
        self.noise = noise
        self.worse = "ink" if ink < background else "background"
        self.offer(name, 20)
        self.steps = [
            Words(
                N_("Measure “{name}” with {noise}% noise on the ink only (pmax1 = {pmax})."),
                name=name,
                noise=self.noise,
                pmax=(100 - self.noise) / 100,
            ),
            Words(N_("Then put the same noise on the background only (pmax2).")),
        ]
        choices = {"ink": N_("pmax1, the ink"), "background": N_("pmax2, the background")}
        self.fields = (
            Field("ink", Words(N_("Recall, noisy ink")), "share"),
            Field("background", Words(N_("Recall, noisy background")), "share"),
            Field("worse", Words(N_("Which hurts more?")), "choice", choices),
        )

    def check(self, answer: Answer) -> Right:
        names = [f"{series} {self.noise}" for series in self.series]
        if not all(name in answer.measured for name in names):
            raise InputError("Measure both kinds of noise at {noise}% first.", noise=self.noise)
        rates = [answer.measured[name] for name in names]
        typed = [answer.values[series] for series in self.series]

        def fits(texts: list[str]) -> bool:
            # A bare 1 or 0.5 may be a share or a percentage.
            return all(
                abs(read_number(text, is_share=True) - rate) <= 0.011
                or (text.strip()[-1] != "%" and isclose(read_number(text) / 100, rate))
                for text, rate in zip(texts, rates, strict=True)
            )

        if not fits(typed):
            if fits(typed[::-1]):
                raise Mistake(N_("The two rates are swapped: pmax1 is the ink’s."))
            raise Mistake(
                N_("Give the recall rates that you measured at {noise}%."), noise=self.noise
            )
        if answer.values["worse"] != self.worse:
            raise Mistake(N_("The noise that hurts more is the one with the lower recall."))
        return Right(Words(N_("Right. Count the ink and background cells to see why.")))

    def solve(self) -> list[Answer]:
        measured = self.measure("ink", self.noise) | self.measure("background", self.noise)
        values = {name.split()[0]: f"{rate:.1%}" for name, rate in measured.items()}
        return [Answer(values | {"worse": self.worse}, measured=measured)]
