"""A setup and the edits made to it determine a run. Links, exercises and trials are all setups."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta

from hopfield_lab.core.activation import MAX_SWEEPS, MAX_TEMPERATURE, Dynamics
from hopfield_lab.core.errors import InputError
from hopfield_lab.core.patterns import MAX_NAME_LENGTH, MAX_NEURONS, MAX_PATTERNS
from hopfield_lab.core.randomness import MAX_SEED, MAX_TRIAL
from hopfield_lab.webapp.messages import Message, parse

Name = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
Pmax = Annotated[float, Meta(ge=0, le=1)]
Seed = Annotated[int, Meta(ge=0, le=MAX_SEED)]
Count = Annotated[int, Meta(ge=0, le=MAX_SWEEPS * MAX_NEURONS)]
Sweeps = Annotated[int, Meta(ge=0, le=MAX_SWEEPS)]
Temperature = Annotated[float, Meta(ge=0, le=MAX_TEMPERATURE)]
Neuron = Annotated[int, Meta(ge=0, lt=MAX_NEURONS)]
Neurons = Annotated[tuple[Neuron, ...], Meta(max_length=MAX_NEURONS)]
Bits = Annotated[str, Meta(max_length=MAX_NEURONS, pattern=r"\A[01]+\Z")]
Indices = Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(max_length=MAX_PATTERNS)]

MAX_EDITS = 200
MAX_EDITED_CELLS = 6000


class Setup(Message, frozen=True, kw_only=True, omit_defaults=True):
    # The network.
    patterns: Annotated[str, Meta(max_length=64)] = "lab"
    off: Indices = ()
    """Patterns of the set that are not stored. They can still be cues."""
    rule: Name = "hebb"
    degree: int = 3
    threshold: Annotated[float, Meta(ge=-1000, le=1000)] = 0.0
    self_connections: bool = False

    # The dynamics.
    order: Name = "random"
    tie: Name = "keep"
    temperature: Temperature = 0.0
    cool_down: Sweeps = 0
    cool_from: Sweeps = 0
    max_sweeps: Sweeps = 100

    # The start.
    start: Name | None = None
    """The original's name. None is the set's first pattern, and "" is no original."""
    seed: Seed | None = None
    trial: Annotated[int, Meta(ge=0, le=MAX_TRIAL)] = 0
    pmax1: Pmax = 1.0
    pmax2: Pmax = 1.0
    cue: Bits | None = None
    """The first state, if it is not simply the original with noise."""
    since: Count = 0
    """The updates made before `cue`, once a very long run has forgotten its beginning."""

    def dynamics(self) -> Dynamics:
        return Dynamics(
            self.order, self.tie, self.temperature, self.max_sweeps, self.cool_down, self.cool_from
        )

    def changed(self, **changes: Any) -> "Setup":
        """A copy with values that the program chose. For a user's values, see `merged`."""
        return msgspec.structs.replace(self, **changes)

    def merged(self, changes: dict[str, Any]) -> "Setup":
        return parse({**msgspec.to_builtins(self), **changes}, Setup)


class Edit(Message, frozen=True, kw_only=True, omit_defaults=True):
    """A change made in mid-run, after `time` updates and `seq` flips."""

    time: Count
    seq: Count = 0
    cells: Neurons = ()
    """The cells that it inverted."""
    temperature: Temperature | None = None
    cool_down: Sweeps = 0


class Recipe(Message, frozen=True, kw_only=True):
    """All that it takes to rebuild a run: made up to `time`, and shown after `seq` flips."""

    setup: Setup = msgspec.field(default_factory=Setup)
    edits: Annotated[tuple[Edit, ...], Meta(max_length=MAX_EDITS)] = ()
    time: Count = 0
    seq: Count | None = None

    def __post_init__(self) -> None:
        if sum(len(edit.cells) for edit in self.edits) > MAX_EDITED_CELLS:
            raise InputError("edits may change at most {most} cells.", most=MAX_EDITED_CELLS)
