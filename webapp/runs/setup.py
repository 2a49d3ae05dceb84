"""A setup and the edits made to it determine a run. Links, exercises and trials are all setups."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from hopfield_lab.core.activation import MAX_SWEEPS, MAX_TEMPERATURE, Dynamics
from hopfield_lab.core.errors import N_, InputError
from hopfield_lab.core.patterns import MAX_NAME_LENGTH, MAX_NEURONS, MAX_PATTERNS
from hopfield_lab.core.randomness import MAX_SEED, MAX_TRIAL
from hopfield_lab.core.rules import MAX_DEGREE
from hopfield_lab.webapp.web.messages import Message, Payload, parse

# A title is the label of the field in the page, by which errors call it.
Name = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
Pmax = Annotated[float, Meta(ge=0, le=1)]
Seed = Annotated[int, Meta(ge=0, le=MAX_SEED, title=N_("Seed"))]
Count = Annotated[int, Meta(ge=0, le=MAX_SWEEPS * MAX_NEURONS)]
Sweeps = Annotated[int, Meta(ge=0, le=MAX_SWEEPS)]
CoolDown = Annotated[Sweeps, Meta(title=N_("Sweeps to cool to 0"))]
Temperature = Annotated[float, Meta(ge=0, le=MAX_TEMPERATURE, title=N_("Temperature"))]
Neuron = Annotated[int, Meta(ge=0, lt=MAX_NEURONS)]
Neurons = Annotated[tuple[Neuron, ...], Meta(max_length=MAX_NEURONS)]
Bits = Annotated[str, Meta(max_length=MAX_NEURONS, pattern=r"\A[01]+\Z")]
Indices = Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(max_length=MAX_PATTERNS)]

MAX_EDITS = 200
MAX_EDITED_CELLS = 6000
NOISE_FIELDS = ("start", "seed", "trial", "pmax1", "pmax2")
START_FIELDS = (*NOISE_FIELDS, "noise_seed", "cue", "drawn", "checkpoint", "since", "cool_from")
"""The fields that say where a run starts. The others describe the network and its dynamics."""


class Checkpoint(Message, frozen=True, kw_only=True, omit_defaults=True):
    """How far a very long run had come when it forgot its log."""

    state: Bits
    flips: Count = 0
    since: Count = 0
    """The setup's `since` at the run's own start."""
    edits: Count = 0
    """The changes of cells or heat that were made on the way, and forgotten with the log."""
    by_hand: bool = False
    """Whether any of those changed cells."""


class Setup(Message, frozen=True, kw_only=True, omit_defaults=True):
    # The network.
    patterns: Annotated[str, Meta(max_length=64)] = "lab"
    off: Indices = ()
    """Patterns of the set that are not stored. They can still be cues."""
    rule: Name = "hebb"
    degree: Annotated[int, Meta(ge=2, le=MAX_DEGREE, title=N_("Power n"))] = 3
    threshold: Annotated[float, Meta(ge=-1000, le=1000, title=N_("Threshold θ"))] = 0.0
    self_connections: bool = False

    # The dynamics.
    order: Name = "random"
    tie: Name = "keep"
    temperature: Temperature = 0.0
    cool_down: CoolDown = 0
    cool_from: Sweeps = 0
    max_sweeps: Annotated[int, Meta(ge=1, le=MAX_SWEEPS, title=N_("Sweep limit (it)"))] = 100

    # The start.
    start: Name | None = None
    """The original's name. None is the set's first pattern, and "" is no original."""
    seed: Seed | None = None
    trial: Annotated[int, Meta(ge=0, le=MAX_TRIAL)] = 0
    pmax1: Pmax = 1.0
    pmax2: Pmax = 1.0
    cue: Bits | None = None
    """The first state, if it is not simply the original with noise."""
    drawn: bool = False
    """Whether the cue was changed by hand. If not, a link, a task or an earlier run gave it."""
    since: Count = 0
    """The updates made before the log begins."""
    noise_seed: Seed | None = None
    """The seed of the noise, in a rerun whose `seed` gives it another order."""
    checkpoint: Checkpoint | None = None
    """Where the log begins, if that is not the start."""

    def dynamics(self) -> Dynamics:
        return Dynamics(
            self.order, self.tie, self.temperature, self.max_sweeps, self.cool_down, self.cool_from
        )

    def changed(self, **changes: Any) -> "Setup":
        """A copy with values that the program chose. For a user's values, see `merged`."""
        return msgspec.structs.replace(self, **changes)

    def merged(self, changes: dict[str, Any]) -> "Setup":
        """A copy with a user's values. Once its noise is drawn afresh, a run is no rerun."""
        afresh: Payload = {"drawn": False} if "cue" in changes else {}
        if changes.keys() & {"patterns", *NOISE_FIELDS}:
            afresh["noise_seed"] = None
        return parse({**msgspec.to_builtins(self), **afresh, **changes}, Setup)

    def from_start(self) -> "Setup":
        """The same run from its own start, however much it has forgotten."""
        return self.changed(checkpoint=None, since=0, cool_from=0)


class Edit(Message, frozen=True, kw_only=True, omit_defaults=True):
    """A change made in mid-run, after `time` updates and `seq` flips."""

    time: Count
    seq: Count = 0
    cells: Neurons = ()
    """The cells that it inverted."""
    temperature: Temperature | None = None
    cool_down: CoolDown = 0


class Recipe(Message, frozen=True, kw_only=True):
    """All that it takes to rebuild a run: made up to `time`, and shown after `seq` flips."""

    setup: Setup = msgspec.field(default_factory=Setup)
    edits: Annotated[tuple[Edit, ...], Meta(max_length=MAX_EDITS)] = ()
    time: Count = 0
    seq: Count | None = None
    cursor_time: Count | None = None
    """The updates shown, which may go past flip `seq` by some that changed nothing."""

    def __post_init__(self) -> None:
        if sum(len(edit.cells) for edit in self.edits) > MAX_EDITED_CELLS:
            raise InputError("edits may change at most {most} cells.", most=MAX_EDITED_CELLS)

    @property
    def is_edited(self) -> bool:
        """Whether cells were changed in mid-run."""
        checkpoint = self.setup.checkpoint
        return any(edit.cells for edit in self.edits) or bool(checkpoint and checkpoint.by_hand)

    @property
    def edit_count(self) -> int:
        return len(self.edits) + (self.setup.checkpoint.edits if self.setup.checkpoint else 0)

    @property
    def damage(self) -> Literal["noise", "rerun", "cue", "hand"]:
        """What the network was given to repair. pmax1 and pmax2 describe only the first two."""
        setup = self.setup
        if self.is_edited or (setup.cue is not None and setup.drawn):
            return "hand"
        if setup.cue is not None:
            return "cue"
        return "noise" if setup.noise_seed in (None, setup.seed) else "rerun"

    def rewound(self) -> "Recipe":
        """The same flips, from the run's own start.

        A very long run with edits can only be repeated from its checkpoint: the edits before that
        are forgotten, and those after it are too far from the start to be reached in one request.
        """
        setup = self.setup
        if setup.checkpoint and not self.edit_count:
            setup = setup.changed(checkpoint=None, since=setup.checkpoint.since)
        return Recipe(setup=setup, edits=self.edits, seq=0)
