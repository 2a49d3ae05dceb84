"""What every kind of task has. An instance is one student's version of one task."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Generic, TypeVar

import numpy as np
from msgspec import Meta

from hopfield_lab.core.errors import InputError, check_choice
from hopfield_lab.core.noise import random_patterns
from hopfield_lab.core.patterns import Numbers, to_bits
from hopfield_lab.core.randomness import MAX_TRIAL
from hopfield_lab.core.setup import Setup
from hopfield_lab.webapp.features.worksheet.numbers import read_number
from hopfield_lab.webapp.features.worksheet.simulator import Simulator, record_of
from hopfield_lab.webapp.features.worksheet.student_random import StudentRandom
from hopfield_lab.webapp.runs.recipe import Name, Recipe
from hopfield_lab.webapp.runs.timeline import Timeline
from hopfield_lab.webapp.web import i18n
from hopfield_lab.webapp.web.messages import Message, Payload

Values = dict[str, str]
MOST_DRAWS = 400


class Mistake(InputError):
    """A wrong answer, with a hint about it. Any other InputError costs the student nothing."""


class Words:
    """Text that is translated when it is shown."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def to(self, language: str) -> str:
        return i18n.translate(self.template, language, **self.values)


@dataclass(frozen=True)
class Field:
    """Something to fill in. `type` is "number", "share", "choice" or "text"."""

    name: str
    label: Words
    type: str = "number"
    choices: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Answer:
    """What a student hands in, and what the server already holds of their work on the task."""

    values: Values = field(default_factory=dict)
    recipe: Recipe | None = None
    runs: dict[str, Payload] = field(default_factory=dict)
    measured: dict[str, float] = field(default_factory=dict)

    def number(self, name: str, *, is_share: bool = False) -> float:
        return read_number(self.values[name], is_share=is_share)


@dataclass(frozen=True)
class Right:
    """A right answer, or a right part of one. `runs` are kept for the report, each in its slot."""

    praise: Words
    runs: dict[str, Payload] = field(default_factory=dict)


class Options(Message, frozen=True, kw_only=True):
    """A kind's own fields in a sheet."""


class SetOptions(Options, frozen=True, kw_only=True):
    patterns: Annotated[str, Meta(max_length=64)] = "lab"
    characters: Annotated[tuple[Name, ...], Meta(max_length=64)] = ()
    """The patterns that a student may be given. By default, any."""


Settings = TypeVar("Settings", bound=Options)


class Problem(Generic[Settings]):
    options_type: ClassVar[type[Options]] = Options
    tries: ClassVar[int] = 0
    """Each wrong answer costs 1/tries of the points. With 0, wrong answers are free."""
    shows: ClassVar[tuple[str, ...]] = ()
    """The lab's controls that the task needs."""
    free: ClassVar[tuple[str, ...]] = ()
    """The fields of the setup that the student may change."""
    marking_options: ClassVar[tuple[str, ...]] = ()
    """The options that decide how an answer is marked, and not what is asked."""
    takes_run: ClassVar[bool] = False
    conceals: ClassVar[bool] = False
    """Whether the lab would give the answer away."""
    by_teacher: ClassVar[bool] = False

    steps: list[Words]
    fields: tuple[Field, ...] = ()
    parts = 1
    """How many runs make a whole answer."""

    def __init__(self, simulator: Simulator, options: Settings, seed: str) -> None:
        self.simulator = simulator
        self.options = options
        self.random = StudentRandom(seed)
        # New noise changes the seed and keeps the trial, so the trial marks a run as one's own.
        self.setup = Setup(seed=self.random.below(10**6), trial=self.random.below(MAX_TRIAL))
        self.given: Payload = {}
        """What the page needs in order to show the task. Never an answer."""
        self.pose()

    def pose(self) -> None:
        """Draw the student's numbers, and set `setup`, `steps`, `fields` and `given`."""
        raise NotImplementedError

    def check(self, answer: Answer) -> Right:
        """Raises a Mistake if the answer is wrong."""
        raise NotImplementedError

    def solve(self) -> list[Answer]:
        """Answers that earn full marks, handed in one after another."""
        raise NotImplementedError

    def mark(self, answer: Answer) -> Right:
        """Check an answer, once it is known to be filled in."""
        for each in self.fields:
            value = answer.values.get(each.name, "")
            if not value.strip() or (each.choices and value not in each.choices):
                raise InputError("Fill in every field first.")
            if each.type in ("number", "share"):
                read_number(value)
        return self.check(answer)

    def meaning(self, values: Values) -> dict[str, object]:
        """Filled-in fields as numbers where they are such: 0.9, 0,90 and 9/10 are one answer."""
        return {
            each.name: round(read_number(values[each.name], is_share=each.type == "share"), 9) + 0.0
            if each.type in ("number", "share")
            else values[each.name]
            for each in self.fields
        }

    def starting_setup(self, runs: dict[str, Payload]) -> Setup:
        """What the lab starts from, given the runs that have been accepted so far."""
        return self.setup

    def draws(self) -> Iterator[int]:
        """Seeds to try until one suits. Running out of them means that the options ask too much."""
        for _ in range(MOST_DRAWS):
            yield self.random.below(10**9)
        raise unsolvable()

    def replay(self, answer: Answer, *, edits_allowed: bool = False) -> Timeline:
        """The student's run, made again here, if it keeps to what the task fixed."""
        if answer.recipe is None:
            raise InputError("This task needs a run. Press Run, and let it finish.")
        setup, edits = answer.recipe.setup, answer.recipe.edits
        if setup.trial != self.setup.trial or setup.seed is None:
            raise InputError("That run is not from your own task. Press “Reset the lab”.")
        for name, value in vars(self.setup).items():
            if name not in self.free and getattr(setup, name) != value:
                raise InputError(
                    "This task fixes the setting {field}. Press “Reset the lab”.", field=name
                )
        if any(edit.temperature is not None for edit in edits) or (edits and not edits_allowed):
            raise InputError("Here the network must run by itself: change nothing in mid-run.")
        return self.simulator.replay(setup, edits)


SetSettings = TypeVar("SetSettings", bound=SetOptions)


class SetProblem(Problem[SetSettings]):
    """A task on a named set of patterns."""

    options_type: ClassVar[type[Options]] = SetOptions

    def characters(self) -> list[str]:
        """The patterns that may be asked about. Each is a fixed point, so it can be recalled."""
        self.setup = self.setup.changed(patterns=self.options.patterns)
        model = self.simulator.networks.get(self.setup)
        holds = dict(zip(model.names, model.stable, strict=True))
        names = list(dict.fromkeys(self.options.characters or model.names))
        for name in names:
            if holds[check_choice("characters", name, model.names)] != "1":
                raise InputError(
                    "In patterns, “{name}” is not a fixed point of Hebb’s rule, so it cannot be "
                    "recalled. Make the patterns less alike, or list the others in characters.",
                    name=name,
                )
        return names

    def picture(self, name: str) -> Payload:
        rows, cols = self.simulator.networks.get(self.setup).patterns.shape
        bits = to_bits(self.simulator.original(self.setup, name))
        return {"name": name, "bits": bits, "rows": rows, "cols": cols}


def distinct_memories(count: int, size: int, seed: int) -> Numbers | None:
    """The patterns of a random set, unless two of them are equal or opposite."""
    memories = random_patterns(count, (size,), seed).astype(int)
    return None if (np.abs(np.triu(memories @ memories.T, 1)) == size).any() else memories


def unsolvable() -> InputError:
    return InputError("No solvable task of this kind can be made from these patterns and fields.")


def kept(timeline: Timeline, slot: str = "run", **more: Any) -> dict[str, Payload]:
    return {slot: record_of(timeline) | more}


def ending(timeline: Timeline) -> tuple[str, str]:
    """The kind of a finished run's verdict, and the pattern that it speaks of."""
    verdict = timeline.verdict()
    assert verdict is not None
    return verdict.kind, timeline.model.names[verdict.pattern]


def run_answer(setup: Setup) -> Answer:
    return Answer(recipe=Recipe(setup=setup))
