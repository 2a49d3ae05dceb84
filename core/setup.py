"""A setup says all there is to say about a run, before it begins.

A link, a class exercise, a worksheet task and an experiment's trial are all setups. Their fields
are stored by name and in this order, so add new ones at the end, with a default.
"""

import re
from dataclasses import MISSING, dataclass
from functools import partial
from typing import Any

from hopfield_lab.core.dynamics import MAX_SWEEPS, Dynamics
from hopfield_lab.core.errors import N_, InputError, check_whole
from hopfield_lab.core.fields import Checked, checked, choice, fields_of, number, whole
from hopfield_lab.core.patterns import MAX_NAME_LENGTH, MAX_NEURONS, MAX_PATTERNS
from hopfield_lab.core.randomness import MAX_SEED, MAX_TRIAL
from hopfield_lab.core.rules import MAX_DEGREE, RULES

MAX_TIME = MAX_SWEEPS * MAX_NEURONS


def _check_length(field: str, text: str, most: int) -> str:
    if len(text) > most:
        raise InputError("{field} may have at most {most} characters.", field=field, most=most)
    return text


def _check_bits(field: str, bits: str) -> str:
    if not bits:
        raise InputError("{field} must not be empty.", field=field)
    if not re.fullmatch("[01]+", _check_length(field, bits, MAX_NEURONS)):
        raise InputError("The field {field} is not valid.", field=field)
    return bits


def _check_places(field: str, places: tuple[int, ...]) -> tuple[int, ...]:
    if len(places) > MAX_PATTERNS:
        raise InputError("{field} may have at most {most} items.", field=field, most=MAX_PATTERNS)
    return tuple(check_whole(field, place, 0, MAX_PATTERNS - 1) for place in places)


@dataclass(frozen=True, kw_only=True)
class Learning(Checked):
    """Which patterns are stored, and how. With `Dynamics`, this is the first part of a setup."""

    patterns: str = checked("lab", partial(_check_length, most=64))
    """The name of a preset, or of a set that a user stored."""
    off: tuple[int, ...] = checked((), _check_places)
    """Patterns of the set that are not stored. They can still be cues."""
    rule: str = choice("hebb", RULES)
    degree: int = whole(3, 2, MAX_DEGREE, N_("Power n"))
    threshold: float = number(0.0, -1000, 1000, N_("Threshold θ"))
    self_connections: bool = False

    def stored(self, count: int) -> list[int]:
        """The places of the stored patterns, in a set that has `count`."""
        places = sorted(set(range(count)).difference(self.off))
        if not places or max(self.off, default=0) >= count:
            raise InputError("off must name patterns of the set, and leave at least one stored.")
        return places


@dataclass(frozen=True, kw_only=True)
class Checkpoint(Checked):
    """How far a very long run had come when it forgot its log."""

    state: str = checked(MISSING, _check_bits)
    flips: int = whole(0, 0, MAX_TIME)
    since: int = whole(0, 0, MAX_TIME)
    """The setup's `since` at the run's own start."""
    edits: int = whole(0, 0, MAX_TIME)
    """The changes of cells or heat that were made on the way, and forgotten with the log."""
    by_hand: bool = False
    """Whether any of those changed cells."""


@dataclass(frozen=True, kw_only=True)
class Setup(Dynamics, Learning):
    """The fields of `Learning` and `Dynamics`, and these, which say where the run starts."""

    start: str | None = checked(None, partial(_check_length, most=MAX_NAME_LENGTH))
    """The original's name. None is the set's first pattern, and "" is no original."""
    seed: int | None = whole(None, 0, MAX_SEED, N_("Seed"))
    trial: int = whole(0, 0, MAX_TRIAL)
    pmax1: float = number(1.0, 0, 1)
    pmax2: float = number(1.0, 0, 1)
    cue: str | None = checked(None, _check_bits)
    """The first state, if it is not simply the original with noise."""
    drawn: bool = False
    """Whether the cue was changed by hand. If not, a link, a task or an earlier run gave it."""
    since: int = whole(0, 0, MAX_TIME)
    """The updates made before the log begins."""
    noise_seed: int | None = whole(None, 0, MAX_SEED, N_("Seed"))
    """The seed of the noise, in a rerun whose `seed` gives it another order."""
    checkpoint: Checkpoint | None = None
    """Where the log begins, if that is not the start."""

    def from_start(self) -> "Setup":
        """The same run from its own start, however much it has forgotten."""
        return self.changed(checkpoint=None, since=0, cool_from=0)

    def without_start(self) -> dict[str, Any]:
        """The part of `as_dict` that describes the network and its dynamics."""
        return {name: value for name, value in self.as_dict().items() if name in SHARED_FIELDS}


SHARED_FIELDS = tuple(
    name for name in (*fields_of(Learning), *fields_of(Dynamics)) if name != "cool_from"
)
"""What runs have in common when they differ only in where and when they start."""
